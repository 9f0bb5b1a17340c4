package io.asterism.duckdb.files;

import io.asterism.planner.files.FileErrors;
import java.util.regex.Pattern;

/** Names the causes that the engine's CSV reader leaves out of its errors. */
public final class CsvErrors {
  private static final Pattern LINE_OF_SPACES =
      Pattern.compile("\nOriginal Line: [ \t]+\r?\n(?=Expected Number of Columns)");

  /** What the engine adds to an error in a {@link CsvScan}: advice on options that it lacks. */
  private static final Pattern ADVICE =
      Pattern.compile(
          "(?s)\n+Possible (?:fixes|Solution).*\n  file = ([^\n]*)\n.*"
              + "sample_size = "
              + CsvScan.UNUSED_SAMPLE_SIZE
              + "\n.*");

  private CsvErrors() {}

  public static String withCause(String message) {
    String shortened = ADVICE.matcher(message).replaceFirst("\nThe file is $1");
    if (!shortened.equals(message) && message.contains("not utf-8 encoded")) {
      return shortened + "\n" + FileErrors.NAME_THE_ENCODING;
    } else if (!shortened.equals(message) && message.contains("unterminated quote")) {
      return shortened + "\n" + FileErrors.NAME_THE_QUOTING;
    }
    return LINE_OF_SPACES
        .matcher(shortened)
        .replaceFirst("\nThe line has only spaces; remove them.\n")
        .replace(
            "The CSV Parser state machine reached an invalid state.",
            "The CSV file seems to have mixed line ends (CRLF, LF or CR); save it with one kind.");
  }
}
