package io.asterism.api;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Builds output rows: add a value for each output column from left to right, then {@link #emitRow}.
 * Leave out {@linkplain OutputInfo.Builder#passThrough passed-through} columns; they fill
 * themselves.
 *
 * <p>A value is converted only if nothing is lost: {@code addLong} fills an {@code integer} column
 * if the value fits, and 1.25 does not go into a {@code decimal(4,1)}. Otherwise the query fails,
 * naming the column and the value. A null reference adds NULL.
 *
 * <p>Emitting waits while the reader of the query is behind. When the query ends early, through
 * {@code LIMIT} or a cancel, it throws an {@link Error} to unwind the function: let that pass.
 */
public interface RowEmitter {
  void addNull();

  void addBoolean(boolean value);

  void addInt(int value);

  void addLong(long value);

  void addFloat(float value);

  void addDouble(double value);

  void addBigDecimal(@Nullable BigDecimal value);

  void addString(@Nullable String value);

  /** Adds text that is already encoded. The bytes are copied, and must be valid UTF-8. */
  void addUtf8(byte[] bytes, int offset, int length);

  /** Adds the bytes of {@code text} from index {@code from} up to, not including, {@code to}. */
  default void addUtf8(ByteSlice text, int from, int to) {
    Objects.checkFromToIndex(from, to, text.length());
    addUtf8(text.array(), text.offset() + from, to - from);
  }

  void addBytes(byte @Nullable [] value);

  void addDate(@Nullable LocalDate value);

  void addTime(@Nullable LocalTime value);

  void addTimestamp(@Nullable LocalDateTime value);

  void addInstant(@Nullable Instant value);

  /**
   * Adds a timestamp of either kind, or a time: the reverse of {@link RowView#getEpochMicrosAt}.
   */
  void addEpochMicros(long micros);

  void addInterval(@Nullable Interval value);

  void addUuid(@Nullable UUID value);

  /** Adds an array whose elements are what {@link #addObject} takes. */
  void addArray(@Nullable List<? extends @Nullable Object> elements);

  /**
   * Adds one value of any class that {@link SqlType#of(Class)} accepts. A struct takes a record or
   * a map from field name to value, a {@code MAP} takes a map, and an array takes a list or a Java
   * array. An array of primitives, such as {@code float[]}, is copied without boxing.
   */
  void addObject(@Nullable Object value);

  /**
   * Adds a record's components to as many columns, each to the one of its name. Declare them with
   * {@link OutputInfo.Builder#addAll(Class)}.
   */
  void addRecord(Record record);

  /** Adds a record's components as {@link #addRecord} does, and ends the row. */
  default void emit(Record record) {
    addRecord(record);
    emitRow();
  }

  /** Adds one column of a row, NULL or not and of any type, without decoding it. */
  void addFromRow(RowView row, int column);

  /** Adds every column of a row, such as a partition's key. */
  default void addFromRow(RowView row) {
    for (int column = 0; column < row.getColumnCount(); column++) {
      addFromRow(row, column);
    }
  }

  /** Ends the row. Passed-through columns come from the row that their input's cursor is on. */
  void emitRow();

  /** Ends the row, taking the passed-through columns from an earlier row of their input. */
  void emitRow(RowHolder source);

  /** Discards the values added since the last row was emitted. */
  void clearRow();

  /**
   * Passes on the rows emitted so far if the reader is waiting for them, and unwinds the function
   * if the query has ended. Emitting and advancing a cursor do the same, so only a function that
   * waits or computes for long between rows calls this. It costs next to nothing.
   */
  void checkIn();
}
