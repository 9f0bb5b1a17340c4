package io.asterism.exec.run;

import io.asterism.data.HeapLimits;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.exec.contract.CallSite;
import io.asterism.exec.memory.Turn;
import io.asterism.exec.plan.BoundTask;
import io.asterism.exec.rows.CallStatistics;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One run of one statement: what its threads share, and how any other thread cancels or watches it.
 */
public final class Execution implements CallSite.Supervisor {
  /**
   * The stack for a thread that hands SQL to an engine, whose native parser would overflow a usual
   * one. Only the part that is used takes memory.
   */
  public static final long STACK_BYTES = 128L << 20;

  private static final int MOST_WARNINGS = 100;
  private static final int MOST_RECOVERABLE = 64;

  /**
   * One call of the statement.
   *
   * @param chained whether its keyed input comes from another call, already sorted
   */
  public record CallReport(BoundTask task, boolean chained, CallStatistics statistics) {}

  /** One use of an aggregate or a scalar, which the engine calls itself. */
  public record ExpressionReport(FunctionDefinition function, CallStatistics statistics) {}

  private final Set<String> warnings = new LinkedHashSet<>();
  private final Deque<QueryException> recoverable = new ArrayDeque<>();
  private final List<Runnable> onCancel = new CopyOnWriteArrayList<>();
  private final List<CallReport> calls = new CopyOnWriteArrayList<>();
  private final List<FunctionDefinition> functions = new CopyOnWriteArrayList<>();
  private final AtomicReference<@Nullable QueryException> failure = new AtomicReference<>();
  private volatile @Nullable QueryException cancellation;
  private volatile @Nullable FunctionCatalog catalog;
  private final List<ExpressionReport> expressions = new CopyOnWriteArrayList<>();
  private final @Nullable CallInterceptor interceptor;
  private String user = "";
  private volatile @Nullable Turn turn;
  private VworkerPool pool = new VworkerPool(1, Integer.MAX_VALUE);

  public Execution() {
    this(null);
  }

  public Execution(@Nullable CallInterceptor interceptor) {
    this.interceptor = interceptor;
  }

  public @Nullable CallInterceptor interceptor() {
    return interceptor;
  }

  /** Makes the statement, before it starts, share its vworkers with others. */
  public Execution sharing(VworkerPool shared) {
    pool = shared;
    return this;
  }

  /** Says, before the statement starts, whose it is. Users take turns when statements queue. */
  public Execution onBehalfOf(String name) {
    user = name;
    return this;
  }

  /** Makes {@link #awaitTurn} wait from now on, until the returned turn is closed. */
  public Turn mayQueue(HeapLimits limits) {
    Turn next = new Turn(user, limits.statementsAtOnce(), this::rowsMoved);
    turn = next;
    return next;
  }

  private long rowsMoved() {
    return rowsIn()
        + rowsOut()
        + expressions.stream()
            .mapToLong(use -> use.statistics().rowsIn() + use.statistics().rowsOut())
            .sum();
  }

  /** Is called before the statement first holds rows or states, and waits while memory is short. */
  public void awaitTurn() {
    Turn own = turn;
    if (own != null) {
      own.await(this::checkNotCancelled);
    }
  }

  /** Says whether the statement is waiting for memory. */
  public boolean isQueued() {
    Turn own = turn;
    return own != null && own.isQueued();
  }

  VworkerPool pool() {
    return pool;
  }

  @Override
  public void admit(FunctionDefinition function) {
    pool.admit(function);
  }

  @Override
  public void abandon(Thread thread, FunctionDefinition function) {
    pool.abandon(thread, function);
  }

  /** Adds a function that only this statement can call. */
  public void define(FunctionDefinition function) {
    functions.add(function);
  }

  /** Begins a statement of the script with a catalog, which it returns with its own functions. */
  public FunctionCatalog use(FunctionCatalog installed) {
    functions.forEach(installed::add);
    installed.onAbort(this::abort);
    catalog = installed;
    return installed;
  }

  /** Returns the functions that the current statement sees. */
  public FunctionCatalog catalog() {
    return Objects.requireNonNull(catalog);
  }

  /** Stops the statement, which then fails. It returns once the engine has been told. */
  public void cancel(String reason) {
    abort(new QueryException(SqlState.CANCELLED, reason));
  }

  private void abort(QueryException reason) {
    cancellation = reason;
    onCancel.forEach(Runnable::run);
  }

  /** Adds something to do on a cancel, and fails if there has been one already. */
  public void onCancel(Runnable action) {
    onCancel.add(action);
    checkNotCancelled();
  }

  public void removeOnCancel(Runnable action) {
    onCancel.remove(action);
  }

  @Override
  public void checkNotCancelled() {
    QueryException cancelled = cancellation;
    if (cancelled != null) {
      throw cancelled;
    }
  }

  /** Records why a call is about to make the engine fail, because the engine garbles the reason. */
  public void recordFailure(QueryException cause) {
    failure.compareAndSet(null, cause);
  }

  /** As {@link #recordFailure}, for a failure that the engine may get over. */
  public synchronized void recordRecoverable(QueryException cause) {
    recoverable.addFirst(cause);
    if (recoverable.size() > MOST_RECOVERABLE) {
      recoverable.removeLast();
    }
  }

  /** Returns the recoverable failure that an engine's error quotes, or else that error. */
  public synchronized QueryException quotedBy(QueryException error) {
    return recoverable.stream()
        .filter(cause -> error.getMessage().contains(cause.getMessage()))
        .findFirst()
        .orElse(error);
  }

  /** Returns the first reason for failing, of which this error may be only a consequence. */
  public QueryException rootOf(QueryException error) {
    QueryException cancelled = cancellation;
    return cancelled != null ? cancelled : Objects.requireNonNullElse(failure.get(), error);
  }

  public synchronized void warn(String message) {
    if (warnings.size() < MOST_WARNINGS) {
      warnings.add(message);
    }
  }

  public synchronized List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Records that the statement has a call, and returns where that counts what it does. */
  public CallStatistics addCall(BoundTask task, boolean chained, boolean timesKeys) {
    CallStatistics statistics = new CallStatistics(task.plan().inputs().size(), timesKeys);
    calls.add(new CallReport(task, chained, statistics));
    return statistics;
  }

  /**
   * Records that the engine calls a function itself, and returns where that counts what it does.
   */
  public CallStatistics addExpression(FunctionDefinition function) {
    CallStatistics statistics = new CallStatistics(1, false);
    expressions.add(new ExpressionReport(function, statistics));
    return statistics;
  }

  public List<ExpressionReport> expressions() {
    return List.copyOf(expressions);
  }

  public List<CallReport> calls() {
    return List.copyOf(calls);
  }

  /** Returns how many rows the statement's calls have been given so far. */
  public long rowsIn() {
    return calls.stream().mapToLong(call -> call.statistics().rowsIn()).sum();
  }

  /** Returns how many rows the statement's calls have emitted so far. */
  public long rowsOut() {
    return calls.stream().mapToLong(call -> call.statistics().rowsOut()).sum();
  }
}
