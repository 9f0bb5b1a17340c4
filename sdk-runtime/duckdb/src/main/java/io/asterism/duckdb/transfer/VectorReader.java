package io.asterism.duckdb.transfer;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.core.QueryException;
import io.asterism.core.SqlState;
import io.asterism.core.data.Column;
import io.asterism.core.data.Layout;
import io.asterism.core.data.Values;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/** Copies one column of DuckDB's chunks to the heap. */
final class VectorReader {
  /** A string is its length, then either its bytes or a prefix and a pointer. */
  private static final int STRING_BYTES = 16;

  private static final int LONGEST_INLINE = 12;
  private static final int LIST_ENTRY_BYTES = 16;
  private static final VarHandle LONG_IN_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final Natives.TypeFacts facts;
  private final List<VectorReader> children = new ArrayList<>();
  private final SqlType type;

  /** Learns the column's layout from its first vector, since memory is about to be read by it. */
  VectorReader(ByteBuffer vector) {
    facts = Natives.typeOf(vector);
    List<ColumnDefinition> fields = new ArrayList<>();
    for (String name : facts.fieldNames()) {
      children.add(new VectorReader(Natives.structChild(vector, children.size())));
      fields.add(new ColumnDefinition(name, children.get(fields.size()).type));
    }
    if (facts.id() == TypeId.LIST || facts.id() == TypeId.MAP || facts.id() == TypeId.ARRAY) {
      children.add(new VectorReader(elements(vector)));
    }
    type =
        switch (facts.id()) {
          case TypeId.DECIMAL -> SqlType.decimal(facts.width(), facts.scale());
          case TypeId.LIST -> SqlType.array(children.get(0).type);
          case TypeId.ARRAY ->
              DuckTypes.fixedArray(SqlType.array(children.get(0).type), facts.arraySize());
          case TypeId.MAP ->
              Values.mapOf(
                  children.get(0).children.get(0).type, children.get(0).children.get(1).type);
          case TypeId.STRUCT -> SqlType.struct(fields);
          case TypeId.UNION -> DuckTypes.union(fields.subList(1, fields.size()));
          default ->
              DuckTypes.simple(facts.id())
                  .orElseThrow(
                      () ->
                          new QueryException(
                              SqlState.NOT_SUPPORTED,
                              "a column's type depends on a parameter; add a CAST"));
        };
  }

  SqlType type() {
    return type;
  }

  private ByteBuffer elements(ByteBuffer vector) {
    return facts.id() == TypeId.ARRAY ? Natives.arrayChild(vector) : Natives.listChild(vector);
  }

  /** Returns how far rows can be read before they pass a size; at least one always can. */
  int endWithin(ByteBuffer vector, int from, int to, long bytes) {
    int end = to;
    for (long size = size(vector, from, end);
        size > bytes && end > from + 1;
        size = size(vector, from, end)) {
      end = from + (int) Math.max(1, (end - from) * bytes * 3 / 4 / size);
    }
    return end;
  }

  /** Returns about how much heap some rows will take. */
  private long size(ByteBuffer vector, int from, int to) {
    long size = (long) Long.BYTES * (to - from);
    if (from == to) {
      return size;
    }
    switch (Layout.of(type)) {
      case LONG, WIDE -> {}
      case BYTES -> size += textBytes(vector, Natives.validity(vector, to), from, to);
      case LIST -> {
        long[] elementBytes = {0};
        walkLists(
            vector,
            Natives.validity(vector, to),
            from,
            to,
            length -> {},
            (start, end) -> elementBytes[0] += children.get(0).size(elements(vector), start, end));
        size += elementBytes[0];
      }
      case STRUCT -> {
        for (int i = 0; i < children.size(); i++) {
          size += children.get(i).size(Natives.structChild(vector, i), from, to);
        }
      }
    }
    return size;
  }

  private static long textBytes(
      ByteBuffer vector, @Nullable ByteBuffer validity, int from, int to) {
    ByteBuffer data = Natives.data(vector, (long) to * STRING_BYTES);
    long total = 0;
    for (int row = from; row < to; row++) {
      total += isValid(validity, row) ? data.getInt(row * STRING_BYTES) : 0;
    }
    return total;
  }

  void read(ByteBuffer vector, int from, int to, Column column) {
    int count = to - from;
    if (count == 0) {
      return;
    }
    column.reserve(count);
    ByteBuffer validity = Natives.validity(vector, to);
    switch (column.layout()) {
      case LONG -> readLongs(vector, from, to, column.longs(), column.size());
      case WIDE -> readWide(vector, from, to, column.longs(), 2 * column.size());
      case BYTES -> readStrings(vector, validity, from, to, column);
      case LIST -> readLists(vector, validity, from, to, column);
      case STRUCT -> {
        for (int i = 0; i < children.size(); i++) {
          children.get(i).read(Natives.structChild(vector, i), from, to, column.child(i));
        }
      }
    }
    if (validity != null && hasNull(validity, from, to)) {
      readNulls(validity, from, to, column.nulls(count), column.size() - from);
    }
    column.advance(count);
  }

  /** Errs towards true, by looking at whole bytes. */
  private static boolean hasNull(ByteBuffer validity, int from, int to) {
    for (int at = from / Byte.SIZE; at < to / Byte.SIZE; at++) {
      if (validity.get(at) != -1) {
        return true;
      }
    }
    return IntStream.range(Math.max(from, to - to % Byte.SIZE), to)
        .anyMatch(row -> !isValid(validity, row));
  }

