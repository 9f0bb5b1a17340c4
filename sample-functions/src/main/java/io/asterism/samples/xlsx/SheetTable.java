package io.asterism.samples.xlsx;

import io.asterism.api.IllegalUsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The table in one file, as a pass over all its cells finds it. */
final class SheetTable {
  /** The rows that decide where the table starts. */
  private static final int HEAD_ROWS = 200;

  final Path file;
  final List<String> warnings = new ArrayList<>();
  private String version = "";
  private int firstRow;
  private Map<Integer, Value> header = Map.of();

  /** For each column of the sheet, the first cell that has each kind of value. */
  private final Map<Integer, Map<Kind, String>> examples = new TreeMap<>();

  /**
   * One of the table's columns.
   *
   * @param index its place in the sheet
   * @param examples the address of a cell for each kind of value that it has
   */
  record Column(String name, int index, Map<Kind, String> examples) {}

  SheetTable(Path file, SheetChoice choice, Runnable checkIn) {
    this.file = file;
    try {
      version = Split.versionOf(file);
      Archive.check(file, checkIn);
      try (SheetReader sheet = new SheetReader(file, choice, warnings::add, checkIn)) {
        survey(sheet, choice);
      }
    } catch (IOException e) {
      throw new IllegalUsageException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }

  private void survey(SheetReader sheet, SheetChoice choice) {
    List<SheetRow> head = new ArrayList<>();
    SheetRow row = sheet.next();
    for (; row != null && head.size() < HEAD_ROWS; row = sheet.next()) {
      head.add(row);
    }
    if (head.isEmpty()) {
      return;
    }
    int start = choice.top() < 0 ? Title.rowCount(head, sheet) : 0;
    SheetRow first = head.get(start);
    if (start > 0) {
      warnings.add(
          "%s: what is above row %d is left out as a title; Range('%2$d') says so, and Range('1') keeps it"
              .formatted(sheet.label(), first.index() + 1));
    }
    if (choice.header() == null && !first.isAllText()) {
      warnings.add(
          "%s: row %d is not all text, so it is read as data; if it names the columns, add Header(true)"
              .formatted(sheet.label(), first.index() + 1));
    }
    boolean hasHeader = Objects.requireNonNullElse(choice.header(), first.isAllText());
    header = hasHeader ? first.cells() : Map.of();
    header.keySet().forEach(column -> examples.put(column, new EnumMap<>(Kind.class)));
    firstRow = first.index() + (hasHeader ? 1 : 0);
    head.stream().filter(each -> each.index() >= firstRow).forEach(this::note);
    for (; row != null; row = sheet.next()) {
      note(row);
    }
    if (sheet.hasOnlyEmptyFormulas()) {
      warnings.add(
          sheet.label()
              + ": its formulas have no saved values, and are NULL; open it in a spreadsheet program and save it");
    }
  }

  private void note(SheetRow row) {
    row.cells()
        .forEach(
            (column, value) -> {
              Map<Kind, String> seen =
                  examples.computeIfAbsent(column, unused -> new EnumMap<>(Kind.class));
              if (value.kind() != Kind.ERROR) {
                seen.computeIfAbsent(value.kind(), unused -> row.address(column));
              }
            });
  }

  /** Returns the columns that have a name or a value. No two names differ only in case. */
  List<Column> columns() {
    Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    header.values().forEach(name -> written.add(name.text().strip()));
    Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<Column> columns = new ArrayList<>();
    examples.forEach(
        (index, seen) -> {
          Value cell = header.get(index);
          boolean named = cell != null && cell.kind() != Kind.ERROR;
          String base = cell != null && named ? cell.text().strip() : "column" + columns.size();
          String name = base;
          // A name that is made up must not take one that a later column has in the sheet.
          for (int n = 1;
              taken.contains(name) || (written.contains(name) && (n > 1 || !named));
              n++) {
            name = base + "_" + n;
          }
          taken.add(name);
          columns.add(new Column(name, index, seen));
        });
    return columns;
  }

  /** Takes the names of the result's columns, some of which this table may lack. */
  Split split(List<String> names) {
    Map<String, Integer> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    columns().forEach(column -> indexes.put(column.name(), column.index()));
    return new Split(
        file,
        version,
        firstRow,
        names.stream().map(name -> indexes.getOrDefault(name, -1)).toList());
  }
}
