package io.asterism.spark;

import io.asterism.spark.rows.Scala;
import io.asterism.spark.shuffle.KeyedInput;
import io.asterism.spark.shuffle.RerunCheck;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.Dependency;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.MapStatus;
import org.jspecify.annotations.Nullable;

/**
 * Notices when one of Spark's own shuffles has been written again, with other rows, between two
 * fetches of one result. Each fetch is a job, and Spark guards against that only within one job.
 */
final class RepeatedStages {
  /** The shuffles that the result's tasks read. One further up matters only through these. */
  private final List<ShuffleDependency<?, ?, ?>> shuffles = new ArrayList<>();

  /** For each of the shuffles, what the first fetch read; null before that fetch. */
  private @Nullable List<List<Long>> first;

  RepeatedStages(RDD<?> result) {
    Set<RDD<?>> seen = new HashSet<>();
    Deque<RDD<?>> left = new ArrayDeque<>(List.of(result));
    while (!left.isEmpty()) {
      for (Dependency<?> parent : Scala.list(left.pop().dependencies())) {
        if (!(parent instanceof ShuffleDependency<?, ?, ?> shuffle)) {
          if (seen.add(parent.rdd())) {
            left.push(parent.rdd());
          }
        } else if (!KeyedInput.isShuffleOfPacks(shuffle)) {
          // The shuffle of a call's input is left out, because its tasks check themselves.
          shuffles.add(shuffle);
        }
      }
    }
  }

  /** After each fetch, throws if its rows may not fit those of the first. */
  void check() {
    List<List<Long>> now = shuffles.stream().map(RepeatedStages::versions).toList();
    first = first == null ? now : first;
    if (!first.equals(now)) {
      throw RerunCheck.mismatch();
    }
  }

  /**
   * Identifies the latest output of each task that writes a shuffle: by the checksum of its rows if
   * Spark keeps one, and otherwise by the attempt that wrote it.
   */
  private static List<Long> versions(ShuffleDependency<?, ?, ?> shuffle) {
    // Spark 4.0 lacks the methods about checksums.
    boolean hasChecksums =
        !shuffle.rdd().context().version().startsWith("4.0.")
            && shuffle.checksumMismatchFullRetryEnabled();
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    ShuffleStatus status = tracker.shuffleStatuses().apply(shuffle.shuffleId());
    return status.withMapStatuses(
        outputs ->
            IntStream.range(0, outputs.length)
                .mapToObj(i -> outputs[i] == null ? status.mapStatusesDeleted()[i] : outputs[i])
                .map(output -> versionOf(output, hasChecksums))
                .toList());
  }

  private static long versionOf(@Nullable MapStatus output, boolean hasChecksums) {
    if (output == null) {
      return -1;
    }
    return hasChecksums ? output.checksumValue() : output.mapId();
  }
}
