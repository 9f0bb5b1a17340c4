package io.asterism.verification;

import com.sun.jna.Function;
import com.sun.jna.Structure;
import io.asterism.duckdb.capi.Callbacks;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What a process on Linux holds outside its heap. */
record Footprint(List<Gauge> gauges) {
  /**
   * One measure.
   *
   * @param slack how far it may rise without a leak
   */
  record Gauge(String name, long value, long slack) {}

  /** The result of glibc's {@code mallinfo2}. */
  @Structure.FieldOrder("counters")
  public static final class MallocInfo extends Structure implements Structure.ByValue {
    private static final int MAPPED_BYTES = 4;
    private static final int BYTES_IN_USE = 7;

    public long[] counters = new long[10];

    static long bytes() {
      MallocInfo info =
          (MallocInfo)
              Function.getFunction("c", "mallinfo2").invoke(MallocInfo.class, new Object[0]);
      return info.counters[MAPPED_BYTES] + info.counters[BYTES_IN_USE];
    }
  }

  /**
   * Malloc's own count shows a small leak. Resident memory is coarse, since allocators keep what
   * was freed, but it covers the engine's buffers, which may come from another allocator.
   */
  static Footprint now() throws IOException {
    System.gc();
    long resident =
        Files.readAllLines(Path.of("/proc/self/status")).stream()
            .filter(line -> line.startsWith("RssAnon"))
            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
            .sum();
    return new Footprint(
        List.of(
            new Gauge("bytes from malloc", MallocInfo.bytes(), 3 << 20),
            new Gauge("resident bytes", resident, 128 << 20),
            new Gauge("objects that the engine holds", Callbacks.objectsHeld(), 4),
            new Gauge("threads", count("/proc/self/task"), 4),
            new Gauge("open files", count("/proc/self/fd"), 4),
            new Gauge(
                "classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount(), 150)));
  }

  private static long count(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of(folder))) {
      return entries.count();
    }
  }

  /**
   * Returns the measures whose lowest value in the last third of a series is above that in the
   * middle third. The first third is for warming up.
   */
  static List<String> growth(List<Footprint> series, Consumer<String> report) {
    int third = series.size() / 3;
    List<String> grown = new ArrayList<>();
    for (int i = 0; i < series.get(0).gauges.size(); i++) {
      Gauge gauge = series.get(0).gauges.get(i);
      long before = lowest(series.subList(third, 2 * third), i);
      long after = lowest(series.subList(series.size() - third, series.size()), i);
      report.accept("%s: %,d, then %,d".formatted(gauge.name(), before, after));
      if (after - before > gauge.slack()) {
        int index = i;
        report.accept(
            series.stream().map(each -> each.gauges.get(index).value()).toList().toString());
        grown.add(gauge.name());
      }
    }
    return grown;
  }

  private static long lowest(List<Footprint> series, int gauge) {
    return series.stream().mapToLong(each -> each.gauges.get(gauge).value()).min().orElseThrow();
  }
}
