package io.asterism.duckdb.aggregate;

import io.asterism.exec.aggregate.Aggregation;
import io.asterism.exec.aggregate.Aggregator;
import io.asterism.exec.memory.HeapGuard;
import io.asterism.exec.memory.Watch;
import io.asterism.exec.rows.CallStatistics;
import io.asterism.exec.rows.Signal;
import io.asterism.exec.rows.Stopped;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The vworker that runs one instance of an aggregate, a job at a time, while a thread of DuckDB's
 * waits for it.
 *
 * <p>DuckDB's threads belong to the whole database. A function that ignored a cancel would keep one
 * for ever, and its ThreadLocals would outlive its bundle. So they never run a user's code, and
 * jobs never touch DuckDB's memory, which is gone once the waiting thread has left.
 */
final class AggregateThread {
  private final Thread thread;
  private final Aggregation.Aggregate plan;
  private final CallStatistics statistics;
  private final Consumer<Throwable> onFailure;
  private final Signal signal = new Signal();

  // The JVM's own monitor guards these, because it needs no heap, which a function may have filled.
  private @Nullable Consumer<Aggregator> job;
  private volatile boolean stopped;

  /** The thread starts with the first job. {@code onFailure} must {@link #stop} it. */
  AggregateThread(
      String name,
      Aggregation.Aggregate plan,
      CallStatistics statistics,
      Consumer<Throwable> onFailure) {
    this.plan = plan;
    this.statistics = statistics;
    this.onFailure = onFailure;
    thread = new Thread(this::work, name);
    thread.setDaemon(true);
  }

  /** Has the thread do a job, and waits until it is done. Throws {@link Stopped} if it never is. */
  synchronized void run(Consumer<Aggregator> work) {
    checkNotStopped();
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
    job = work;
    notifyAll();
    awaitJob(false);
    checkNotStopped();
  }

  /** Only stopping ends the wait early, since a function may have interrupted itself. */
  private void awaitJob(boolean present) {
    boolean interrupted = false;
    while (!stopped && (job != null) != present) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized @Nullable Consumer<Aggregator> nextJob(boolean afterAnother) {
    if (afterAnother) {
      job = null;
      notifyAll();
    }
    awaitJob(true);
    return stopped ? null : job;
  }

  private void work() {
    try (Aggregator aggregator = new Aggregator(plan, 0)) {
      try {
        for (Consumer<Aggregator> next = nextJob(false); next != null; next = nextJob(true)) {
          long start = System.nanoTime();
          Watch.beginJob();
          next.accept(aggregator);
          statistics.addWork(0, System.nanoTime() - start);
        }
      } catch (Throwable thrown) {
        onFailure.accept(thrown);
      }
      signal.beginClosing();
    } catch (Throwable thrown) {
      onFailure.accept(thrown);
    }
  }

  /** Lets a long job end early. */
  void checkIn() {
    HeapGuard.checkIn();
    checkNotStopped();
  }

  private void checkNotStopped() {
    if (stopped) {
      throw new Stopped();
    }
  }

  /** Releases whoever waits, and makes the thread close its instance and end. */
  synchronized void stop() {
    stopped = true;
    if (job != null) {
      signal.stop(thread);
    }
    notifyAll();
  }

  /** Waits for a stopped thread to end, and gives it up at the deadline. */
  void awaitEnd(long deadlineNanos, Consumer<Thread> abandon) {
    boolean interrupted = Thread.interrupted();
    try {
      TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (thread.isAlive()) {
      abandon.accept(thread);
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
