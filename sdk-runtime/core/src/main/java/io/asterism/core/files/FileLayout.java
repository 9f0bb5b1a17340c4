package io.asterism.core.files;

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
   * @param inArray whether the rows are the elements of one array, rather than values in sequence
   * @param ofObjects whether each row is an object whose keys are the columns. Otherwise there is
   *     one column, which holds the whole value
   */
  record Json(String encoding, boolean inArray, boolean ofObjects, List<ColumnDefinition> columns)
      implements FileLayout {}
}
