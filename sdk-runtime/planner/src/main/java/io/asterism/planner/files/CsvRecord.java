package io.asterism.planner.files;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.Reader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One record of CSV, as it is written.
 *
 * @param line where it starts, counted from 1. Quoted line breaks can take it over more lines
 * @param cells null for one that is empty and not quoted
 */
record CsvRecord(long line, List<@Nullable String> cells, BitSet quoted) {
  /** Returns a reader of the records in a text, which leaves out lines with nothing on them. */
  static CsvReader<CsvRecord> reader(
      Reader text, char delimiter, CsvQuoting quoting, boolean mayEndInQuotes) {
    return CsvReader.builder()
        .fieldSeparator(delimiter)
        // The library needs some quote character, so it gets one that no text has.
        .quoteCharacter(quoting == CsvQuoting.NONE ? '\uFFFE' : '"')
        .trimWhitespacesAroundQuotes(true)
        .allowUnclosedQuote(mayEndInQuotes)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .maxBufferSize(CsvRecords.LONGEST_ROW)
        .build(
            new Builder(),
            quoting == CsvQuoting.BACKSLASH ? new CsvQuoting.Unescaping(text) : text);
  }

  int width() {
    return cells.size();
  }

  String trimmed(int cell) {
    return CsvRecords.trimmed(cells.get(cell));
  }

  /** Counts the cells that hold more than spaces. */
  int filled() {
    int count = 0;
    for (int cell = 0; cell < width(); cell++) {
      count += trimmed(cell).isEmpty() ? 0 : 1;
    }
    return count;
  }

  private static final class Builder extends AbstractBaseCsvCallbackHandler<CsvRecord> {
    private List<@Nullable String> cells = new ArrayList<>();
    private BitSet quoted = new BitSet();

    @Override
    protected void handleBegin(long line) {
      cells = new ArrayList<>(cells.size());
      quoted = new BitSet();
    }

    @Override
    protected void handleField(int cell, char[] buffer, int from, int length, boolean inQuotes) {
      cells.add(length == 0 && !inQuotes ? null : new String(buffer, from, length));
      quoted.set(cell, inQuotes);
    }

    @Override
    protected CsvRecord buildRecord() {
      return new CsvRecord(getStartingLineNumber(), cells, quoted);
    }
  }
}
