package io.asterism.duckdb.capi;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives buffers over native memory. Making a buffer for an address is a native call, too slow for
 * each string of a vector. So each gigabyte of addresses gets one window, and buffers are cut from
 * that. A window touches no memory until it is read.
 */
final class NativeMemory {
  private static final int WINDOW_BITS = 30;
  private static final int WINDOW_STEP = 1 << WINDOW_BITS;

  /** Each is twice as long as the step between them, so a value that starts in one fits in it. */
  private static final Map<Long, ByteBuffer> WINDOWS = new ConcurrentHashMap<>();

  private long start = Long.MIN_VALUE;
  private ByteBuffer window = ByteBuffer.allocate(0);

  static ByteBuffer view(long address, long length) {
    return length >= WINDOW_STEP
        ? new Pointer(address).getByteBuffer(0, length).order(ByteOrder.nativeOrder())
        : windowAt(startOf(address))
            .slice((int) (address - startOf(address)), (int) length)
            .order(ByteOrder.nativeOrder());
  }

  /** Copies to the heap, which is quickest when each address is near the one before. */
  void copy(long address, byte[] target, int offset, int length) {
    if (length >= WINDOW_STEP) {
      view(address, length).get(0, target, offset, length);
      return;
    }
    int at = moveTo(address);
    window.get(at, target, offset, length);
  }

  long getLong(long address) {
    int at = moveTo(address);
    return window.getLong(at);
  }

  void putLong(long address, long value) {
    int at = moveTo(address);
    window.putLong(at, value);
  }

  /** Takes the window in which an address lies, and returns its index there. */
  private int moveTo(long address) {
    if ((address - start) >>> WINDOW_BITS != 0) {
      start = startOf(address);
      window = windowAt(start);
    }
    return (int) (address - start);
  }

  /** No buffer can start at address zero, so the lowest window starts one byte later. */
  private static long startOf(long address) {
    return Math.max(1, address >>> WINDOW_BITS << WINDOW_BITS);
  }

  private static ByteBuffer windowAt(long start) {
    // Addresses this far apart would all hash alike, so the key is the window's number.
    return WINDOWS.computeIfAbsent(
        start >>> WINDOW_BITS,
        number ->
            new Pointer(startOf(number << WINDOW_BITS))
                .getByteBuffer(0, Integer.MAX_VALUE)
                .order(ByteOrder.nativeOrder()));
  }
}
