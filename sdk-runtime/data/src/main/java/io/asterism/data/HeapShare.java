package io.asterism.data;

/**
 * What one holder of rows or states has reserved from the {@link MemoryBudget}. It may always have
 * one buffer's worth, so that it can get on however much the others hold.
 */
public final class HeapShare implements AutoCloseable {
  private final BatchLimits limits;
  private long bytes;

  public HeapShare(BatchLimits limits) {
    this.limits = limits;
  }

  /** Counts bytes that cannot be spilled, or gives some back if the number is negative. */
  public synchronized void add(long more) {
    long change = Math.max(more, -bytes);
    bytes += change;
    var unused = MemoryBudget.add(change);
  }

  /** Counts more bytes, and says whether there is room for any after them. */
  public synchronized boolean take(long more) {
    bytes += more;
    return MemoryBudget.add(more) < limits.heldBytes() || bytes < limits.bufferBytes();
  }

  /** Counts more bytes only if there is room for them, and says whether there was. */
  public synchronized boolean takeIfFree(long more) {
    boolean free = take(more);
    if (!free) {
      add(-more);
    }
    return free;
  }

  /** Gives everything back. More may be taken afterwards. */
  @Override
  public synchronized void close() {
    add(-bytes);
  }
}
