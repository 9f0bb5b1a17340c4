package io.asterism.core.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * The first lines of a CSV file, which are enough to show its dialect.
 *
 * @param isWholeFile whether nothing follows. Otherwise the last record may be cut short
 */
record CsvHead(String text, boolean isWholeFile) {
  private static final int LINES = 200;
  private static final int CHARACTERS = 1 << 20;
  private static final Pattern LINE_END = Pattern.compile("\r\n|\r|\n");

  /** Reads so many lines more than those that the user says to skip. Empty lines do not count. */
  static CsvHead of(TextFile file, int skippedLines) throws IOException {
    StringBuilder text = new StringBuilder();
    try (BufferedReader reader = new BufferedReader(file.open())) {
      boolean inLine = false;
      for (int lines = 0; lines < skippedLines + LINES && text.length() < CHARACTERS; ) {
        int character = reader.read();
        if (character < 0) {
          return new CsvHead(text.toString(), true);
        }
        boolean endsLine = character == '\r' || character == '\n';
        lines += endsLine && inLine ? 1 : 0;
        inLine = !endsLine;
        text.append((char) character);
      }
    }
    return new CsvHead(text.toString(), false);
  }

  /** Returns the head with its first lines emptied, so that the others keep their numbers. */
  CsvHead skipping(int lines) {
    return new CsvHead("\n".repeat(lines) + text.substring(startOfLine(lines + 1)), isWholeFile);
  }

  private int startOfLine(long line) {
    return line == 1
        ? 0
        : LINE_END
            .matcher(text)
            .results()
            .skip(line - 2)
            .findFirst()
            .map(MatchResult::end)
            .orElse(text.length());
  }

  /**
   * Says whether DuckDB's reader would divide this text into other records than these. It takes the
   * first line end for that of all records, even if it stands in quotes. It heeds quotes in the
   * lines that it skips. And it sees an opening quote after one space, but not after more padding.
   */
  boolean isIrregular(CsvSplit table) {
    List<String> lineEnds = LINE_END.matcher(text).results().map(MatchResult::group).toList();
    boolean endsDiffer =
        table.records().stream()
            .mapToInt(record -> (int) lastLineOf(record) - 1)
            // The head may stop between a CR and its LF.
            .filter(line -> line < lineEnds.size() - (isWholeFile ? 0 : 1))
            .anyMatch(line -> !lineEnds.get(line).equals(lineEnds.get(0)));
    String skipped = text.substring(0, startOfLine(table.records().get(0).line()));
    String padding = table.delimiter() == '\t' ? " {2,}" : "(\t|[ \t]{2,})";
    String cellStart = "(?m)(^|" + Pattern.quote(String.valueOf(table.delimiter())) + ")";
    return endsDiffer
        || skipped.contains("\"")
        || Pattern.compile(cellStart + padding + "\"").matcher(text).find();
  }

  private static long lastLineOf(CsvRecord record) {
    long line = record.line();
    for (String cell : record.cells()) {
      if (cell != null && StringUtils.containsAny(cell, '\r', '\n')) {
        line += LINE_END.matcher(cell).results().count();
      }
    }
    return line;
  }
}
