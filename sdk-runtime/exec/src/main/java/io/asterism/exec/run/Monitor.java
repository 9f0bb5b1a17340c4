package io.asterism.exec.run;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.rows.Stopped;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one lock of a running call. It is taken once for each batch, never for each row. A change
 * wakes only the threads whose conditions it has made true, since waking one costs as much as
 * copying thousands of rows. Stopping needs no heap, unlike the library's locks, so it works even
 * for a call whose function has filled the heap.
 */
final class Monitor {
  /** A thread that waits, in a list of them. */
  private static final class Waiter {
    final Thread thread = Thread.currentThread();
    final BooleanSupplier condition;
    @Nullable Waiter next;

    Waiter(BooleanSupplier condition) {
      this.condition = condition;
    }
  }

  private @Nullable Waiter waiters;
  private boolean stopped;

  /** Makes a change, and wakes whoever waits for it. */
  synchronized void update(Runnable change) {
    change.run();
    wake();
  }

  /**
   * Waits for a condition, then makes a change. It throws {@link Stopped} once the call has ended.
   */
  <T extends @Nullable Object> T when(BooleanSupplier condition, Supplier<T> change) {
    Waiter waiter = new Waiter(condition);
    boolean interrupted = false;
    try {
      while (true) {
        synchronized (this) {
          if (isOver(waiter)) {
            if (stopped) {
              throw new Stopped();
            }
            T result = change.get();
            wake();
            return result;
          }
        }
        LockSupport.park(this);
        // Only stopping ends the wait; a function may have interrupted itself.
        interrupted |= Thread.interrupted();
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Waits a limited time for a condition, and says whether it holds or the call has ended. */
  boolean await(BooleanSupplier condition, Duration patience) {
    Waiter waiter = new Waiter(condition);
    long deadline = System.nanoTime() + patience.toNanos();
    while (!isOver(waiter)) {
      long left = deadline - System.nanoTime();
      if (Thread.currentThread().isInterrupted()) {
        remove(waiter);
        throw new QueryException(SqlState.CANCELLED, "the thread was interrupted");
      } else if (left <= 0) {
        remove(waiter);
        return false;
      }
      LockSupport.parkNanos(this, left);
    }
    return true;
  }

  /** Says whether a wait is over. If it is not, the waiter is in the list to be woken. */
  private synchronized boolean isOver(Waiter waiter) {
    remove(waiter);
    if (stopped || waiter.condition.getAsBoolean()) {
      return true;
    }
    waiter.next = waiters;
    waiters = waiter;
    return false;
  }

  private synchronized void remove(Waiter waiter) {
    if (waiter.equals(waiters)) {
      waiters = waiter.next;
    }
    for (Waiter each = waiters; each != null; each = each.next) {
      if (waiter.equals(each.next)) {
        each.next = waiter.next;
      }
    }
  }

  private void wake() {
    for (Waiter each = waiters; each != null; each = each.next) {
      if (stopped || each.condition.getAsBoolean()) {
        LockSupport.unpark(each.thread);
      }
    }
  }

  synchronized void stop() {
    stopped = true;
    wake();
  }
}
