package io.asterism.exec.run;

import io.asterism.exec.rows.Iteration;
import io.asterism.exec.rows.PassRunner;
import io.asterism.exec.rows.PassShare;
import io.asterism.exec.rows.PassShares;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Makes each pass of an iteration on all the vworkers of its call. */
final class ParallelPasses implements PassRunner {
  private final PassShares shares;
  private final int mostAhead;
  private final Monitor monitor;
  private final Consumer<Consumer<Iteration>> queue;

  /** Takes a queue that has some vworker take each step that it is given. */
  ParallelPasses(
      PassShares shares, int vworkers, Monitor monitor, Consumer<Consumer<Iteration>> queue) {
    this.shares = shares;
    this.monitor = monitor;
    this.queue = queue;
    // Partial results may be large, so only a few wait for an earlier one.
    mostAhead = 2 * vworkers;
  }

  @Override
  public long rowCount() {
    return shares.rowCount();
  }

  @Override
  public void map(Serializable model, Consumer<Serializable> partials) {
    pass((iteration, share) -> iteration.map(model, share), partials);
  }

  @Override
  public void emit(Serializable model) {
    pass(
        (iteration, share) -> {
          iteration.emit(model, share);
          return true;
        },
        done -> {});
  }

  private <T> void pass(BiFunction<Iteration, PassShare, T> step, Consumer<T> results) {
    Map<Integer, T> finished = new HashMap<>();
    int queued = 0;
    for (int taken = 0; taken < shares.count(); taken++) {
      while (queued < Math.min(shares.count(), taken + mostAhead)) {
        int share = queued++;
        queue.accept(
            iteration -> {
              T result = step.apply(iteration, shares.read(share));
              monitor.update(() -> finished.put(share, result));
            });
      }
      int next = taken;
      results.accept(
          monitor.when(
              () -> finished.containsKey(next),
              () -> Objects.requireNonNull(finished.remove(next))));
    }
  }
}
