package io.asterism.data;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/**
 * How a process divides its heap among the rows and states that its calls hold.
 *
 * @param memoryBytes for the engine and the Java heap together
 */
public record HeapLimits(long memoryBytes, int batchRows, Path spillFolder) {
  /** What a call works with besides the rows that it can spill: rounds, sorts and its output. */
  private static final int BUFFERS_PER_STATEMENT = 3;

  /** Returns the memory of a process that was given no limit: most of the machine's. */
  public static long defaultMemoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        / 4
        * 3;
  }

  /** Returns how many statements can be taking their working memory at once. */
  public int statementsAtOnce() {
    return (int) Math.max(2, heapBytes() / 3 / BUFFERS_PER_STATEMENT / batchLimits().bufferBytes());
  }

  /** Returns limits that shrink with the batches, so that few rows can take every path. */
  public BatchLimits batchLimits() {
    long share = Math.min(memoryBytes / 128, Runtime.getRuntime().maxMemory() / 32);
    long held = Math.min(heapBytes() / 3, 64L * batchRows * batchRows);
    return new BatchLimits(batchRows, Math.min(share, 512L * batchRows), held, spillFolder);
  }

  private long heapBytes() {
    return Math.min(memoryBytes / 3, Runtime.getRuntime().maxMemory());
  }
}
