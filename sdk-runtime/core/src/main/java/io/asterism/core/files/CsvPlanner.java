package io.asterism.core.files;

import io.asterism.core.QueryException;
import io.asterism.core.SqlState;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds the layout of each CSV file of a pattern. Each file has its own dialect, and the columns of
 * one name share a format, which is chosen from a sample of their values.
 */
final class CsvPlanner {
  /** So many rows of each file are read even when the sample is full. */
  private static final int ROWS_TO_SHOW_IRREGULARITY = 20;

  private final FileReference reference;
  private final FileOptions options;
  private final FileAccess access;
  private final Consumer<String> warnings;
  private final Map<TextFile, CsvDialect> dialects = new LinkedHashMap<>();
  private final Map<String, Column> columns = new LinkedHashMap<>();

  /** A column, with the delimiter of the first file that has it. */
  private record Column(String name, char delimiter, ColumnSample sample) {
    ValueFormat format() {
      return sample.format(delimiter);
    }
  }

  CsvPlanner(FileReference reference, FileAccess access, Consumer<String> warnings) {
    this.reference = reference;
    options = reference.options();
    this.access = access;
    this.warnings = warnings;
  }

  /** Returns the layouts by the files' paths. Empty files are left out. */
  Map<String, FileLayout> plan(List<TextFile> files) {
    files.forEach(this::sniff);
    // Each header gets a sample of its own, so that a column that only later files have is seen.
    Map<List<String>, Long> sampled = new HashMap<>();
    for (Map.Entry<TextFile, CsvDialect> file : dialects.entrySet()) {
      List<String> header = file.getValue().names();
      long wanted = options.sampleRows() - sampled.getOrDefault(header, 0L);
      sampled.merge(header, sample(file.getKey(), file.getValue(), wanted), Long::sum);
    }
    settleDates();
    requireOneDecimalSign();
    Map<String, ValueFormat> formats = new HashMap<>();
    columns.forEach((key, column) -> formats.put(key, supportedFormat(column)));
    Map<CsvDialect, FileLayout> byDialect = new HashMap<>();
    Map<String, FileLayout> layouts = new LinkedHashMap<>();
    dialects.forEach(
        (file, dialect) ->
            layouts.put(
                file.path(), byDialect.computeIfAbsent(dialect, it -> layout(it, formats))));
    return layouts;
  }

  private FileLayout layout(CsvDialect dialect, Map<String, ValueFormat> formats) {
    return new FileLayout.Csv(
        options.encoding(),
        dialect,
        dialect.names().stream()
            .map(name -> formats.getOrDefault(key(name), ValueFormat.TEXT))
            .toList());
  }

  private void sniff(TextFile file) {
    try {
      CsvSniffer.sniff(file, options, warnings).ifPresent(dialect -> dialects.put(file, dialect));
    } catch (IOException e) {
      if (!(e instanceof CharacterCodingException && mayStayUnread(file))) {
        throw file.failure(e);
      }
      dialects.put(file, dialects.values().iterator().next());
    }
  }

  /**
   * Says whether a file may belong to a key that {@code exec_by} has no use for. Damage to such a
   * file is left for the engine to report, if it does read the file.
   */
  private boolean mayStayUnread(TextFile file) {
    return file.path().contains("=")
        && !dialects.isEmpty()
        && !dialects.keySet().iterator().next().equals(file);
  }

  /** Adds the first rows of a file to the samples of its columns, and returns how many. */
  private long sample(TextFile file, CsvDialect dialect, long mostRows) {
    List<ColumnSample> samples = new ArrayList<>();
    for (String name : dialect.names()) {
      Column fresh = new Column(name, dialect.delimiter(), new ColumnSample(options));
      samples.add(columns.computeIfAbsent(key(name), unused -> fresh).sample());
    }
    long[] rows = {0};
    read(
        file,
        dialect,
        cells -> {
          if (rows[0] < mostRows) {
            for (int i = 0; i < cells.size(); i++) {
              samples.get(i).add(cells.get(i));
            }
          }
          return ++rows[0] < Math.max(mostRows, ROWS_TO_SHOW_IRREGULARITY);
        });
    return Math.min(rows[0], mostRows);
  }

  /** Gives a file's rows to a consumer, for as long as it returns true. */
  private void read(TextFile file, CsvDialect dialect, Predicate<List<@Nullable String>> consumer) {
    try (CsvRecords records = new CsvRecords(file, dialect)) {
      List<@Nullable String> cells = records.next();
      while (cells != null && consumer.test(cells)) {
        cells = records.next();
      }
      if (records.wasIrregular()) {
        dialects.put(file, dialect.asIrregular());
      }
    } catch (QueryException e) {
      if (e.state() != SqlState.BAD_DATA || !mayStayUnread(file)) {
        throw e;
      }
    }
  }

  /** Reads on until a date such as 01/13/2024 shows whether the day or the month comes first. */
  private void settleDates() {
    for (Column column : columns.values()) {
      ColumnSample open = column.sample();
      for (Map.Entry<TextFile, CsvDialect> file : dialects.entrySet()) {
        int index =
            file.getValue().names().stream()
                .map(CsvPlanner::key)
                .toList()
                .indexOf(key(column.name()));
        if (index >= 0 && open.ambiguity().isPresent()) {
          read(
              file.getKey(),
              file.getValue(),
              cells -> {
                open.add(cells.get(index));
                return open.ambiguity().isPresent();
              });
        }
      }
      if (open.ambiguity().isPresent()) {
        throw FileErrors.cannotRead(
            reference.pattern(), "in the column " + column.name() + ", " + open.ambiguity().get());
      }
    }
  }

  /**
   * The point in 1.234 may mark thousands if another column has decimal commas. So it may between
   * semicolons, which is how such files are saved, unless another column has decimal points.
   */
  private void requireOneDecimalSign() {
    boolean commas = columns.values().stream().anyMatch(it -> it.format().hasDecimalComma());
    List<Column> pointed =
        columns.values().stream()
            .filter(column -> column.sample().hasPoints() && (commas || column.delimiter() == ';'))
            .toList();
    List<Column> doubtful = pointed.stream().filter(it -> it.sample().hasDoubtfulPoints()).toList();
    if (options.decimalSeparator().isEmpty()
        && !doubtful.isEmpty()
        && (commas || doubtful.size() == pointed.size())) {
      throw FileErrors.cannotRead(
          reference.pattern(),
          "the points in %s may mark decimals or thousands. For decimals write %s, and for thousands %s"
              .formatted(
                  doubtful.get(0).name(),
                  FileErrors.withOption("DECIMAL_SEPARATOR '.'"),
                  FileErrors.withOption("DECIMAL_SEPARATOR ','")));
    }
  }

  private ValueFormat supportedFormat(Column column) {
    ValueFormat format = column.format();
    if (access.hasType(format.type())) {
      return format;
    }
    warnings.accept(
        "%s: the column %s is read as text, because the engine has no type %s"
            .formatted(reference.pattern(), column.name(), format.type()));
    return ValueFormat.TEXT;
  }

  private static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
