package io.asterism.duckdb.capi;

import java.nio.ByteBuffer;

/**
 * The states of an aggregate that one callback is about. Each is a few 64-bit words of DuckDB's
 * memory. Between callbacks DuckDB may move a state, or write it to disk, so it is valid only
 * within the callback.
 */
public final class States {
  /** How many words at the start of a new state are zero. The others may hold anything. */
  public static final int CLEARED_WORDS = 2;

  private final long[] addresses;
  private final NativeMemory memory = new NativeMemory();

  States(long array, long count) {
    addresses = new long[Math.toIntExact(count)];
    if (count > 0) {
      ByteBuffer pointers = NativeMemory.view(array, count * Long.BYTES);
      pointers.asLongBuffer().get(addresses);
    }
  }

  public int count() {
    return addresses.length;
  }

  /** Returns a number that is the same wherever this callback has the same state. */
  public long identity(int state) {
    return addresses[state];
  }

  public long get(int state, int word) {
    return memory.getLong(addresses[state] + (long) word * Long.BYTES);
  }

  public void set(int state, int word, long value) {
    memory.putLong(addresses[state] + (long) word * Long.BYTES, value);
  }
}
