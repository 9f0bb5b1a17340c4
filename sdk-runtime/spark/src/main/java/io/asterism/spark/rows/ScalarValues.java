package io.asterism.spark.rows;

import io.asterism.api.SqlType;
import io.asterism.data.Batch;
import io.asterism.data.Column;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Moves one row of a scalar's arguments out of Spark, and its result in. One thread uses it. */
public final class ScalarValues {
  private final ValueReader[] readers;
  private final Column[] columns;
  private final Batch row;
  private final ValueWriter writer;

  /** The arguments have these types in Spark, and {@code seenAs} for the function. */
  public ScalarValues(DataType[] arguments, List<SqlType> seenAs, DataType result) {
    readers = Stream.of(arguments).map(ValueReader::new).toArray(ValueReader[]::new);
    columns = seenAs.stream().map(type -> new Column(type, 1)).toArray(Column[]::new);
    row = new Batch(columns, 0, 1);
    writer = new ValueWriter(result);
  }

  /** Returns the arguments as a batch, which is valid until the next call. */
  public Batch read(InternalRow arguments) {
    for (int i = 0; i < columns.length; i++) {
      columns[i].truncate(0);
      readers[i].append(arguments, i, columns[i]);
    }
    return row;
  }

  /** Returns a column's first value. Text goes on sharing the column's bytes. */
  public @Nullable Object valueOf(Column result) {
    return writer.get(result, 0);
  }
}
