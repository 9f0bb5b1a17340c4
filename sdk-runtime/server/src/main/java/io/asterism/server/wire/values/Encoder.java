package io.asterism.server.wire.values;

import io.asterism.api.SqlType;
import io.asterism.data.Column;
import java.time.ZoneId;

/** Writes the values of one column, straight from its arrays. It belongs to one thread. */
public interface Encoder {
  /** Writes a value that is not NULL. */
  void write(Column column, int row, Output out);

  /** Writes a value or NULL, after its length. */
  default void writeField(Column column, int row, Output out) {
    if (column.isNull(row)) {
      out.int32(-1);
    } else {
      int mark = out.beginLength();
      write(column, row, out);
      out.endValue(mark);
    }
  }

  static Encoder of(SqlType type, boolean binary, ZoneId zone) {
    return binary ? BinaryEncoders.of(type, zone) : TextEncoders.of(type, zone);
  }
}
