package io.asterism.exec.run;

import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.BatchSource;
import io.asterism.data.Spool;
import io.asterism.exec.shuffle.Shuffle;
import io.asterism.exec.shuffle.UnsortedSource;
import io.asterism.planner.plan.CallTask;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of a running call. Those that are not dimensions all come in one way: in order, as
 * {@link UnsortedSource}s, or as a single {@link ChainedSource}.
 */
final class CallInputs {
  private final CallTask task;
  private final List<BatchSource> sources;
  private final BatchLimits limits;
  private final ObjIntConsumer<Batch> onBatch;
  private final Map<Integer, Spool> dimensions = new ConcurrentHashMap<>();
  private volatile @Nullable Shuffle shuffle;
  private @Nullable ChainedSource chained;

  /** Takes over the sources; {@code onBatch} is told of each batch read, and its input's index. */
  CallInputs(
      CallTask task, List<BatchSource> sources, BatchLimits limits, ObjIntConsumer<Batch> onBatch) {
    this.task = task;
    this.sources = sources;
    this.limits = limits;
    this.onBatch = onBatch;
  }

  /** Reads the dimensions and whatever is unsorted, and returns what is left to stream in order. */
  List<BatchSource> read(int vworkers, Runnable checkIn) {
    List<Integer> partitioned = new ArrayList<>();
    for (int i = 0; i < sources.size(); i++) {
      if (task.scans().get(i).input().isDimension()) {
        dimensions.put(i, Spool.of(watched(i), limits));
      } else {
        partitioned.add(i);
      }
    }
    BatchSource first = sources.get(partitioned.get(0));
    if (first instanceof UnsortedSource) {
      shuffle =
          new Shuffle(
              partitioned.stream().map(i -> (UnsortedSource) sources.get(i)).toList(),
              vworkers,
              limits,
              checkIn);
      shuffle.read((batch, i) -> onBatch.accept(batch, partitioned.get(i)));
      return shuffle.rest();
    } else if (first instanceof ChainedSource source) {
      chained = source;
      var unused = source.nextShare();
    }
    return partitioned.stream().map(this::watched).toList();
  }

  private BatchSource watched(int input) {
    return sources
        .get(input)
        .map(
            batch -> {
              onBatch.accept(batch, input);
              return batch;
            });
  }

  Map<Integer, Spool> dimensions() {
    return dimensions;
  }

  /** Returns some partitions that are not in the streams, or null if none are left. */
  Shuffle.@Nullable Part nextPart(int wantedRows) {
    return shuffle == null ? null : shuffle.next(wantedRows);
  }

  /** Once the streams have ended, says whether they go on with other keys, in a new order. */
  boolean resume() {
    return chained != null && chained.nextShare();
  }

  void cancel() {
    sources.forEach(BatchSource::cancel);
  }

  void closeSources() {
    sources.forEach(BatchSource::close);
  }

  /** Frees what was read, once no vworker needs it. */
  synchronized void release() {
    dimensions.values().forEach(Spool::close);
    if (shuffle != null) {
      shuffle.close();
    }
  }
}
