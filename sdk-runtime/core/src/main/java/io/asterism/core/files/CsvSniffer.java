package io.asterism.core.files;

import static java.util.Comparator.comparingInt;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.core.contract.ColumnNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the dialect of one CSV file from its first lines.
 *
 * <p>A file is well formed if some delimiter gives every record as many cells as the first. Such a
 * file is read as it stands. A title is looked for only in other files, or where the first record
 * lacks most of its cells, as a spreadsheet writes a title.
 */
final class CsvSniffer {
  private static final List<Character> DELIMITERS = List.of(',', '\t', ';', '|');

  /** The delimiter for a file of one column whose values have the usual ones in them. */
  private static final char UNIT_SEPARATOR = '\u001F';

  /** Excel reads such a first line as the name of the delimiter. */
  private static final Pattern DELIMITER_HINT = Pattern.compile("sep=([,;|\t])[\r\n]");

  private final String path;
  private final FileOptions options;
  private final Consumer<String> warnings;
  private final char usualDelimiter;
  private final CsvHead written;

  /** The head without the lines that are known to be no part of the table. */
  private final CsvHead head;

  /** The delimiter that the user or the file names, if either does. */
  private final Optional<Character> declared;

  private CsvSniffer(TextFile file, FileOptions options, Consumer<String> warnings)
      throws IOException {
    path = file.path();
    this.options = options;
    this.warnings = warnings;
    usualDelimiter = path.matches("(?is).*\\.tsv(\\.\\w+)?") ? '\t' : ',';
    written = CsvHead.of(file, options.skip().orElse(0));
    Matcher hint = DELIMITER_HINT.matcher(written.text());
    Optional<Character> hinted =
        hint.lookingAt() ? Optional.of(hint.group(1).charAt(0)) : Optional.empty();
    declared = options.delimiter().or(() -> hinted);
    head = written.skipping(options.skip().orElse(hinted.isPresent() ? 1 : 0));
  }

  /** Returns the dialect, or nothing if the file is empty. */
  static Optional<CsvDialect> sniff(TextFile file, FileOptions options, Consumer<String> warnings)
      throws IOException {
    return new CsvSniffer(file, options, warnings).sniff();
  }

  private Optional<CsvDialect> sniff() {
    if (head.text().lines().findFirst().orElse("").contains("\0")) {
      throw FileErrors.cannotRead(
          path,
          "its first line has zero bytes, so it is not %s text. If it is UTF-16, write %s"
              .formatted(options.encoding(), FileErrors.withOption("ENCODING 'UTF-16LE'")));
    }
    List<CsvSplit> splits =
        declared
            .map(Stream::of)
            .orElseGet(() -> DELIMITERS.stream().filter(each -> head.text().indexOf(each) >= 0))
            .map(each -> CsvSplit.of(head, each))
            .toList();
    CsvSplit table = findTable(splits).orElseGet(() -> oneColumn(splits));
    return table.records().isEmpty() && !table.misquoted()
        ? Optional.empty()
        : Optional.of(dialectOf(table));
  }

  /** Returns the records from the header on, unless the file has only one column. */
  private Optional<CsvSplit> findTable(List<CsvSplit> splits) {
    List<CsvSplit> wide = splits.stream().filter(split -> split.width() > 1).toList();
    List<CsvSplit> wellFormed = wide.stream().filter(CsvSplit::isWellFormed).toList();
    List<CsvSplit> titled =
        splits.stream()
            .flatMap(split -> belowTitle(split).stream())
            .sorted(comparingInt(split -> -split.matching()))
            .toList();
    // Decimal commas can give each line of a table as many commas as its title has.
    boolean otherTable = titled.stream().anyMatch(split -> split.delimiter() != ',');
    Predicate<CsvSplit> plausible = split -> !(otherTable && split.dividesNumbers());
    if (!wellFormed.isEmpty()) {
      CsvSplit chosen = choose(wellFormed);
      return Optional.of(
          titled.stream()
              .filter(split -> split.delimiter() == chosen.delimiter())
              .findFirst()
              .map(this::warnOfTitle)
              .orElse(chosen));
    }
    // These tables have a damaged record, which reading will report with its line.
    Optional<CsvSplit> damaged =
        wide.stream().filter(plausible).max(comparingInt(CsvSplit::matching));
    return damaged
        .filter(split -> split.matching() * 2 > split.records().size())
        .or(() -> titled.stream().findFirst().map(this::warnOfTitle))
        .or(() -> damaged.filter(split -> split.matching() > 1 || !isOneColumnAsUsual()));
  }

  /** Chooses among the delimiters under which a file is well formed. */
  private CsvSplit choose(List<CsvSplit> wellFormed) {
    List<CsvSplit> left = wellFormed;
    for (Predicate<CsvSplit> preference :
        List.<Predicate<CsvSplit>>of(
            split -> split.delimiter() == '\t' && usualDelimiter == '\t',
            split -> !split.hasStrayQuotes(),
            split -> !split.dividesNumbers())) {
      if (left.size() > 1 && left.stream().anyMatch(preference)) {
        left = left.stream().filter(preference).toList();
      }
    }
    left = left.stream().sorted(comparingInt(split -> -split.width())).toList();
    if (left.size() > 1) {
      String doubt =
          "its delimiter could be %s or %s. Say which: %s"
              .formatted(
                  spelled(left.get(0)),
                  spelled(left.get(1)),
                  FileErrors.withOption("DELIMITER " + spelled(left.get(1))));
      if (left.get(0).width() == left.get(1).width()) {
        throw FileErrors.cannotRead(path, doubt);
      }
      warnings.accept(path + " was read with the most columns, but " + doubt);
    }
    return left.get(0);
  }

