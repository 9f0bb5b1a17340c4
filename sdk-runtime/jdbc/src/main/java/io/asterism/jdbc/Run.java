package io.asterism.jdbc;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.run.Execution;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a JDBC statement, from its start to its last row. The timeout counts only the
 * time that the caller waits for the runtime, so a slow reader does not use it up.
 */
final class Run {
  private static final ScheduledThreadPoolExecutor ALARMS = newAlarmThread();

  private final Execution execution = new Execution();
  private final int timeoutSeconds;
  private long nanosWaited;
  private volatile boolean waiting;
  private volatile boolean timedOut;
  private volatile boolean closed;

  /** Takes 0 for no timeout. */
  Run(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
  }

  private static ScheduledThreadPoolExecutor newAlarmThread() {
    ScheduledThreadPoolExecutor alarms =
        new ScheduledThreadPoolExecutor(
            1,
            task -> {
              Thread thread = new Thread(task, "asterism-timeouts");
              thread.setDaemon(true);
              return thread;
            });
    alarms.setRemoveOnCancelPolicy(true);
    alarms.setKeepAliveTime(10, TimeUnit.SECONDS);
    alarms.allowCoreThreadTimeOut(true);
    return alarms;
  }

  Execution execution() {
    return execution;
  }

  /** Waits for the runtime to do something for a text, to which its errors refer. */
  <T extends @Nullable Object> T await(Supplier<String> sql, Supplier<T> work) throws SQLException {
    long start = System.nanoTime();
    long nanosLeft = TimeUnit.SECONDS.toNanos(timeoutSeconds) - nanosWaited;
    Future<?> alarm =
        timeoutSeconds == 0
            ? null
            : ALARMS.schedule(this::timeOut, nanosLeft, TimeUnit.NANOSECONDS);
    waiting = true;
    try {
      if (closed) {
        stopWaiting();
      }
      return work.get();
    } catch (RuntimeException e) {
      throw failure(e, sql.get());
    } finally {
      waiting = false;
      nanosWaited += System.nanoTime() - start;
      if (alarm != null) {
        alarm.cancel(false);
      }
    }
  }

  SQLException failure(RuntimeException cause, String sql) {
    if (timedOut && cause instanceof QueryException error && error.state() == SqlState.CANCELLED) {
      return new SQLTimeoutException(error.getMessage(), error.state().code(), error);
    }
    return Errors.of(cause, sql);
  }

  private void timeOut() {
    timedOut = true;
    execution.cancel("the statement ran past its timeout of " + timeoutSeconds + " s");
  }

  /** Frees a thread that is waiting. An idle run is not cancelled: that could end a transaction. */
  void stopWaiting() {
    if (waiting) {
      execution.cancel("the statement was closed");
    }
  }

  /** Also frees a thread that was just about to wait. */
  void close() {
    closed = true;
    stopWaiting();
  }
}
