package io.asterism.verification.benchmark.child;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the resident high-water mark that Linux keeps for a process while it lives. */
public final class PeakMemory {
  private PeakMemory() {}

  /** Returns 0 if the process has ended, or this is not Linux. */
  public static long mebibytes(ProcessHandle process) {
    try {
      return Files.readAllLines(Path.of("/proc", String.valueOf(process.pid()), "status")).stream()
          .filter(line -> line.startsWith("VmHWM:"))
          .mapToLong(line -> (Long.parseLong(line.replaceAll("\\D", "")) + 1023) / 1024)
          .sum();
    } catch (IOException e) {
      return 0;
    }
  }
}
