package io.asterism.samples.xlsx;

import java.util.List;

/** Recognizes the title that people put above a table. */
final class Title {
  private Title() {}

  /** Returns how many of the rows are a title. A title fills at most half of the table's width. */
  static int rowCount(List<SheetRow> rows, SheetReader sheet) {
    int width = rows.stream().mapToInt(row -> row.cells().size()).max().orElseThrow();
    int count = (int) rows.stream().takeWhile(row -> row.cells().size() * 2 <= width).count();
    if (count == 0) {
      return 0;
    }
    SheetRow first = rows.get(0);
    SheetRow full = rows.get(count);
    boolean setApart = full.index() > rows.get(count - 1).index() + 1;
    boolean loneCells = rows.subList(0, count).stream().allMatch(row -> row.cells().size() == 1);
    if (full.isAllText()
        ? setApart || (loneCells && width > 2) || hasTypedCell(rows.subList(count, rows.size()))
        : setApart && loneCells && width > 2) {
      return count;
    } else if (!full.isAllText()
        && first.cells().size() * 2 == width
        && !hasSecondHeader(rows, count)) {
      return 0; // It is a header with names missing.
    }
    throw sheet.problem(
        "row %1$d may be a title, or the table's first row; write Range('%2$d') or Range('%1$d') to say where the table starts"
            .formatted(first.index() + 1, full.index() + 1));
  }

  private static boolean hasSecondHeader(List<SheetRow> rows, int count) {
    return rows.subList(1, count).stream().anyMatch(SheetRow::isAllText);
  }

  private static boolean hasTypedCell(List<SheetRow> rows) {
    return !rows.stream().allMatch(SheetRow::isAllText);
  }
}
