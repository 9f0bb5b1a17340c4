package io.asterism.duckdb.aggregate;

import static java.util.Objects.requireNonNull;

import io.asterism.duckdb.capi.AggregateFunction;
import io.asterism.duckdb.capi.AggregateFunction.Argument;
import io.asterism.error.QueryException;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.AggregateNames;
import io.asterism.planner.plan.Query;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds installed aggregates for one connection. DuckDB does not tell a callback which connection
 * it is for, but it binds on the thread that gave it the statement.
 */
public final class AggregateBinder {
  private static final ThreadLocal<@Nullable AggregateBinder> OF_THREAD = new ThreadLocal<>();

  private @Nullable Execution execution;
  private Query query = Query.of();
  private @Nullable QueryException refusal;
  private boolean hasBound;

  /** Does work in which DuckDB may bind a query's aggregates. */
  public <T extends @Nullable Object> T serving(
      Query bound, Execution statement, Supplier<T> work) {
    AggregateBinder outer = OF_THREAD.get();
    query = bound;
    execution = statement;
    refusal = null;
    hasBound = false;
    OF_THREAD.set(this);
    try {
      return work.get();
    } finally {
      OF_THREAD.set(outer);
      execution = null;
    }
  }

  /** Returns why an aggregate failed the last work, of which DuckDB kept only the message. */
  public QueryException refusalOr(QueryException error) {
    return refusal == null ? error : refusal;
  }

  /** Says whether the current work has made a plan that ends with its statement's catalog. */
  public boolean hasBoundAggregate() {
    return hasBound;
  }

  static AggregateFunction.Bound bind(
      String name, List<Argument> arguments, UnaryOperator<String> settings) {
    AggregateBinder binder = OF_THREAD.get();
    if (binder == null) {
      throw new IllegalStateException(name + " is installed, and can be bound only by a statement");
    }
    StatementAggregates.Use use =
        new StatementAggregates.Use(
            name,
            arguments,
            settings.apply("default_collation"),
            settings.apply("TimeZone"),
            settings.apply("Calendar"));
    try {
      binder.hasBound = true;
      return requireNonNull(binder.execution)
          .catalog()
          .attachment(StatementAggregates.class)
          .runOf(use, AggregateNames.positionIn(binder.query, name));
    } catch (QueryException e) {
      binder.refusal = e;
      throw e;
    }
  }
}
