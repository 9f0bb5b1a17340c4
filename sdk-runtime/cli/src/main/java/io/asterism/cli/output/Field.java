package io.asterism.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.asterism.data.Column;
import io.asterism.data.Layout;
import io.asterism.data.Times;
import io.asterism.data.ValueText;
import java.time.LocalDate;
import java.time.ZoneId;

/**
 * The text of one value in UTF-8, valid until the next is read. It is what {@link ValueText} gives,
 * but the common types take no allocation.
 */
final class Field {
  private static final int MICROSECOND_SCALE = 6;

  /** Keeps infinite dates and timestamps off the fast path. */
  private static final long FURTHEST_DAY = 1_000_000;

  private static final int REMEMBERED_DAYS = 4096;

  private final ZoneId zone;
  private final byte[] scratch = new byte[64];
  private final long[] days = new long[REMEMBERED_DAYS];
  private final byte[][] dayTexts = new byte[REMEMBERED_DAYS][];
  private byte[] bytes = scratch;
  private int from;
  private int to;

  Field(ZoneId zone) {
    this.zone = zone;
  }

  byte[] bytes() {
    return bytes;
  }

  int from() {
    return from;
  }

  int to() {
    return to;
  }

  int length() {
    return to - from;
  }

  String text() {
    return new String(bytes, from, length(), UTF_8);
  }

  void set(String text) {
    bytes = text.getBytes(UTF_8);
    from = 0;
    to = bytes.length;
  }

  /** Reads a value that is not NULL. */
  void read(Column column, int row) {
    if (column.layout() == Layout.LONG && readLong(column, column.longs()[row])) {
      return;
    }
    switch (column.kind()) {
      case VARCHAR, OTHER -> {
        bytes = column.bytes();
        from = column.offsets()[row];
        to = column.offsets()[row + 1];
      }
      default -> set(requireNonNull(ValueText.of(column, row, zone)));
    }
  }

  /** Fills the scratch array from its end, if the value has a fast path. */
  private boolean readLong(Column column, long value) {
    bytes = scratch;
    from = scratch.length;
    to = scratch.length;
    switch (column.kind()) {
      case TINYINT, SMALLINT, INTEGER, BIGINT -> prependNumber(value, 0);
      case DECIMAL -> prependNumber(value, column.type().getScale());
      case DATE -> {
        return prependDate(value);
      }
      case TIMESTAMP -> {
        if (column.type().getScale() > MICROSECOND_SCALE) {
          return false;
        }
        prependTime(Math.floorMod(value, Times.MICROS_PER_DAY));
        return prependDate(Math.floorDiv(value, Times.MICROS_PER_DAY));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void prependNumber(long unscaled, int scale) {
    // Counting below zero reaches Long.MIN_VALUE too.
    long rest = unscaled < 0 ? unscaled : -unscaled;
    int at = from;
    for (int digits = 0; rest != 0 || digits <= scale; digits++) {
      if (digits == scale && scale > 0) {
        scratch[--at] = '.';
      }
      scratch[--at] = (byte) ('0' - rest % 10);
      rest /= 10;
    }
    if (unscaled < 0) {
      scratch[--at] = '-';
    }
    from = at;
  }

  private void prependTime(long micros) {
    int fraction = (int) (micros % 1_000_000);
    if (fraction != 0) {
      prependDigits('.', fraction, MICROSECOND_SCALE);
      while (scratch[to - 1] == '0') {
        to--;
      }
    }
    int seconds = (int) (micros / 1_000_000);
    prependDigits(':', seconds % 60, 2);
    prependDigits(':', seconds / 60 % 60, 2);
    prependDigits(' ', seconds / 3600, 2);
  }

  private void prependDigits(char lead, int value, int digits) {
    for (int i = 0, rest = value; i < digits; i++, rest /= 10) {
      scratch[--from] = (byte) ('0' + rest % 10);
    }
    scratch[--from] = (byte) lead;
  }

  private boolean prependDate(long day) {
    if (Math.abs(day) > FURTHEST_DAY) {
      return false;
    }
    int slot = Math.floorMod(day, REMEMBERED_DAYS);
    if (dayTexts[slot] == null || days[slot] != day) {
      days[slot] = day;
      dayTexts[slot] = ValueText.ofObject(LocalDate.ofEpochDay(day)).getBytes(UTF_8);
    }
    from -= dayTexts[slot].length;
    System.arraycopy(dayTexts[slot], 0, scratch, from, dayTexts[slot].length);
    return true;
  }
}
