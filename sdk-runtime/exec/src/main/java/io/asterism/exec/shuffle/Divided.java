package io.asterism.exec.shuffle;

import io.asterism.data.Batch;
import io.asterism.data.Column;
import io.asterism.data.Pieces;
import io.asterism.exec.rows.KeyHashes;
import java.util.List;
import java.util.stream.IntStream;

/** A copy of some rows, arranged in parts by the hash of their key. Each part keeps its order. */
public final class Divided {
  private static final int ROWS_HASHED_AT_ONCE = 1024;

  private final Batch rows;
  private final int[] ends;

  /** Divides rows by their grouping columns. A key's part depends on nothing but their number. */
  public Divided(List<Batch> batches, List<Integer> grouping, int parts) {
    int[] partOf = partsOf(batches, grouping, parts);
    ends = new int[parts + 1];
    for (int part : partOf) {
      ends[part + 1]++;
    }
    for (int part = 1; part < parts; part++) {
      ends[part] += ends[part - 1];
    }
    int[] order = new int[partOf.length];
    for (int i = 0; i < partOf.length; i++) {
      order[ends[partOf[i]]++] = i;
    }
    List<Integer> columns = IntStream.range(0, batches.get(0).columnCount()).boxed().toList();
    rows = new Pieces(batches).gather(order, columns);
  }

  private static int[] partsOf(List<Batch> batches, List<Integer> grouping, int parts) {
    int[] partOf = new int[batches.stream().mapToInt(Batch::size).sum()];
    long[] hashes = new long[ROWS_HASHED_AT_ONCE];
    int done = 0;
    for (Batch batch : batches) {
      Column[] keys = grouping.stream().map(batch::column).toArray(Column[]::new);
      for (int from = batch.from(); from < batch.to(); from += hashes.length) {
        int count = Math.min(hashes.length, batch.to() - from);
        KeyHashes.fill(keys, from, from + count, 0, hashes);
        for (int i = 0; i < count; i++) {
          partOf[done + i] = (int) (((hashes[i] >>> Integer.SIZE) * parts) >>> Integer.SIZE);
        }
        done += count;
      }
    }
    return partOf;
  }

  /** Returns the rows of a range of parts, of which there may be none. */
  public Batch parts(int from, int to) {
    return rows.slice(start(from), start(to));
  }

  int start(int part) {
    return part == 0 ? 0 : ends[part - 1];
  }
}
