package io.asterism.exec.aggregate;

import io.asterism.data.BatchLimits;

/**
 * How much of the heap an aggregate's state takes once it has one row. Rows come by the thousand,
 * and each may start a group, so this says how many states can be made before they are next
 * weighed. The first row of all must be folded alone, to learn it.
 */
public final class NewStateSize {
  private static final long BYTES_AT_ONCE = BatchLimits.BATCH_BYTES;

  private volatile long bytes;

  public boolean isKnown() {
    return bytes > 0;
  }

  /** Weighs twice, because the first call of a method also allocates to load and link its code. */
  public void learn(Aggregator aggregator, Object stateOfOneRow) {
    long first = aggregator.heapBytes(stateOfOneRow);
    bytes = Math.max(1, Math.min(first, aggregator.heapBytes(stateOfOneRow)));
  }

  public long bytes() {
    return bytes;
  }

  public int statesAtOnce() {
    return isKnown() ? (int) Math.max(1, BYTES_AT_ONCE / bytes) : 1;
  }
}
