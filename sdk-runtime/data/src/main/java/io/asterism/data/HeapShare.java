package io.asterism.data;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that one holder of rows takes. Each may have one buffer's worth. What they have beyond
 * that is counted for the whole process, so that statements which run together spill in time.
 */
public final class HeapShare implements AutoCloseable {
  private static final AtomicLong SHARED = new AtomicLong();

  private final BatchLimits limits;
  private long bytes;

  public HeapShare(BatchLimits limits) {
    this.limits = limits;
  }

  /** Counts more bytes, and says whether there is room for any after them. */
  public synchronized boolean take(long more) {
    long before = beyondBuffer();
    bytes += more;
    return SHARED.addAndGet(beyondBuffer() - before) < limits.heldBytes()
        || bytes < limits.bufferBytes();
  }

  /** Counts more bytes only if there is room for them, and says whether there was. */
  public synchronized boolean takeIfFree(long more) {
    boolean free = take(more);
    if (!free) {
      giveBack(more);
    }
    return free;
  }

  public synchronized void giveBack(long fewer) {
    var unused = take(-Math.min(bytes, fewer));
  }

  private long beyondBuffer() {
    return Math.max(0, bytes - limits.bufferBytes());
  }

  /** Gives everything back. More may be taken afterwards. */
  @Override
  public synchronized void close() {
    giveBack(bytes);
  }
}
