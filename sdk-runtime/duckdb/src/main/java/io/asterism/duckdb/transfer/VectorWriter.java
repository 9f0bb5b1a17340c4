package io.asterism.duckdb.transfer;

import io.asterism.api.SqlType;
import io.asterism.data.Column;
import io.asterism.duckdb.capi.OutputVector;
import io.asterism.duckdb.capi.Vector;
import java.nio.ByteBuffer;

/** Copies rows of a column into one of DuckDB's vectors, of the type {@link DuckTypes#written}. */
final class VectorWriter {
  private VectorWriter() {}

  static void write(Column column, int from, int to, OutputVector vector) {
    int rows = to - from;
    if (rows == 0) {
      return;
    }
    switch (column.layout()) {
      case LONG -> writeLongs(column, from, rows, vector);
      case WIDE ->
          vector.data(2 * Long.BYTES).asLongBuffer().put(column.longs(), 2 * from, 2 * rows);
      case BYTES -> vector.putStrings(column.bytes(), column.offsets(), from);
      case LIST -> writeLists(column, from, to, vector);
      case STRUCT -> {
        for (int i = 0; i < column.childCount(); i++) {
          write(column.child(i), from, to, vector.field(i));
        }
      }
    }
    if (column.mayHaveNulls()) {
      vector.setNulls(row -> column.isNull(from + row));
    }
  }

  private static void writeLongs(Column column, int from, int rows, OutputVector vector) {
    int width = DuckTypes.writtenWidth(column.type());
    long[] values = column.longs();
    ByteBuffer out = vector.data(width);
    if (width == Long.BYTES) {
      out.asLongBuffer().put(values, from, rows);
    } else if (column.kind() == SqlType.Kind.REAL) {
      for (int row = 0; row < rows; row++) {
        out.putFloat(row * Float.BYTES, (float) Double.longBitsToDouble(values[from + row]));
      }
    } else if (width == Integer.BYTES) {
      for (int row = 0; row < rows; row++) {
        out.putInt(row * Integer.BYTES, (int) values[from + row]);
      }
    } else if (width == Short.BYTES) {
      for (int row = 0; row < rows; row++) {
        out.putShort(row * Short.BYTES, (short) values[from + row]);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        out.put(row, (byte) values[from + row]);
      }
    }
  }

  private static void writeLists(Column column, int from, int to, OutputVector vector) {
    int[] offsets = column.offsets();
    OutputVector elements = vector.elements(offsets[to] - offsets[from]);
    long shift = elements.firstRow() - offsets[from];
    ByteBuffer entries = vector.data(Vector.LIST_BYTES);
    for (int row = from; row < to; row++) {
      entries.putLong(offsets[row] + shift).putLong(offsets[row + 1] - offsets[row]);
    }
    write(column.child(0), offsets[from], offsets[to], elements);
  }
}
