package io.asterism.data;

import io.asterism.api.Interval;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;

/** The engine's spelling of dates, times and intervals. */
final class TimeText {
  private TimeText() {}

  static String date(LocalDate date) {
    if (date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)) {
      return date.equals(LocalDate.MAX) ? "infinity" : "-infinity";
    }
    return appendDate(new StringBuilder(), date).toString();
  }

  static String time(LocalTime time) {
    return time.equals(LocalTime.MAX)
        ? "24:00:00"
        : appendTime(new StringBuilder(), time).toString();
  }

  static String timestamp(LocalDateTime timestamp) {
    if (timestamp.equals(LocalDateTime.MAX) || timestamp.equals(LocalDateTime.MIN)) {
      return date(timestamp.toLocalDate());
    }
    StringBuilder text = appendDate(new StringBuilder(32), timestamp.toLocalDate()).append(' ');
    return appendTime(text, timestamp.toLocalTime()).toString();
  }

  static String instant(Instant instant, ZoneId zone) {
    if (instant.equals(Instant.MAX) || instant.equals(Instant.MIN)) {
      return instant.equals(Instant.MAX) ? "infinity" : "-infinity";
    }
    ZonedDateTime zoned = instant.atZone(zone);
    String offset = zoned.getOffset().getId().replace("Z", "+00");
    String shortOffset = offset.endsWith(":00") ? offset.substring(0, 3) : offset;
    return timestamp(zoned.toLocalDateTime()) + shortOffset;
  }

  static String interval(Interval interval) {
    StringBuilder text = new StringBuilder();
    appendUnit(text, interval.months() / 12, "year");
    appendUnit(text, interval.months() % 12, "month");
    appendUnit(text, interval.days(), "day");
    long micros = interval.micros();
    if (micros != 0 || text.isEmpty()) {
      text.append(text.isEmpty() ? "" : " ").append(micros < 0 ? "-" : "");
      long seconds = Math.abs(micros / 1_000_000);
      appendClock(text, seconds, Math.abs(micros % 1_000_000) * 1000);
    }
    return text.toString();
  }

  private static void appendUnit(StringBuilder text, int count, String unit) {
    if (count != 0) {
      text.append(text.isEmpty() ? "" : " ").append(count).append(' ').append(unit);
      text.append(count == 1 || count == -1 ? "" : "s");
    }
  }

  private static StringBuilder appendDate(StringBuilder text, LocalDate date) {
    int year = date.getYear();
    pad(text, year > 0 ? year : 1 - year, 1000).append('-');
    pad(text, date.getMonthValue(), 10).append('-');
    return pad(text, date.getDayOfMonth(), 10).append(year > 0 ? "" : " (BC)");
  }

  private static StringBuilder appendTime(StringBuilder text, LocalTime time) {
    appendClock(text, time.toSecondOfDay(), time.get(ChronoField.NANO_OF_SECOND));
    return text;
  }

  private static void appendClock(StringBuilder text, long seconds, long nanos) {
    pad(text, seconds / 3600, 10).append(':');
    pad(text, seconds / 60 % 60, 10).append(':');
    pad(text, seconds % 60, 10);
    if (nanos != 0) {
      pad(text.append('.'), nanos, 100_000_000);
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
  }

  /** Appends a number, with zeros in front until it is as long as {@code least}. */
  private static StringBuilder pad(StringBuilder text, long value, long least) {
    for (long place = least; place > Math.max(value, 1); place /= 10) {
      text.append('0');
    }
    return text.append(value);
  }
}
