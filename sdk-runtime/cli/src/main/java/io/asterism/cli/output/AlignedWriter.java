package io.asterism.cli.output;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType.Kind;
import io.asterism.data.Batch;
import io.asterism.data.Column;
import io.asterism.data.Numbers;
import io.asterism.planner.engine.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a table as psql does, a page at a time. The first page sets the widths; a later one can
 * only widen them, so no value is ever cut.
 */
final class AlignedWriter implements RowWriter {
  private static final int PAGE_ROWS = 1000;
  private static final int PAGE_BYTES = 1 << 20;

  /** A longer value sticks out, so that it does not pad every other row to its length. */
  private static final int WIDEST_COLUMN = 1000;

  private final Buffer out;
  private final Field field;
  private final Cell[] header;
  private final boolean[] numeric;
  private final int[] widths;
  private final List<Cell[]> page = new ArrayList<>();
  private long pageBytes;
  private boolean headerDue;

  AlignedWriter(Result result, Format format, Buffer out) {
    this.out = out;
    field = new Field(result.zone());
    headerDue = !format.rowsOnly();
    header = new Cell[result.columns().size()];
    numeric = new boolean[header.length];
    widths = new int[header.length];
    for (int i = 0; i < header.length; i++) {
      ColumnDefinition column = result.columns().get(i);
      Kind kind = column.type().getKind();
      numeric[i] = Numbers.isInteger(kind) || Numbers.isFloating(kind) || kind == Kind.DECIMAL;
      header[i] = measured(i, Cell.of(column.name()));
    }
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int row = batch.from(); row < batch.to(); row++) {
      Cell[] cells = new Cell[widths.length];
      for (int i = 0; i < cells.length; i++) {
        Column column = batch.column(i);
        if (column.isNull(row)) {
          cells[i] = Cell.EMPTY;
        } else {
          field.read(column, row);
          pageBytes += field.length();
          cells[i] = measured(i, Cell.of(field));
        }
      }
      page.add(cells);
      if (page.size() == PAGE_ROWS || pageBytes >= PAGE_BYTES) {
        writePage();
      }
    }
  }

  @Override
  public void finish() throws IOException {
    writePage();
  }

  private Cell measured(int column, Cell cell) {
    widths[column] = Math.max(widths[column], Math.min(WIDEST_COLUMN, cell.widestLine()));
    return cell;
  }

  private void writePage() throws IOException {
    if (headerDue) {
      headerDue = false;
      writeRow(header, true);
      for (int i = 0; i < widths.length; i++) {
        out.repeat('-', widths[i] + 2);
        out.write(i == widths.length - 1 ? '\n' : '+');
      }
    }
    for (Cell[] cells : page) {
      writeRow(cells, false);
    }
    page.clear();
    pageBytes = 0;
  }

  /** Uses the cells up, line by line. A plus marks a value that goes on below. */
  private void writeRow(Cell[] cells, boolean isHeader) throws IOException {
    for (boolean more = true; more; ) {
      more = false;
      for (int i = 0; i < cells.length; i++) {
        Cell cell = cells[i];
        Cell next = cell.next();
        boolean last = i == cells.length - 1;
        int spare = Math.max(0, widths[i] - cell.width());
        int before = isHeader ? spare / 2 : numeric[i] ? spare : 0;
        out.repeat(' ', 1 + before);
        out.write(cell.utf8());
        if (!last || isHeader || next != null) {
          out.repeat(' ', spare - before);
          out.write(next == null ? ' ' : '+');
        }
        out.write(last ? '\n' : '|');
        cells[i] = next == null ? Cell.EMPTY : next;
        more |= next != null;
      }
    }
  }
}
