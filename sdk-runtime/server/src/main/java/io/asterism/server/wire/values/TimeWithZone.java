package io.asterism.server.wire.values;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.asterism.data.Column;
import io.asterism.data.Times;
import io.asterism.data.ValueText;
import io.asterism.planner.sql.TypedValue;
import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.ZoneOffset;

/**
 * The binary format of {@code timetz}: microseconds, then the offset in seconds west of Greenwich.
 * The runtime holds such a value as the engine's text, which is also PostgreSQL's.
 */
final class TimeWithZone {
  private static final String END_OF_DAY = "24:00:00";

  private TimeWithZone() {}

  static void write(Column column, int row, Output out) {
    int from = column.offsets()[row];
    String text = new String(column.bytes(), from, column.offsets()[row + 1] - from, US_ASCII);
    int sign = Math.max(text.indexOf('+'), text.indexOf('-'));
    String clock = text.substring(0, sign);
    out.int64(
        clock.equals(END_OF_DAY)
            ? Times.MICROS_PER_DAY
            : LocalTime.parse(clock).toNanoOfDay() / 1000);
    out.int32(-ZoneOffset.of(text.substring(sign)).getTotalSeconds());
  }

  static TypedValue read(ByteBuffer in) {
    long micros = in.getLong();
    String clock =
        micros == Times.MICROS_PER_DAY
            ? END_OF_DAY
            : ValueText.ofObject(LocalTime.ofNanoOfDay(Math.multiplyExact(micros, 1000)));
    String offset = ZoneOffset.ofTotalSeconds(-in.getInt()).getId().replace("Z", "+00");
    return new TypedValue(clock + offset, PgType.TIMETZ.sqlType());
  }
}
