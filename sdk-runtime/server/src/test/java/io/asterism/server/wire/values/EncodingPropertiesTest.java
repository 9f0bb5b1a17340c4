package io.asterism.server.wire.values;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.api.SqlType;
import io.asterism.data.Column;
import io.asterism.data.Values;
import io.asterism.planner.sql.TypedValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.WithNull;

/** What is sent reads back the same: through the JDK's parsers, or as a parameter. */
@PropertyDefaults(tries = 2000)
class EncodingPropertiesTest {
  private static final ZoneId ZONE = ZoneId.of("America/St_Johns");

  private static byte[] encode(SqlType type, Object value, boolean binary) {
    Column column = new Column(type, 1);
    Values.append(column, value);
    Output out = new Output(16);
    Encoder.of(type, binary, ZONE).write(column, 0, out);
    return Arrays.copyOf(out.array(), out.size());
  }

  private static Object echo(SqlType type, Object value, boolean binary) {
    return Decoder.decode(PgType.oidOf(type), encode(type, value, binary), binary);
  }

  @Property(seed = "6")
  void aDoublesTextIsExact(@ForAll long bits, @ForAll @IntRange(max = 18) int digits) {
    for (double value : List.of(Double.longBitsToDouble(bits), bits / Math.pow(10, digits))) {
      String text = new String(encode(SqlType.doublePrecision(), value, false), UTF_8);
      assertThat(Double.valueOf(text)).isEqualTo(Double.valueOf(value));
    }
  }

  @Property(seed = "6")
  void aDecimalKeepsItsDigits(
      @ForAll long high,
      @ForAll long low,
      @ForAll @IntRange(max = 38) int scale,
      @ForAll boolean binary) {
    BigDecimal value =
        new BigDecimal(BigInteger.valueOf(high).multiply(BigInteger.valueOf(low)), scale);
    assertThat(echo(SqlType.decimal(38, scale), value, binary)).isEqualTo(value);
  }

  @Property(seed = "6")
  void anInstantIsTheSameInAnyEra(
      @ForAll @LongRange(min = -9_000_000_000_000_000L, max = 9_000_000_000_000_000L) long ticks,
      @ForAll @IntRange(min = 1, max = 1000) int micros,
      @ForAll boolean binary) {
    Instant value = Instant.EPOCH.plus(ticks * micros, ChronoUnit.MICROS);
    assertThat(echo(SqlType.timestamptz(), value, binary)).isEqualTo(value);
  }

  @Property(seed = "6", tries = 300)
  void textInAnArrayStaysText(
      @ForAll @Size(min = 1, max = 4) List<@WithNull String> elements, @ForAll boolean binary) {
    Object back = echo(SqlType.array(SqlType.varchar()), elements, binary);
    assertThat(back instanceof TypedValue typed ? typed.value() : back).isEqualTo(elements);
  }
}
