package io.asterism.exec.memory;

import io.asterism.data.MemoryBudget;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A statement's leave to start taking memory. Nobody knows beforehand how much it will take, so
 * only a few start at once, and the rest queue.
 *
 * <p>A turn lasts until the statement's first rows, by when it has read and sorted its inputs. It
 * also runs out after a while, and sooner if few rows are moving, so that a slow statement holds
 * nobody up. From then on the statement counts only for what it has reserved from the {@link
 * MemoryBudget}.
 */
public final class Turn implements AutoCloseable {
  private static final Duration LONGEST = Duration.ofSeconds(10);
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(1);

  /** A statement that moves fewer rows than this in that time is waiting, not taking memory. */
  private static final long LEAST_BUSY_ROWS = 1000;

  /** Nothing announces that a turn has run out, that memory is free, or a cancel. */
  private static final long MILLIS_BETWEEN_LOOKS = 50;

  // Both are guarded by QUEUED, and are in order of arrival.
  private static final List<Turn> QUEUED = new ArrayList<>();
  private static final List<Turn> RUNNING = new ArrayList<>();

  private final String user;
  private final int statementsAtOnce;
  private final LongSupplier rowsMoved;
  private long rowsWhenBusy;
  private long busyNanos;
  private boolean begun;
  private long beganNanos;
  private volatile boolean queued;

  public Turn(String user, int statementsAtOnce, LongSupplier rowsMoved) {
    this.rowsMoved = rowsMoved;
    this.user = user;
    this.statementsAtOnce = statementsAtOnce;
  }

  /** Waits until the turn begins, unless it has. {@code checkNotCancelled} may throw. */
  public void await(Runnable checkNotCancelled) {
    synchronized (QUEUED) {
      if (begun) {
        return;
      }
      QUEUED.add(this);
      try {
        while (!begun && !mayBegin()) {
          queued = true;
          checkNotCancelled.run();
          QUEUED.wait(MILLIS_BETWEEN_LOOKS);
        }
        if (!begun) {
          begun = true;
          beganNanos = System.nanoTime();
          busyNanos = beganNanos;
          RUNNING.add(this);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new QueryException(SqlState.CANCELLED, "the thread was interrupted");
      } finally {
        queued = false;
        QUEUED.remove(this);
        QUEUED.notifyAll();
      }
    }
  }

  private boolean mayBegin() {
    RUNNING.removeIf(Turn::hasRunOut);
    int places = MemoryBudget.isExhausted() ? 0 : MemoryBudget.canSpare(0) ? statementsAtOnce : 1;
    return RUNNING.size() < places && equals(nextInQueue());
  }

  private boolean hasRunOut() {
    long now = System.nanoTime();
    long rows = rowsMoved.getAsLong();
    if (rows - rowsWhenBusy >= LEAST_BUSY_ROWS) {
      rowsWhenBusy = rows;
      busyNanos = now;
    }
    return now - beganNanos > LONGEST.toNanos() || now - busyNanos > LONGEST_IDLE.toNanos();
  }

  /** A user with many statements must not keep another user's one waiting behind them all. */
  private static Turn nextInQueue() {
    return QUEUED.stream().min(Comparator.comparingLong(Turn::turnsOfItsUser)).orElseThrow();
  }

  private long turnsOfItsUser() {
    return RUNNING.stream().filter(turn -> turn.user.equals(user)).count();
  }

  public boolean isQueued() {
    return queued;
  }

  /** Ends the turn. A statement that has come this far without one will not wait for one. */
  @Override
  public void close() {
    synchronized (QUEUED) {
      begun = true;
      if (RUNNING.remove(this)) {
        QUEUED.notifyAll();
      }
    }
  }
}
