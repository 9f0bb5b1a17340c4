package io.asterism.exec.run;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.rows.Stopped;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a running call. It is taken once for each batch, never for each row. It is the
 * JVM's own kind, because the library's locks need heap to wait, and so cannot stop a call whose
 * function has filled it.
 */
final class Monitor {
  private boolean stopped;

  /** Makes a change, and wakes whoever waits. */
  synchronized void update(Runnable change) {
    change.run();
    notifyAll();
  }

  /**
   * Waits for a condition, then makes a change. It throws {@link Stopped} once the call has ended.
   */
  synchronized <T extends @Nullable Object> T when(BooleanSupplier condition, Supplier<T> change) {
    boolean interrupted = false;
    while (!stopped && !condition.getAsBoolean()) {
      try {
        wait();
      } catch (InterruptedException e) {
        interrupted = true; // Only stopping ends the wait; a function may have interrupted itself.
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (stopped) {
      throw new Stopped();
    }
    notifyAll();
    return change.get();
  }

  /** Waits a limited time for a condition, and says whether it holds or the call has ended. */
  synchronized boolean await(BooleanSupplier condition, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      while (!stopped && !condition.getAsBoolean()) {
        long left = deadline - System.nanoTime();
        if (left <= 0) {
          return false;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new QueryException(SqlState.CANCELLED, "the thread was interrupted");
    }
  }

  synchronized void stop() {
    stopped = true;
    notifyAll();
  }
}
