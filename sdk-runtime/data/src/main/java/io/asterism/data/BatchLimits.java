package io.asterism.data;

import java.nio.file.Path;

/**
 * How large batches and buffers may grow.
 *
 * @param batchRows the most rows in a batch
 * @param bufferBytes the most that one queue or spool keeps on the heap
 * @param heldBytes how much of the {@link MemoryBudget} may be reserved before holders spill
 * @param spillFolder where the rest goes
 */
public record BatchLimits(int batchRows, long bufferBytes, long heldBytes, Path spillFolder) {
  /** A batch ends with the row that takes it past this size, which a core's cache still holds. */
  public static final int BATCH_BYTES = 1 << 20;

  /** Handing a column over has a cost of its own, so each gets room for thousands of values. */
  private static final int BYTES_PER_COLUMN = 1 << 16;

  /** Returns limits under which nothing spills. */
  public static BatchLimits onHeap(int batchRows) {
    return new BatchLimits(batchRows, Long.MAX_VALUE, 0, Path.of(""));
  }

  /** Returns limits for one of any number of holders, which cannot each have a buffer's worth. */
  public BatchLimits withoutBuffer() {
    return new BatchLimits(batchRows, 0, heldBytes, spillFolder);
  }

  /** Returns {@link #BATCH_BYTES}, or more for a batch of many columns. */
  public int batchBytes(int columns) {
    return (int) Math.max(BATCH_BYTES, Math.min(bufferBytes, (long) columns * BYTES_PER_COLUMN));
  }

  /** Returns the most rows for a batch with so many columns. */
  public int batchRows(int columns) {
    return Math.max(
        1, Math.min(batchRows, batchBytes(columns) / Long.BYTES / Math.max(1, columns)));
  }
}
