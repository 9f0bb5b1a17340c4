package io.asterism.core.files;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import de.siegmar.fastcsv.reader.CsvParseException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The start of a CSV file as one delimiter would divide it.
 *
 * @param records those that are not empty, up to any whose quotes make no sense
 * @param misquoted whether there was such a record
 */
record CsvSplit(char delimiter, List<CsvRecord> records, boolean misquoted) {
  static CsvSplit of(CsvHead head, char delimiter) {
    List<CsvRecord> records = new ArrayList<>();
    try {
      for (CsvRecord record : CsvRecord.reader(new StringReader(head.text()), delimiter, true)) {
        if (record.filled() > 0) {
          records.add(record);
        }
      }
    } catch (CsvParseException e) {
      return new CsvSplit(delimiter, records, true);
    }
    boolean cut = !head.isWholeFile() && records.size() > 1;
    return new CsvSplit(delimiter, cut ? records.subList(0, records.size() - 1) : records, false);
  }

  /** Returns the same without its first records. */
  CsvSplit from(int record) {
    return new CsvSplit(delimiter, records.subList(record, records.size()), misquoted);
  }

  /** Returns the number of cells in the first record. */
  int width() {
    return records.isEmpty() ? 0 : records.get(0).width();
  }

  /** Counts the records that are as wide as the first. */
  int matching() {
    return (int) records.stream().filter(record -> record.width() == width()).count();
  }

  /** Returns the most common number of cells in the records that the delimiter divides. */
  int usualWidth() {
    return records.stream()
        .filter(record -> record.width() > 1)
        .collect(groupingBy(CsvRecord::width, counting()))
        .entrySet()
        .stream()
        .max(
            Map.Entry.<Integer, Long>comparingByValue().thenComparing(comparing(Map.Entry::getKey)))
        .map(Map.Entry::getKey)
        .orElse(0);
  }

  boolean isWellFormed() {
    return !misquoted && matching() == records.size();
  }

  /** A quote inside a cell that is not quoted is often the opening quote of another delimiter. */
  boolean hasStrayQuotes() {
    return records.stream()
        .anyMatch(
            record ->
                IntStream.range(0, record.width())
                    .anyMatch(i -> !record.quoted().get(i) && record.trimmed(i).contains("\"")));
  }

  /** Says whether the delimiter is a comma that stands between digits in all the later records. */
  boolean dividesNumbers() {
    return delimiter == ','
        && records.size() > 1
        && records.stream()
            .skip(1)
            .allMatch(
                record ->
                    IntStream.range(1, record.width())
                        .allMatch(
                            i ->
                                record.trimmed(i - 1).matches("(?s).*\\d")
                                    && record.trimmed(i).matches("(?s)\\d.*")));
  }

  /** Says whether one column, from some record on, holds numbers, dates or other typed values. */
  boolean isTyped(int column, int fromRecord, int toRecord, FileOptions options) {
    ColumnSample sample = new ColumnSample(options);
    records.subList(fromRecord, toRecord).stream()
        .filter(record -> column < record.width())
        .forEach(record -> sample.add(record.cells().get(column)));
    return !sample.format(delimiter).equals(ValueFormat.TEXT);
  }
}
