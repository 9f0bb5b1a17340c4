package io.asterism.api;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Reads the columns of one row, by index from 0. A view shows whichever row its cursor is on; to
 * keep a row, {@link #copy} it.
 *
 * <p>A getter converts a value only if nothing is lost: {@code getLongAt} reads any integer column,
 * and {@code getIntAt} reads a {@code bigint} that fits. Otherwise the query fails, naming the
 * column and the value. So does a NULL, in every getter but {@link #getObjectAt}: check {@link
 * #isNullAt} first.
 *
 * <p>The getters that return a primitive, and {@link #getUtf8At}, allocate nothing.
 */
public interface RowView {
  int getColumnCount();

  boolean isNullAt(int column);

  boolean getBooleanAt(int column);

  short getShortAt(int column);

  int getIntAt(int column);

  long getLongAt(int column);

  float getFloatAt(int column);

  /** Reads any number. An integer or a decimal must have no more digits than a double holds. */
  double getDoubleAt(int column);

  /** Reads a decimal or an integer. */
  BigDecimal getBigDecimalAt(int column);

  String getStringAt(int column);

  /** Reads text without decoding it. The slice is valid until the cursor advances. */
  ByteSlice getUtf8At(int column);

  /** Returns a copy of a {@code bytea} value. */
  byte[] getBytesAt(int column);

  /** Reads a date. The infinite dates are {@link LocalDate#MIN} and {@link LocalDate#MAX}. */
  LocalDate getDateAt(int column);

  /** Reads a time of day. 24:00 is {@link LocalTime#MAX}. */
  LocalTime getTimeAt(int column);

  /** Reads a timestamp without a time zone, or a date as its midnight. */
  LocalDateTime getTimestampAt(int column);

  /** Reads a timestamp with a time zone. */
  Instant getInstantAt(int column);

  /**
   * Reads a date or either kind of timestamp as microseconds since 1970, counting those without a
   * zone as UTC. A {@code time} gives microseconds since midnight.
   */
  long getEpochMicrosAt(int column);

  /** As {@link #getEpochMicrosAt}, for timestamps whose {@link SqlType#getScale} is 9. */
  long getEpochNanosAt(int column);

  Interval getIntervalAt(int column);

  UUID getUuidAt(int column);

  /** Reads an array. Its elements have the classes that {@link #getObjectAt} gives. */
  List<@Nullable Object> getArrayAt(int column);

  /** Reads any value as its type's {@link SqlType.Kind#getJavaClass}, or null for NULL. */
  @Nullable Object getObjectAt(int column);

  /**
   * Reads a value as any class that {@link SqlType#of(Class)} accepts. An array of primitives is
   * read without boxing, and a struct is read as a record by the names of its fields.
   *
   * <pre>{@code
   * float[] embedding = rows.getAt(0, float[].class);
   * Point home = rows.getAt(1, Point.class);
   * }</pre>
   */
  <T> T getAt(int column, Class<T> type);

  /** Reads a map, in the order of its entries. The classes are those that {@link #getAt} takes. */
  <K, V> Map<K, @Nullable V> getMapAt(int column, Class<K> keyType, Class<V> valueType);

  /**
   * Reads the row as a record. Each component takes the column of its name, ignoring case and
   * underscores, and other columns are left out. NULL is null, or an error for a primitive.
   *
   * <pre>{@code
   * record Click(String visitor, long pageId) {}
   *
   * Click click = rows.getRecord(Click.class);  // the columns visitor and page_id
   * }</pre>
   */
  <R extends Record> R getRecord(Class<R> type);

  /** Returns a copy of this row that stays valid. */
  RowHolder copy();
}