  private static void readNulls(ByteBuffer validity, int from, int to, boolean[] nulls, int shift) {
    for (int row = from; row < to; row++) {
      nulls[shift + row] = !isValid(validity, row);
    }
  }

  private static boolean isValid(@Nullable ByteBuffer validity, int row) {
    return validity == null || (validity.get(row >>> 3) >> (row & 7) & 1) != 0;
  }

  private void readLongs(ByteBuffer vector, int from, int to, long[] out, int at) {
    int width = width();
    ByteBuffer data = Natives.data(vector, (long) to * width);
    int id = facts.id();
    int shift = at - from;
    if (id == TypeId.FLOAT) {
      for (int row = from; row < to; row++) {
        out[shift + row] = Double.doubleToRawLongBits(data.getFloat(row * Float.BYTES));
      }
    } else if (width == Long.BYTES) {
      data.asLongBuffer().get(from, out, at, to - from);
    } else {
      boolean unsigned = id == TypeId.UTINYINT || id == TypeId.USMALLINT || id == TypeId.UINTEGER;
      long mask = unsigned ? (1L << (width * Byte.SIZE)) - 1 : -1;
      for (int row = from; row < to; row++) {
        int value =
            width == 4 ? data.getInt(row * 4) : width == 2 ? data.getShort(row * 2) : data.get(row);
        out[shift + row] = value & mask;
      }
    }
    long microsPerTick =
        id == TypeId.TIMESTAMP_S ? 1_000_000 : id == TypeId.TIMESTAMP_MS ? 1000 : 1;
    for (int i = at; microsPerTick > 1 && i < shift + to; i++) {
      out[i] *= Math.abs(out[i]) == Long.MAX_VALUE ? 1 : microsPerTick;
    }
  }

  private int width() {
    return switch (facts.id()) {
      case TypeId.BOOLEAN, TypeId.TINYINT, TypeId.UTINYINT -> 1;
      case TypeId.SMALLINT, TypeId.USMALLINT -> 2;
      case TypeId.INTEGER, TypeId.UINTEGER, TypeId.FLOAT, TypeId.DATE, TypeId.NULL -> 4;
      case TypeId.DECIMAL -> facts.width() <= 4 ? 2 : facts.width() <= 9 ? 4 : 8;
      default -> 8;
    };
  }

  private void readWide(ByteBuffer vector, int from, int to, long[] out, int at) {
    if (facts.id() == TypeId.UBIGINT) {
      ByteBuffer data = Natives.data(vector, (long) to * Long.BYTES);
      for (int row = from; row < to; row++) {
        out[at + 2 * (row - from)] = data.getLong(row * Long.BYTES);
      }
    } else {
      Natives.data(vector, 2L * to * Long.BYTES)
          .asLongBuffer()
          .get(2 * from, out, at, 2 * (to - from));
    }
  }

  private static void readStrings(
      ByteBuffer vector, @Nullable ByteBuffer validity, int from, int to, Column column) {
    ByteBuffer data = Natives.data(vector, (long) to * STRING_BYTES);
    // Short strings are copied as two whole words.
    column.reserveBytes(textBytes(vector, validity, from, to) + STRING_BYTES);
    byte[] out = column.bytes();
    int[] offsets = column.offsets();
    int next = column.size();
    int end = offsets[next];
    for (int row = from; row < to; row++) {
      int entry = row * STRING_BYTES;
      int length = isValid(validity, row) ? data.getInt(entry) : 0;
      if (length <= LONGEST_INLINE) {
        LONG_IN_BYTES.set(out, end, data.getLong(entry + 4));
        LONG_IN_BYTES.set(out, end + 4, data.getLong(entry + 8));
      } else {
        MemoryUtil.copyFromMemory(data.getLong(entry + 8), out, end, length);
      }
      end += length;
      offsets[++next] = end;
    }
  }

  private void readLists(
      ByteBuffer vector, @Nullable ByteBuffer validity, int from, int to, Column column) {
    ByteBuffer elements = elements(vector);
    int[] offsets = column.offsets();
    int[] next = {column.size()};
    walkLists(
        vector,
        validity,
        from,
        to,
        length -> offsets[next[0] + 1] = offsets[next[0]++] + length,
        (start, end) -> children.get(0).read(elements, start, end, column.child(0)));
  }

  private interface RunConsumer {
    void accept(int start, int end);
  }

  /** Gives each list's length, and the places of their elements, as few runs as they make. */
  private void walkLists(
      ByteBuffer vector,
      @Nullable ByteBuffer validity,
      int from,
      int to,
      IntConsumer lengths,
      RunConsumer runs) {
    ByteBuffer entries =
        facts.id() == TypeId.ARRAY ? null : Natives.data(vector, (long) to * LIST_ENTRY_BYTES);
    int runStart = 0;
    int runEnd = 0;
    for (int row = from; row < to; row++) {
      int length = 0;
      if (isValid(validity, row)) {
        int start =
            entries == null
                ? row * facts.arraySize()
                : (int) entries.getLong(row * LIST_ENTRY_BYTES);
        length =
            entries == null ? facts.arraySize() : (int) entries.getLong(row * LIST_ENTRY_BYTES + 8);
        if (start != runEnd) {
          runs.accept(runStart, runEnd);
          runStart = start;
        }
        runEnd = start + length;
      }
      lengths.accept(length);
    }
    runs.accept(runStart, runEnd);
  }
}
