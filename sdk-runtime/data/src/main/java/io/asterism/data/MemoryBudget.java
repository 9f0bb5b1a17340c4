package io.asterism.data;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The one count of the heap that all the statements of this process have reserved, each holder
 * through its {@link HeapShare}. As it grows, statements first spill what they can (see {@link
 * BatchLimits#heldBytes}), then get by with fewer vworkers and shorter queues, and at last wait to
 * start. The rest of the heap is for the functions' own objects, and for the collector.
 */
public final class MemoryBudget {
  private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
  private static final AtomicLong RESERVED = new AtomicLong();

  private MemoryBudget() {}

  /** Changes the count, and returns it. */
  static long add(long bytes) {
    return RESERVED.addAndGet(bytes);
  }

  public static long reservedBytes() {
    return RESERVED.get();
  }

  /** Says whether a statement that can do without so many more bytes may have them. */
  public static boolean canSpare(long bytes) {
    return RESERVED.get() + bytes < HEAP_BYTES / 2;
  }

  /** Says whether even the least that another statement needs would be too much. */
  public static boolean isExhausted() {
    return RESERVED.get() > HEAP_BYTES / 3 * 2;
  }
}
