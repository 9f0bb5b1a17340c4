package io.asterism.planner.files;

import io.asterism.api.ColumnDefinition;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** Everything that an engine needs to read a file without guessing. */
public sealed interface FileLayout extends Serializable {
  List<ColumnDefinition> columns();

  /** A Parquet or ORC file. */
  record Columnar(FileFormat format, List<ColumnDefinition> columns) implements FileLayout {}

  /**
   * A CSV file.
   *
   * @param formats how the values of each of the dialect's columns are written
   */
  record Csv(String encoding, CsvDialect dialect, List<ValueFormat> formats) implements FileLayout {
    @Override
    public List<ColumnDefinition> columns() {
      return IntStream.range(0, formats.size())
          .mapToObj(i -> new ColumnDefinition(dialect.names().get(i), formats.get(i).type()))
          .toList();
    }
  }

  /**
   * A JSON file.
   *
   * @param ofObjects whether each row is an object whose keys are the columns. Otherwise there is
   *     one column, which holds the whole value
   * @param longestRow the most characters that any row takes
   */
  record Json(
      String encoding,
      Arrangement arrangement,
      boolean ofObjects,
      long longestRow,
      List<ColumnDefinition> columns)
      implements FileLayout {

    /** How the rows follow one another. */
    public enum Arrangement {
      /** They are the elements of one array. */
      ARRAY,
      /** Each is on a line of its own, so that an engine can divide the file among threads. */
      LINES,
      /** They have any spacing. */
      SEQUENCE
    }
  }
}
