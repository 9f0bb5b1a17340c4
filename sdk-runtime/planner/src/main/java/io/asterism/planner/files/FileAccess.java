package io.asterism.planner.files;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What {@link FilePlanner} needs from an engine, which alone knows how to reach its files. */
public interface FileAccess {
  /** Work that reads a whole file, and may be sent to another machine to do so. */
  interface FileTask<T> extends Function<TextFile, T>, Serializable {}

  /**
   * Returns the files that a pattern matches, and no folders. In a pattern, {@code *}, {@code ?}
   * and {@code [...]} match within one name, and {@code **} matches any number of folders.
   */
  List<String> list(String pattern);

  TextFile.Opener opener();

  /** Runs a task for each file, in parallel, and returns the results in the files' order. */
  <T> List<T> map(List<TextFile> files, FileTask<T> task);

  /**
   * Returns, for each Parquet or ORC file, a text that is equal for two files only if they have the
   * same columns. A file whose footer is damaged is left out.
   */
  Map<String, String> schemaSignatures(FileFormat format, List<String> files);

  /** Returns the columns that a Parquet or ORC file itself holds. */
  List<ColumnDefinition> columnsOf(FileFormat format, String file);

  boolean hasType(SqlType type);
}
