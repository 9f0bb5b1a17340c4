package io.asterism.samples.xlsx;

import io.asterism.api.RowEmitter;
import io.asterism.api.SqlType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;

/**
 * What a cell that is not empty holds.
 *
 * @param content a Boolean, a Long, a Double, a LocalDateTime or a String
 */
record Value(Kind kind, Object content) {
  private static final long MOST_EXACT_IN_A_DOUBLE = 1L << 53;

  /** Up to 15 digits survive in a double. A leading zero or plus sign would not. */
  private static final Pattern PLAIN_NUMBER =
      Pattern.compile("-?(?=[\\d.]{1,15}$)(0|[1-9]\\d*)(\\.\\d+)?");

  static Value ofNumber(BigDecimal number) {
    double rounded = number.doubleValue();
    if (number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE) {
      long whole = number.longValue();
      boolean exact =
          Math.abs(rounded) < (double) MOST_EXACT_IN_A_DOUBLE || isSpellingOf(number, rounded);
      return new Value(exact ? Kind.WHOLE : Kind.LARGE, whole);
    } else if (rounded == Math.rint(rounded)
        && Math.abs(rounded) <= (double) MOST_EXACT_IN_A_DOUBLE) {
      return new Value(Kind.WHOLE, (long) rounded);
    }
    return new Value(Kind.DOUBLE, rounded);
  }

  /** Programs write a double with as few digits as will do, or with 17. */
  private static boolean isSpellingOf(BigDecimal number, double value) {
    return BigDecimal.valueOf(value).compareTo(number) == 0
        || new BigDecimal(value).round(new MathContext(17)).compareTo(number) == 0;
  }

  static Value ofText(String text) {
    if (!PLAIN_NUMBER.matcher(text).matches()) {
      return new Value(Kind.TEXT, text);
    }
    return new Value(text.contains(".") ? Kind.DOUBLE_AS_TEXT : Kind.WHOLE_AS_TEXT, text);
  }

  boolean isText() {
    return Kind.TEXTS.contains(kind);
  }

  String text() {
    if (content instanceof LocalDateTime time) {
      return kind == Kind.DATE
          ? time.toLocalDate().toString()
          : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    } else if (content instanceof Double number && Double.isFinite(number)) {
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return content.toString();
  }

  /** Takes a {@linkplain Kind#commonType type} that holds this kind, or else text. */
  void addTo(RowEmitter out, SqlType type) {
    switch (type.getKind()) {
      case BOOLEAN -> out.addBoolean((Boolean) content);
      case BIGINT -> out.addLong(content instanceof Long whole ? whole : Long.parseLong(text()));
      case DOUBLE ->
          out.addDouble(
              content instanceof Number number ? number.doubleValue() : Double.parseDouble(text()));
      case DATE -> out.addDate(((LocalDateTime) content).toLocalDate());
      case TIMESTAMP -> out.addTimestamp((LocalDateTime) content);
      default -> out.addString(text());
    }
  }
}
