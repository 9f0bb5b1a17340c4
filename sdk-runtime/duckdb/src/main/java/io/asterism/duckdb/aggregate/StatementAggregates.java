package io.asterism.duckdb.aggregate;

import io.asterism.api.SqlType;
import io.asterism.duckdb.capi.AggregateFunction.Argument;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.EngineException;
import io.asterism.duckdb.transfer.DuckTypes;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.aggregate.Aggregation;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.contract.AggregateSite;
import io.asterism.exec.run.Binder;
import io.asterism.exec.run.Execution;
import io.asterism.loader.FunctionKind;
import io.asterism.planner.engine.Settings;
import io.asterism.planner.sql.Quoting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The installed aggregates that one statement uses. They come from its catalog, so their versions
 * are pinned, and they end with it.
 */
public final class StatementAggregates implements FunctionCatalog.Attachment {
  /** An aggregate, with all that decides what it agrees to and how its arguments are cast. */
  record Use(
      String name,
      List<Argument> arguments,
      String defaultCollation,
      String timeZone,
      String calendar) {}

  private final FunctionCatalog catalog;
  private final Settings settings;
  private final Execution execution;
  private final Supplier<DuckConnection> connector;
  private final Function<EngineException, QueryException> translator;
  private final Map<Use, AggregateRun> runs = new HashMap<>();
  private boolean closed;

  public StatementAggregates(
      FunctionCatalog catalog,
      Settings settings,
      Execution execution,
      Supplier<DuckConnection> connector,
      Function<EngineException, QueryException> translator) {
    this.catalog = catalog;
    this.settings = settings;
    this.execution = execution;
    this.connector = connector;
    this.translator = translator;
  }

  /** Returns the run of a use, having the function agree to it if that is its first. */
  synchronized AggregateRun runOf(Use use, int position) {
    if (closed) {
      throw new QueryException(SqlState.CANCELLED, "the statement has ended");
    }
    AggregateRun run = runs.get(use);
    if (run == null) {
      List<String> types =
          use.arguments().stream().map(argument -> argument.type().text()).toList();
      run =
          new AggregateRun(
              negotiate(use, position), types, settings, execution, () -> connect(use), translator);
      runs.put(use, run);
    }
    return run;
  }

  private Aggregation.Aggregate negotiate(Use use, int position) {
    if (catalog
        .find(use.name())
        .filter(it -> it.kinds().contains(FunctionKind.AGGREGATE))
        .isEmpty()) {
      throw new QueryException(
          SqlState.UNDEFINED_FUNCTION,
          "no aggregate named " + use.name() + " is installed",
          position);
    }
    List<SqlType> types =
        use.arguments().stream()
            .map(argument -> DuckTypes.withoutUntypedNulls(DuckTypes.parseExactly(argument.type())))
            .toList();
    Map<Integer, List<String>> constants = new HashMap<>();
    List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
    all.forEach(i -> use.arguments().get(i).constant().ifPresent(texts -> constants.put(i, texts)));
    AggregateSite site =
        new Binder(catalog, use.defaultCollation(), execution::warn, 0)
            .aggregateSite(use.name(), position, types, constants);
    return new Aggregation.Aggregate(site, site.negotiate(execution), all, -1);
  }

  /** Opens a connection that casts as the session's does. */
  private DuckConnection connect(Use use) {
    DuckConnection connection = connector.get();
    try {
      connection.run(
          "SET SESSION TimeZone = %s; SET SESSION Calendar = %s"
              .formatted(Quoting.string(use.timeZone()), Quoting.string(use.calendar())));
      return connection;
    } catch (RuntimeException | Error e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    runs.values().forEach(AggregateRun::close);
  }
}
