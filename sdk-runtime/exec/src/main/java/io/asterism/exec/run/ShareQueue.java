package io.asterism.exec.run;

import io.asterism.data.BatchSource;
import io.asterism.data.MemoryBudget;
import io.asterism.exec.contract.Agreement;
import io.asterism.exec.plan.Operator;
import io.asterism.exec.plan.TaskPlan;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** The shares that wait for a vworker, and how large the next ones should be. */
final class ShareQueue {
  /** Long enough that handing a share over costs little, short enough to spread any real work. */
  private static final long NANOS_PER_SHARE = 4_000_000;

  private static final int FASTEST_GROWTH = 16;

  private final Monitor monitor;
  private final int vworkers;
  private final int leastRows;
  private final boolean grows;
  private final Deque<Share> waiting = new ArrayDeque<>();
  private int unfinished;
  private volatile boolean ended;

  /** Starts at the least, because a single row may take seconds. */
  private volatile int rowsPerShare;

  ShareQueue(Monitor monitor, int vworkers, TaskPlan plan) {
    Agreement agreement = plan.agreement();
    this.monitor = monitor;
    this.vworkers = vworkers;
    leastRows = Math.max(1, agreement.rowsPerShare());
    rowsPerShare = leastRows;
    // If shares grew over rows that need no request, one vworker would get many that do.
    // Likewise a source's rows are splits, and a quick one says nothing about the next.
    grows = agreement.concurrency() == 0 && !(plan.operator() instanceof Operator.SourceCall);
  }

  int leastRows() {
    return leastRows;
  }

  int rowsPerShare() {
    return rowsPerShare;
  }

  void put(Share share) {
    var unused =
        monitor.when(
            () -> waiting.size() < (MemoryBudget.canSpare(0) ? vworkers : 1),
            () -> {
              unfinished++;
              return waiting.add(share);
            });
  }

  Optional<Share> take() {
    return monitor.when(
        () -> ended || !waiting.isEmpty(), () -> Optional.ofNullable(waiting.poll()));
  }

  /** Records that a vworker is done with a share, and how long its function took. */
  void finished(Share share, long nanos) {
    double growth = Math.min(FASTEST_GROWTH, (double) NANOS_PER_SHARE / Math.max(1, nanos));
    rowsPerShare = grows ? (int) Math.max(leastRows, share.rows() * growth) : leastRows;
    monitor.update(() -> unfinished--);
  }

  /** Under the monitor: says whether a vworker has nothing to do. */
  boolean hasIdleVworker() {
    return unfinished < vworkers;
  }

  boolean hasEnded() {
    return ended;
  }

  void end() {
    monitor.update(() -> ended = true);
  }

  /** Releases the shares that no vworker will take now. */
  void discard() {
    monitor.update(
        () -> {
          waiting.forEach(share -> share.inputs().forEach(BatchSource::close));
          waiting.clear();
        });
  }
}
