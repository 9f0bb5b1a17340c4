package io.asterism.duckdb.aggregate;

import static java.util.Objects.requireNonNull;

import io.asterism.duckdb.capi.AggregateFunction;
import io.asterism.duckdb.capi.AggregateFunction.Argument;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.SessionOption;
import io.asterism.duckdb.transfer.SecretNames;
import io.asterism.error.QueryException;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.ExpressionNames;
import io.asterism.planner.plan.Query;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Binds installed aggregates for one connection. DuckDB does not tell a callback which connection
 * it is for, and binds some views on its own threads. So the connection keeps its binder's name in
 * a setting, which a callback can read.
 */
public final class AggregateBinder implements AutoCloseable {
  public static final SessionOption OPTION = new SessionOption("asterism_connection");
  private static final SecretNames<AggregateBinder> OPEN = new SecretNames<>(OPTION.name());

  private final String ownName;
  private volatile @Nullable Execution execution;
  private volatile Query query = Query.of();
  private volatile @Nullable QueryException refusal;
  private volatile boolean hasBound;

  public AggregateBinder(DuckConnection connection) {
    ownName = OPEN.add(this);
    OPTION.set(connection, ownName);
  }

  /** Takes note of work on a query, in which DuckDB may bind aggregates. */
  public void beginWork(Query bound, Execution statement) {
    query = bound;
    execution = statement;
    refusal = null;
    hasBound = false;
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
    AggregateBinder binder = OPEN.find(settings.apply(OPTION.name()));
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
          .runOf(use, ExpressionNames.positionIn(binder.query, name));
    } catch (QueryException e) {
      binder.refusal = e;
      throw e;
    }
  }

  @Override
  public void close() {
    OPEN.remove(ownName);
  }
}
