package io.asterism.duckdb.capi;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Gives buffers over native memory. Making a buffer for an address is a native call, too slow for
 * each string of a vector. So each gigabyte of addresses gets one window, and buffers are cut from
 * that. A window touches no memory until it is read.
 */
final class NativeMemory {
  private static final int WINDOW_BITS = 30;
  private static final int WINDOW_STEP = 1 << WINDOW_BITS;

  /** The windows used last, by the low bits of their numbers. A race only makes one twice. */
  private static final @Nullable Window[] WINDOWS = new Window[1024];

  /** The buffer is twice as long as the step between windows, so a value that starts in it fits. */
  private record Window(long number, long start, ByteBuffer buffer) {}

  private NativeMemory() {}

  static ByteBuffer view(long address, long length) {
    if (length >= WINDOW_STEP) {
      return new Pointer(address).getByteBuffer(0, length).order(ByteOrder.nativeOrder());
    }
    Window window = windowOf(address);
    return window
        .buffer
        .slice((int) (address - window.start), (int) length)
        .order(ByteOrder.nativeOrder());
  }

  static void copy(long address, byte[] target, int offset, int length) {
    if (length >= WINDOW_STEP) {
      view(address, length).get(0, target, offset, length);
    } else {
      Window window = windowOf(address);
      window.buffer.get((int) (address - window.start), target, offset, length);
    }
  }

  static long getLong(long address) {
    Window window = windowOf(address);
    return window.buffer.getLong((int) (address - window.start));
  }

  static void putLong(long address, long value) {
    Window window = windowOf(address);
    window.buffer.putLong((int) (address - window.start), value);
  }

  /** Replaces each of the first few addresses, one at least, by the long at an offset from it. */
  static void dereference(long[] addresses, int count, int offset) {
    long differing = 0;
    for (int i = 0; i < count; i++) {
      differing |= addresses[i] ^ addresses[0];
    }
    Window window = windowOf(addresses[0]);
    ByteBuffer buffer = window.buffer;
    long shift = offset - window.start;
    if (differing >>> WINDOW_BITS == 0) {
      for (int i = 0; i < count; i++) {
        addresses[i] = buffer.getLong((int) (addresses[i] + shift));
      }
    } else {
      for (int i = 0; i < count; i++) {
        addresses[i] = getLong(addresses[i] + offset);
      }
    }
  }

  private static Window windowOf(long address) {
    long number = address >>> WINDOW_BITS;
    Window known = WINDOWS[(int) number & (WINDOWS.length - 1)];
    return known != null && known.number == number ? known : open(number);
  }

  private static Window open(long number) {
    // No buffer can start at address zero, so the lowest window starts one byte later.
    long start = Math.max(1, number << WINDOW_BITS);
    ByteBuffer buffer = new Pointer(start).getByteBuffer(0, Integer.MAX_VALUE);
    Window window = new Window(number, start, buffer.order(ByteOrder.nativeOrder()));
    WINDOWS[(int) number & (WINDOWS.length - 1)] = window;
    return window;
  }
}
