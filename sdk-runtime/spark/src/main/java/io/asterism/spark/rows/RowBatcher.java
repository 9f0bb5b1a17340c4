package io.asterism.spark.rows;

import io.asterism.data.Column;
import java.util.Iterator;
import org.apache.spark.sql.catalyst.InternalRow;

/** Makes batches of Spark's rows. */
public final class RowBatcher extends Batcher {
  private final Iterator<InternalRow> rows;

  public RowBatcher(Iterator<InternalRow> rows, Reading reading, int mostRows, long mostBytes) {
    super(reading, mostRows, mostBytes);
    this.rows = rows;
  }

  @Override
  int append(Column[] to, int most) {
    if (!rows.hasNext()) {
      return 0;
    }
    InternalRow row = rows.next();
    for (int i = 0; i < to.length; i++) {
      readers[i].append(row, fields[i], to[i]);
    }
    return 1;
  }
}
