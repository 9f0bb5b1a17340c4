package io.asterism.planner.files;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;

/** The words for a file that cannot be read, which are the same on both engines. */
public final class FileErrors {
  /** What to do about text that is not in the encoding that it was read in. */
  public static final String NAME_THE_ENCODING =
      "Name its encoding, as in " + withOption("ENCODING 'windows-1252'");

  /** What to do about quotes that make no sense. */
  public static final String NAME_THE_QUOTING =
      "If a backslash escapes its quotes, write %s; if they are plain text, write (QUOTING none)"
          .formatted(withOption("QUOTING backslash"));

  /** What to do about a value that does not fit the type of the rows before it. */
  public static final String SAMPLE_ALL_ROWS =
      "To choose the types from all the rows, write " + withOption("SAMPLE_SIZE -1");

  private FileErrors() {}

  public static QueryException cannotRead(String file, String problem) {
    return new QueryException(SqlState.BAD_DATA, "cannot read " + file + ": " + problem);
  }

  /** Returns the words that stand before such a value. */
  public static String misfit(String column, ValueFormat format) {
    return "the first rows of the column %s are %s, but it also has "
        .formatted(column, format.description());
  }

  /** Shows where an option goes. */
  static String withOption(String option) {
    return "ON 'file' (" + option + ")";
  }

  /** Makes the error for a source's path that is on another machine. */
  public static QueryException notLocal(String path) {
    return new QueryException(
        SqlState.NOT_SUPPORTED,
        "a source reads the files of this machine or of a mounted folder, not " + path);
  }
}
