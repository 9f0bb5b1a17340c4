package io.asterism.data;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;

/**
 * How a process divides its heap among the rows and states that its calls hold.
 *
 * @param memoryBytes for the engine and the Java heap together
 */
public record HeapLimits(long memoryBytes, int vworkers, int batchRows, Path spillFolder) {
  /** Returns the memory of a process that was given no limit: most of the machine's. */
  public static long defaultMemoryBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize()
        / 4
        * 3;
  }

  /** Returns how much of the heap one vworker may fill with the states of aggregates. */
  public long stateBytes() {
    return Math.min(heapBytes() / 4 / vworkers, 16_384L * batchRows);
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
