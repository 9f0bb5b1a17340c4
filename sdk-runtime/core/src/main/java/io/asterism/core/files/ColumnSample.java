package io.asterism.core.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows the values of one column of CSV, and keeps the formats that all of them fit. */
final class ColumnSample {
  private static final List<ValueFormat> STANDARD_FORMATS =
      List.of(
          ValueFormat.BOOLEAN,
          ValueFormat.TIME,
          ValueFormat.INSTANT,
          ValueFormat.DATE,
          ValueFormat.TIMESTAMP,
          ValueFormat.NANOSECOND_TIMESTAMP);

  /** Most columns are not dates, and need not be tried in each of the many local formats. */
  private static final Pattern THREE_PARTS =
      Pattern.compile("\\w{1,9}[/. -]\\w{1,9}(, |[/. -])\\d.*");

  private final FileOptions options;
  private final NumberSample numbers = new NumberSample();
  private final List<ValueFormat> candidates = new ArrayList<>();

  /** For two formats of dates, a value that they read as different days. */
  private final Map<List<ValueFormat>, String> disputed = new HashMap<>();

  private boolean hasValues;
  private boolean hasDecimalCommasOnly;

  ColumnSample(FileOptions options) {
    this.options = options;
    hasDecimalCommasOnly = options.decimalSeparator().equals(Optional.of(','));
  }

  void add(@Nullable String cell) {
    String text = CsvRecords.trimmed(cell);
    if (text.isEmpty()) {
      return;
    } else if (!hasValues) {
      hasValues = true;
      formatsFor(text).filter(each -> each.parse(text) != null).forEach(candidates::add);
    }
    numbers.add(text);
    hasDecimalCommasOnly =
        hasDecimalCommasOnly && ValueFormat.DECIMAL_COMMA_AND_THOUSANDS.parse(text) != null;
    if (hasLocalDates()) {
      compareDates(text);
    } else {
      // Standard formats that fit one value differ only in width, so the first one decides.
      while (!candidates.isEmpty() && candidates.get(0).parse(text) == null) {
        candidates.remove(0);
      }
    }
  }

  private Stream<ValueFormat> formatsFor(String first) {
    if (ValueFormat.NANOSECOND_TIMESTAMP.parse(first) != null
        || ValueFormat.INSTANT.parse(first) != null
        || !THREE_PARTS.matcher(first).matches()) {
      return STANDARD_FORMATS.stream();
    }
    return LocalDates.FORMATS.stream()
        .filter(each -> options.dateOrder().map(it -> LocalDates.agrees(each, it)).orElse(true));
  }

  private boolean hasLocalDates() {
    return !candidates.isEmpty() && !candidates.get(0).strptimeFormats().isEmpty();
  }

  private void compareDates(String text) {
    List<Object> readings = new ArrayList<>();
    for (ValueFormat format : List.copyOf(candidates)) {
      Object reading = format.parse(text);
      if (reading == null) {
        candidates.remove(format);
        continue;
      }
      for (int i = 0; i < readings.size(); i++) {
        if (candidates.get(i).type().equals(format.type()) && !readings.get(i).equals(reading)) {
          disputed.putIfAbsent(List.of(candidates.get(i), format), text);
        }
      }
      readings.add(reading);
    }
  }

  /** Says how a value can be read as two different days, if no other value has settled it. */
  Optional<String> ambiguity() {
    for (ValueFormat other : candidates) {
      String example = disputed.get(List.of(candidates.get(0), other));
      if (example != null) {
        String order = LocalDates.orderOf(candidates.get(0));
        return Optional.of(
            "'%s' could be %s or %s. Say which: %s"
                .formatted(
                    example,
                    order,
                    LocalDates.orderOf(other),
                    FileErrors.withOption("DATE_ORDER '" + order + "'")));
      }
    }
    return Optional.empty();
  }

  /** Says whether the values are numbers whose points may as well mark thousands as decimals. */
  boolean hasDoubtfulPoints() {
    return hasPoints() && numbers.mayHaveThousands();
  }

  boolean hasPoints() {
    return numbers.isNumeric() && numbers.hasPoint();
  }

  /** Returns the format of the values, in a file with this delimiter. */
  ValueFormat format(char delimiter) {
    if (!hasValues) {
      return ValueFormat.TEXT;
    } else if (!candidates.isEmpty()) {
      return candidates.get(0);
    }
    boolean plain = numbers.isNumeric() && !numbers.hasPoint() && !numbers.hasComma();
    if (!plain && options.decimalSeparator().equals(Optional.of(','))) {
      return hasDecimalCommasOnly ? ValueFormat.DECIMAL_COMMA_AND_THOUSANDS : ValueFormat.TEXT;
    } else if (!numbers.isNumeric()) {
      return ValueFormat.TEXT;
    } else if (!numbers.hasComma()) {
      return numbers.format();
    }
    // In 1,234 the comma may mark thousands. Semicolons between the cells show that it does not.
    boolean marksDecimals =
        options.decimalSeparator().isEmpty()
            && (delimiter == ';' || (delimiter != ',' && !numbers.mayHaveThousands()));
    return marksDecimals ? ValueFormat.DECIMAL_COMMA : ValueFormat.TEXT;
  }
}