  private static String spelled(CsvSplit split) {
    return split.delimiter() == '\t' ? "'\\t'" : "'" + split.delimiter() + "'";
  }

  /** Returns the table below a title, if that is what the records look like. */
  private Optional<CsvSplit> belowTitle(CsvSplit split) {
    int width = split.usualWidth();
    List<CsvRecord> records = split.records();
    int header = 0;
    while (header < records.size() && mayBeTitle(records.get(header), width)) {
      header++;
    }
    if (options.skip().isPresent() || width < 2 || header == 0 || header == records.size()) {
      return Optional.empty();
    }
    CsvSplit table = split.from(header);
    boolean setApart = records.get(header).line() > records.get(header - 1).line() + 1;
    boolean namesOnly = !hasTypedCell(table);
    boolean typedBelow = IntStream.range(0, width).anyMatch(column -> isTypedBelow(table, column));
    boolean isTable = table.width() == width && table.matching() * 2 > table.records().size();
    boolean fitsAboveText =
        records.subList(0, header).stream().allMatch(record -> record.filled() == 1)
            && records.get(header).filled() == width
            && table.matching() > Math.max(1, header)
            && (split.delimiter() == usualDelimiter || !isOneColumnAsUsual());
    boolean sparse = records.subList(0, header).stream().allMatch(it -> it.filled() * 2 <= width);
    boolean isTitle =
        records.get(header).filled() >= width - 1
            && (setApart || (sparse && namesOnly && (typedBelow || fitsAboveText)));
    return isTable && isTitle ? Optional.of(table) : Optional.empty();
  }

  /**
   * A title is text that starts in the first cell. It is narrower than the table, or half empty.
   */
  private boolean mayBeTitle(CsvRecord record, int width) {
    return (record.width() < width || record.filled() * 2 <= width)
        && !record.trimmed(0).isEmpty()
        && ValueFormat.DOUBLE.parse(record.trimmed(0)) == null;
  }

  private CsvSplit warnOfTitle(CsvSplit table) {
    warnings.accept(
        "%s: the lines before line %d were taken for a title; to read them, write %s"
            .formatted(path, table.records().get(0).line(), FileErrors.withOption("SKIP 0")));
    return table;
  }

  private boolean isOneColumnAsUsual() {
    CsvSplit split = CsvSplit.of(head, usualDelimiter);
    return declared.isEmpty() && split.width() == 1 && split.isWellFormed();
  }

  private CsvSplit oneColumn(List<CsvSplit> splits) {
    if (declared.isPresent()) {
      return splits.get(0);
    } else if (splits.stream().anyMatch(split -> split.matching() < split.records().size())) {
      warnings.accept(path + " seems to have one column, so its delimiters are read as text");
    }
    return CsvSplit.of(head, UNIT_SEPARATOR);
  }

  private boolean hasTypedCell(CsvSplit table) {
    return IntStream.range(0, table.width()).anyMatch(i -> table.isTyped(i, 0, 1, options));
  }

  private boolean isTypedBelow(CsvSplit table, int column) {
    return table.isTyped(column, 1, table.records().size(), options);
  }

  /** A first record is a row if it has typed values, and no name above a typed column. */
  private boolean startsWithRow(CsvSplit table) {
    int end = table.records().size();
    return hasTypedCell(table)
        && IntStream.range(0, table.width())
            .anyMatch(
                i ->
                    table.isTyped(i, 0, end, options)
                        && !table.records().get(0).trimmed(i).isEmpty())
        && IntStream.range(0, table.width())
            .allMatch(i -> !isTypedBelow(table, i) || table.isTyped(i, 0, end, options));
  }

  private CsvDialect dialectOf(CsvSplit table) {
    if (table.records().isEmpty()) {
      throw FileErrors.cannotRead(path, "its first line has text after a closing quote");
    }
    CsvRecord first = table.records().get(0);
    boolean hasHeader = options.header().orElseGet(() -> !startsWithRow(table));
    if (!hasHeader && options.header().isEmpty()) {
      warnings.accept(
          "%s seems to have no header, so its first line is a row; if it has one, write %s"
              .formatted(path, FileErrors.withOption("HEADER true")));
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    String unnamed = "column%0" + String.valueOf(first.width() - 1).length() + "d";
    for (int i = 0; i < first.width(); i++) {
      boolean named = hasHeader && !first.trimmed(i).isEmpty();
      columns.add(
          new ColumnDefinition(named ? first.trimmed(i) : unnamed.formatted(i), SqlType.varchar()));
    }
    List<String> names = ColumnNames.distinct(columns).stream().map(it -> it.name()).toList();
    return new CsvDialect(
        table.delimiter(),
        (int) first.line() - 1,
        hasHeader,
        names,
        table.records().stream().allMatch(it -> it.quoted().cardinality() == it.width()),
        written.isIrregular(table));
  }
}
