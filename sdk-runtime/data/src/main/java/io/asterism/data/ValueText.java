package io.asterism.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.asterism.api.Interval;
import io.asterism.api.SqlType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes values as text, the way that the engine casts them to VARCHAR. */
public final class ValueText {
  private static final Pattern NEEDS_QUOTES =
      Pattern.compile("^$|^\\s|\\s$|[\"'\\\\(),:=\\[\\]{}]|^(?i:null)$");
  private static final int LONGEST_IN_MESSAGE = 80;

  private ValueText() {}

  /** Returns the text of a value, or null for NULL. Instants are shown in the given zone. */
  public static @Nullable String of(Column column, int row, ZoneId zone) {
    if (column.isNull(row)) {
      return null;
    } else if (Values.isUnion(column.type())) {
      return element(column.child(1 + (int) column.child(0).longs()[row]), row, zone, false);
    }
    return switch (column.layout()) {
      case LIST -> list(column, row, zone);
      case STRUCT -> struct(column, row, zone);
      default -> ofObject(requireNonNull(Values.get(column, row)), zone);
    };
  }

  /** Returns a value for a message: text in quotes, and cut short if it is long. */
  public static String brief(Column column, int row) {
    String text = of(column, row, ZoneOffset.UTC);
    return text == null ? "NULL" : brief(text, column.kind() == SqlType.Kind.VARCHAR);
  }

  /** Returns a key for a message: its one value, or all of them in parentheses. */
  public static String briefKey(List<Column> columns, int row) {
    String values = columns.stream().map(column -> brief(column, row)).collect(joining(", "));
    return columns.size() == 1 ? values : "(" + values + ")";
  }

  public static String brief(Object value) {
    if (value.getClass().isArray() && !(value instanceof byte[])) {
      String nested = Arrays.deepToString(new Object[] {value});
      return brief(nested.substring(1, nested.length() - 1), false);
    }
    boolean plain = value instanceof BigDecimal || value instanceof List || value instanceof Map;
    return brief(plain ? value.toString() : ofObject(value), value instanceof String);
  }

  private static String brief(String text, boolean quoted) {
    String cut =
        text.length() > LONGEST_IN_MESSAGE ? text.substring(0, LONGEST_IN_MESSAGE) + "..." : text;
    return quoted ? "'" + cut + "'" : cut;
  }

  /** Returns the text of a single value. Instants are shown in UTC. */
  public static String ofObject(Object value) {
    return ofObject(value, ZoneOffset.UTC);
  }

  private static String ofObject(Object value, ZoneId zone) {
    if (value instanceof Double || value instanceof Float) {
      return floating(value.toString());
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return bytes(bytes);
    } else if (value instanceof Interval interval) {
      return TimeText.interval(interval);
    } else if (value instanceof LocalDate date) {
      return TimeText.date(date);
    } else if (value instanceof LocalTime time) {
      return TimeText.time(time);
    } else if (value instanceof LocalDateTime timestamp) {
      return TimeText.timestamp(timestamp);
    } else if (value instanceof Instant instant) {
      return TimeText.instant(instant, zone);
    }
    return value.toString();
  }

  /**
   * Java switches to an exponent at 1.0E7 and below 0.001; the engine at 1e+16 and below 0.0001.
   */
  private static String floating(String java) {
    int mark = java.indexOf('E');
    if (mark < 0) {
      return java.endsWith("y")
          ? java.replace("Infinity", "inf")
          : java.equals("NaN") ? "nan" : java;
    }
    int exponent = Integer.parseInt(java, mark + 1, java.length(), 10);
    if (exponent >= -4 && exponent < 16) {
      String plain = new BigDecimal(java).stripTrailingZeros().toPlainString();
      return plain.indexOf('.') < 0 ? plain + ".0" : plain;
    }
    String digits = java.substring(0, java.startsWith(".0", mark - 2) ? mark - 2 : mark);
    int size = Math.abs(exponent);
    return digits + (exponent < 0 ? "e-" : "e+") + (size < 10 ? "0" : "") + size;
  }

  private static String bytes(byte[] bytes) {
    StringBuilder text = new StringBuilder();
    for (byte b : bytes) {
      if (b >= ' ' && b <= '~' && b != '\\' && b != '\'' && b != '"') {
        text.append((char) b);
      } else {
        text.append("\\x").append(HexFormat.of().withUpperCase().toHexDigits(b));
      }
    }
    return text.toString();
  }

  private static String list(Column column, int row, ZoneId zone) {
    boolean map = Values.isMap(column.type());
    StringJoiner text = map ? new StringJoiner(", ", "{", "}") : new StringJoiner(", ", "[", "]");
    Column child = column.child(0);
    for (int i = column.offsets()[row]; i < column.offsets()[row + 1]; i++) {
      text.add(
          map
              ? element(child.child(0), i, zone, true)
                  + "="
                  + element(child.child(1), i, zone, true)
              : element(child, i, zone, true));
    }
    return text.toString();
  }

  private static String struct(Column column, int row, ZoneId zone) {
    boolean tuple = column.type().getName().startsWith("TUPLE(");
    String end = column.childCount() == 1 ? ",)" : ")";
    StringJoiner text = tuple ? new StringJoiner(", ", "(", end) : new StringJoiner(", ", "{", "}");
    for (int i = 0; i < column.childCount(); i++) {
      String label = tuple ? "" : quoted(column.type().getFields().get(i).name()) + ": ";
      text.add(label + element(column.child(i), row, zone, true));
    }
    return text.toString();
  }

  private static String element(Column column, int row, ZoneId zone, boolean quote) {
    String text = of(column, row, zone);
    if (text == null) {
      return "NULL";
    }
    return quote && column.childCount() == 0 && NEEDS_QUOTES.matcher(text).find()
        ? quoted(text)
        : text;
  }

  private static String quoted(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
  }
}
