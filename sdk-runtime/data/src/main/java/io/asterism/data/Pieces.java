package io.asterism.data;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one or more batches, numbered on from 0, to be copied in another order. */
public final class Pieces {
  /** Values this long are picked from where they are; others are first brought close together. */
  private static final int BULKY_BYTES = 128;

  private final List<Batch> batches;

  /** The number of each batch's first row, and last how many rows there are. */
  private final int[] starts;

  private final @Nullable Column[] joined;

  public Pieces(List<Batch> batches) {
    this.batches = batches;
    starts = new int[batches.size() + 1];
    for (int piece = 0; piece < batches.size(); piece++) {
      starts[piece + 1] = Math.addExact(starts[piece], batches.get(piece).size());
    }
    joined = new Column[batches.get(0).columnCount()];
  }

  public int size() {
    return starts[batches.size()];
  }

  /** Returns one column with all the rows. */
  public Column column(int index) {
    Column column = joined[index];
    if (column == null) {
      column = join(index);
      joined[index] = column;
    }
    return column;
  }

  private Column join(int index) {
    if (batches.size() == 1 && batches.get(0).from() == 0) {
      return batches.get(0).column(index);
    }
    Column column = withRoomForAll(index);
    for (Batch batch : batches) {
      column.appendRange(batch.column(index), batch.from(), batch.to());
    }
    return column;
  }

  private Column empty(int index) {
    return new Column(batches.get(0).column(index).type(), 0);
  }

  private Column withRoomForAll(int index) {
    Column column = empty(index);
    reserve(column, batches, index);
    return column;
  }

  /** Growing by doubling would take up to three times the heap that is counted for the rows. */
  private static void reserve(Column target, List<Batch> batches, int index) {
    int rows = 0;
    long bytes = 0;
    for (Batch batch : batches) {
      rows = Math.addExact(rows, batch.size());
      if (target.layout() == Layout.BYTES) {
        int[] offsets = batch.column(index).offsets();
        bytes += offsets[batch.to()] - offsets[batch.from()];
      }
    }
    target.reserve(rows);
    if (target.layout() == Layout.BYTES) {
      target.reserveBytes(bytes + Gather.OVERRUN);
    }
    for (int child = 0; child < target.childCount(); child++) {
      reserve(
          target.child(child), batches.stream().map(each -> inside(each, index)).toList(), child);
    }
  }

  /** Returns the fields or elements of a nested column's rows. */
  private static Batch inside(Batch batch, int index) {
    Column nested = batch.column(index);
    Column[] children = new Column[nested.childCount()];
    Arrays.setAll(children, nested::child);
    return nested.layout() == Layout.LIST
        ? new Batch(children, nested.offsets()[batch.from()], nested.offsets()[batch.to()])
        : new Batch(children, batch.from(), batch.to());
  }

  private long bytes(int index) {
    long bytes = 0;
    for (Batch batch : batches) {
      bytes += batch.column(index).byteSize(batch.from(), batch.to());
    }
    return bytes;
  }

  /** Copies the listed rows. A column that is listed twice is copied once. */
  public Batch gather(int[] rows, List<Integer> columns) {
    Map<Integer, Column> copies = new HashMap<>();
    Column[] gathered = new Column[columns.size()];
    Arrays.setAll(gathered, i -> copies.computeIfAbsent(columns.get(i), at -> copy(at, rows)));
    return new Batch(gathered, 0, rows.length);
  }

  private Column copy(int index, int[] rows) {
    if (isBulky(index)) {
      return pickOneByOne(index, rows);
    }
    boolean all = rows.length == size();
    Column copy = all ? withRoomForAll(index) : empty(index);
    // Nothing will be copied after all the rows, so what is joined for that is not kept.
    copy.appendRows(all && joined[index] == null ? join(index) : column(index), rows, rows.length);
    return copy;
  }

  private boolean isBulky(int index) {
    return batches.size() > 1
        && joined[index] == null
        && batches.get(0).column(index).layout() != Layout.LONG
        && bytes(index) >= (long) BULKY_BYTES * size();
  }

  private Column pickOneByOne(int index, int[] rows) {
    List<Batch> picked = Arrays.stream(rows).mapToObj(this::row).toList();
    Column copy = empty(index);
    reserve(copy, picked, index);
    picked.forEach(row -> copy.appendRange(row.column(index), row.from(), row.to()));
    return copy;
  }

  /** No batch is empty, so no two start alike. */
  private Batch row(int number) {
    int found = Arrays.binarySearch(starts, number);
    int piece = found >= 0 ? found : -found - 2;
    int index = batches.get(piece).from() + number - starts[piece];
    return batches.get(piece).slice(index, index + 1);
  }
}
