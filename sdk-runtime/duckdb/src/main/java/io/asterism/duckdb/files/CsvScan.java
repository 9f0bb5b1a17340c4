package io.asterism.duckdb.files;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import io.asterism.planner.files.CsvDialect;
import io.asterism.planner.files.CsvQuoting;
import io.asterism.planner.files.CsvRecords;
import io.asterism.planner.files.FileErrors;
import io.asterism.planner.files.FileGroup;
import io.asterism.planner.files.FileLayout;
import io.asterism.planner.files.TextFile;
import io.asterism.planner.files.ValueFormat;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Quoting;
import java.io.IOException;
import java.io.Writer;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes the query for CSV files. The engine splits them into cells, with its own detection off.
 * The query then converts each cell, and fails on one that a cast would round or cut short.
 */
final class CsvScan {
  /**
   * Nothing is sampled with detection off. But the engine lists this option in its errors, where it
   * shows that the scan was one of these, and not a user's own read_csv.
   */
  static final int UNUSED_SAMPLE_SIZE = 2048;

  private static final String FILE = "asterism_file";

  private CsvScan() {}

  /**
   * Returns a subquery.
   *
   * @param files a list of patterns, followed by the options for their folders
   * @param condition on the folders' columns
   */
  static String sql(FileGroup group, FileLayout.Csv layout, String files, String condition) {
    CsvDialect dialect = layout.dialect();
    List<String> cells =
        IntStream.range(0, dialect.names().size()).mapToObj(i -> "asterism_" + i).toList();
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < cells.size(); i++) {
      String name = dialect.names().get(i);
      if (!group.isHiddenByFolder(name)) {
        select.add(
            conversion(cells.get(i), name, layout.formats().get(i)) + " AS " + Quoting.name(name));
      }
    }
    group.folderColumns().forEach(column -> select.add(Quoting.name(column.name())));
    return """
        (SELECT %s FROM read_csv(%s, auto_detect = false, sample_size = %d, columns = {%s},
          delim = %s, %s, comment = '', skip = %d, header = %b,
          allow_quoted_nulls = %b, max_line_size = %d, buffer_size = %d, filename = '%s')
        WHERE (%s) AND %s)"""
        .formatted(
            select,
            files,
            UNUSED_SAMPLE_SIZE,
            cells.stream().map(cell -> cell + ": 'VARCHAR'").collect(joining(", ")),
            Quoting.string(String.valueOf(dialect.delimiter())),
            switch (dialect.quoting()) {
              case STANDARD -> "quote = '\"', escape = '\"'";
              case BACKSLASH -> "quote = '\"', escape = '\\'";
              case NONE -> "quote = '', escape = ''";
            },
            dialect.skippedLines(),
            dialect.hasHeader(),
            dialect.quotesEveryCell(),
            CsvRecords.LONGEST_ROW,
            2 * CsvRecords.LONGEST_ROW,
            FILE,
            isFilled(cells),
            condition);
  }

  /** A row is not empty if a cell has more than spaces, which its first cell usually shows. */
  private static String isFilled(List<String> cells) {
    return """
        CASE WHEN %1$s >= '!' COLLATE "binary" THEN true
          ELSE trim(concat(%2$s), ' \t') <> '' OR coalesce('' IN (%2$s), false) END"""
        .formatted(cells.get(0), String.join(", ", cells));
  }

  /**
   * Converts a cell, or fails if it holds anything but a value in the format or spaces. No costly
   * expression stands in two branches, because the engine would then compute it for every row.
   */
  private static String conversion(String cell, String name, ValueFormat format) {
    if (format.equals(ValueFormat.TEXT)) {
      return cell;
    }
    String failure =
        "error('cannot read ' || %s || %s || %s || %s)"
            .formatted(
                FILE,
                Quoting.string(": " + FileErrors.misfit(name, format) + "'"),
                cell,
                Quoting.string("'. " + FileErrors.SAMPLE_ALL_ROWS));
    return """
        coalesce(%2$s, CASE WHEN regexp_matches(%1$s, '[^ \t]') THEN %3$s END)"""
        .formatted(cell, parsed(fitting(cell, format), format), failure);
  }

  /** Returns the cell without its padding if it is written in the format, and otherwise NULL. */
  private static String fitting(String cell, ValueFormat format) {
    return "CASE WHEN %2$s THEN %1$s WHEN regexp_full_match(%1$s, %3$s) THEN trim(%1$s, ' \t') END"
        .formatted(
            cell,
            plainlyFits(cell, format),
            Quoting.string("[ \t]*(" + format.regex() + ")[ \t]*"));
  }

  /** Returns a test that most cells pass, and that is quicker than matching and trimming them. */
  private static String plainlyFits(String cell, ValueFormat format) {
    String matches = "regexp_full_match(%s, %s)".formatted(cell, Quoting.string(format.regex()));
    if (format.hasDecimalComma() || !format.strptimeFormats().isEmpty()) {
      return matches;
    }
    return switch (format.type().getKind()) {
      // The only wrong spellings that a cast takes are those of 007, +7 and 7_000.
      case DOUBLE ->
          """
          (%1$s >= '1' OR %1$s >= '-1' AND %1$s < '.' OR prefix(%1$s, '0.') OR prefix(%1$s, '-0.'))
            AND NOT contains(%1$s, '_')"""
              .formatted(cell + " COLLATE \"binary\"");
      case BIGINT, DATE, TIMESTAMP ->
          "CAST(TRY_CAST(%1$s AS %2$s) AS VARCHAR) = %1$s".formatted(cell, format.type().getName());
      default -> matches;
    };
  }

  private static String parsed(String text, ValueFormat format) {
    String value = text;
    if (format.hasDecimalComma()) {
      value = "replace(replace(" + text + ", '.', ''), ',', '.')";
    } else if (!format.strptimeFormats().isEmpty()) {
      value =
          "try_strptime(%s, %s)"
              .formatted(text, Dialect.STANDARD.literal(format.strptimeFormats()));
    }
    return "TRY_CAST(" + value + " AS " + format.type().getName() + ")";
  }

  /** Returns the layout of what {@link #writeRegular} writes. */
  static FileLayout.Csv regular(FileLayout.Csv layout) {
    CsvDialect plain =
        new CsvDialect(',', CsvQuoting.STANDARD, 0, true, layout.dialect().names(), false, false);
    return new FileLayout.Csv("UTF-8", plain, layout.formats());
  }

  /** Writes the rows of a file as RFC 4180 has them, below a plain header. */
  static void writeRegular(TextFile file, CsvDialect dialect, Writer copy) throws IOException {
    try (CsvRecords records = new CsvRecords(file, dialect);
        CsvWriter writer = CsvWriter.builder().quoteStrategy(QuoteStrategies.EMPTY).build(copy)) {
      writer.writeRecord(Collections.nCopies(dialect.names().size(), "unused"));
      for (List<@Nullable String> row = records.next(); row != null; row = records.next()) {
        writer.writeRecord(row);
      }
    }
  }
}
