package io.asterism.exec.memory;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Asks the JVM how many bytes a thread has allocated since it started, garbage included. */
public final class Allocations {
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Allocations() {}

  public static long ofCurrentThread() {
    return THREADS.getCurrentThreadAllocatedBytes();
  }

  /** Returns -1 for a thread that has ended. */
  static long of(Thread thread) {
    return THREADS.getThreadAllocatedBytes(thread.getId());
  }
}
