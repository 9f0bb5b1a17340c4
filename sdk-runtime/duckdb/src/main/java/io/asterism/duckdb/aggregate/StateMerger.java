package io.asterism.duckdb.aggregate;

import static io.asterism.duckdb.aggregate.StateLayout.HANDLE;
import static java.util.Objects.requireNonNull;

import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.duckdb.capi.Chunk;
import io.asterism.duckdb.capi.ResultVector;
import io.asterism.duckdb.capi.States;
import io.asterism.exec.aggregate.Aggregator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Combines and finishes DuckDB's states. It gathers their partial states from wherever they are, as
 * saved rows, and has the calling thread's worker reduce those.
 */
final class StateMerger {
  private static final long MARK = Long.MIN_VALUE;
  private static final int FASTEST_GROWTH = 16;

  private final StateLayout layout;
  private final LongFunction<AggregateWorker> ownerOfHandle;

  /** How many states to merge on the heap at once. They may be large, so it starts small. */
  private volatile int statesAtOnce = FASTEST_GROWTH;

  StateMerger(StateLayout layout, LongFunction<AggregateWorker> ownerOfHandle) {
    this.layout = layout;
    this.ownerOfHandle = ownerOfHandle;
  }

  void combine(States sources, States targets, AggregateWorker worker) {
    if (!overlap(sources, targets)) {
      forEachPart(sources, 0, sources.count(), saved -> worker.merge(saved, targets));
      return;
    }
    for (int from = 0, to; from < sources.count(); from = to) {
      to = endOfSlice(sources, from);
      combineInOrder(sources, targets, from, to, worker);
    }
  }

  /** No other thread uses a target, so marking the targets is safe, and cheaper than a set. */
  private static boolean overlap(States sources, States targets) {
    for (int i = 0; i < targets.count(); i++) {
      targets.set(i, HANDLE, targets.get(i, HANDLE) | MARK);
    }
    long seen = 0;
    for (int i = 0; i < sources.count(); i++) {
      seen |= sources.get(i, HANDLE);
    }
    for (int i = 0; i < targets.count(); i++) {
      targets.set(i, HANDLE, targets.get(i, HANDLE) & ~MARK);
    }
    return (seen & MARK) != 0;
  }

  /**
   * A window with DISTINCT builds running totals, in which each target is the next source. So
   * copies of the sources are kept up to date, to give each target its source as it is by then.
   */
  private void combineInOrder(
      States sources, States targets, int from, int to, AggregateWorker worker) {
    Map<Long, Integer> copyOf = new HashMap<>();
    long[] source = sources.identities();
    long[] target = targets.identities();
    IntStream.range(from, to).forEach(i -> copyOf.putIfAbsent(source[i], i - from));
    @Nullable Object[] copies = merged(sources, from, to, worker);
    for (int[] next = {from}; next[0] < to; ) {
      int first = next[0];
      Batch rows =
          worker.call(
              aggregator -> {
                Aggregator.Saver saver = aggregator.new Saver();
                for (; next[0] < to && !saver.isFull(); next[0]++) {
                  Batch row = aggregator.save(copies[requireNonNull(copyOf.get(source[next[0]]))]);
                  saver.copy(row);
                  Integer copy = copyOf.get(target[next[0]]);
                  if (copy != null) {
                    aggregator.reduceAll(row, copies, new int[] {copy}, 0);
                  }
                }
                return saver.take();
              });
      worker.merge(new SavedStates(rows, IntStream.range(first, next[0]).toArray()), targets);
    }
  }

  void finish(States states, ResultVector results, AggregateWorker worker) {
    for (int from = 0, to; from < states.count(); from = to) {
      to = endOfSlice(states, from);
      @Nullable Object[] merged = merged(states, from, to, worker);
      worker.write(worker.call(aggregator -> aggregator.finishAll(merged)), results);
    }
  }

  private int endOfSlice(States states, int from) {
    return layout.hasRoomForRow() ? states.count() : Math.min(states.count(), from + statesAtOnce);
  }

  /** Merges each state's parts into a new object. A state without parts gets none. */
  private @Nullable Object[] merged(States states, int from, int to, AggregateWorker worker) {
    @Nullable Object[] merged = new Object[to - from];
    long[] bytes = {1};
    forEachPart(
        states,
        from,
        to,
        saved -> {
          bytes[0] += saved.rows().valueBytes();
          worker.run(
              aggregator -> aggregator.reduceAll(saved.rows(), merged, saved.owners(), -from));
        });
    long fitting = (long) BatchLimits.BATCH_BYTES * merged.length / bytes[0];
    int most = Math.min(FASTEST_GROWTH * statesAtOnce, Chunk.CAPACITY);
    statesAtOnce = (int) Math.max(1, Math.min(fitting, most));
    return merged;
  }

  /** Passes on all the partial states of a range of DuckDB's, about a batch at a time. */
  private void forEachPart(States states, int from, int to, Consumer<SavedStates> receiver) {
    if (layout.hasRoomForRow()) {
      SavedStates inEngine = layout.read(states, IntStream.range(0, to).toArray(), to);
      if (inEngine.rows().size() > 0) {
        receiver.accept(inEngine);
      }
    }
    long[] handles = states.getAll(HANDLE, new long[0]);
    for (int first = from; first < to; first++) {
      while (handles[first] != 0) {
        AggregateWorker owner = ownerOfHandle.apply(handles[first]);
        IntList wanted = new IntList();
        for (int state = to - 1; state >= first; state--) {
          if (Handles.workerOf(handles[state]) == Handles.workerOf(handles[first])) {
            wanted.add(state);
          }
        }
        while (wanted.size() > 0) {
          receiver.accept(owner.save(wanted, handles));
        }
      }
    }
  }
}
