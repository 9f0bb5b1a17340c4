package io.asterism.duckdb.aggregate;

/**
 * The handle of a partial state is the number of its worker, counted from 1, and then its own
 * number among that worker's states. So 0 is the handle of none.
 */
final class Handles {
  private static final int STATE_BITS = 48;

  private Handles() {}

  /** Returns the handle of a worker's first state. Workers are indexed from 0. */
  static long firstOf(int worker) {
    return (worker + 1L) << STATE_BITS;
  }

  /** Returns the index of the worker that owns a state, and -1 for the handle 0. */
  static int workerOf(long handle) {
    return (int) (handle >>> STATE_BITS) - 1;
  }
}
