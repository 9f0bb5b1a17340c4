package io.asterism.duckdb;

import io.asterism.duckdb.capi.Expression;
import io.asterism.duckdb.transfer.Json;
import io.asterism.duckdb.transfer.TransferSql;
import io.asterism.exec.plan.Operator;
import io.asterism.exec.rows.CallStatistics;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.CallPlan;
import io.asterism.planner.plan.CallTask;
import io.asterism.planner.plan.KeyCondition;
import io.asterism.planner.plan.Query;
import io.asterism.planner.plan.SharedQuery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Settles how a query's calls will run, by having the engine plan the query around placeholders.
 * What the engine would read more than once goes into a temporary table first.
 */
final class CallResolver {
  /** A function may emit far more than it reads, and building a join on this many rows is cheap. */
  private static final long LEAST_ESTIMATE = 1_000_000;

  private static final Set<String> PIVOTS = Set.of("PIVOT", "PIVOT_WIDER");

  /** A query whose remaining holes are all calls, each of which it reads once. */
  record Resolved(Query query, Map<CallPlan, Use> calls) {}

  /**
   * How a query uses one call.
   *
   * @param estimatedRows what to tell the engine to expect
   */
  record Use(CallTask task, CallStatistics statistics, long estimatedRows, List<Input> inputs) {}

  /**
   * One input of a call, and the calls inside it.
   *
   * @param chain set if the rows come straight from the one call inside, without the query
   */
  record Input(
      InputQuery query, Resolved resolved, boolean scansInParallel, @Nullable Chain chain) {}

  private final EngineConnection link;
  private final SessionState state;
  private final Execution execution;
  private final boolean runs;
  private final boolean timesKeys;
  private final Function<Query, String> materializer;
  private final Map<Query.Hole, String> tables = new HashMap<>();

  /**
   * Prepares to resolve the queries of one statement.
   *
   * @param runs false if the statement is only explained or described
   * @param materializer runs a query into a temporary table, and returns its name
   */
  CallResolver(
      EngineConnection link,
      SessionState state,
      Execution execution,
      boolean runs,
      boolean timesKeys,
      Function<Query, String> materializer) {
    this.link = link;
    this.state = state;
    this.execution = execution;
    this.runs = runs;
    this.timesKeys = timesKeys;
    this.materializer = materializer;
  }

  Resolved resolve(Query written) {
    boolean pivots = readsToBePlanned(written);
    Query query =
        withoutShared(written, pivots).fill(hole -> pivots ? table(hole) : Query.of(hole));
    List<CallPlan> calls = query.holes().stream().map(CallPlan.class::cast).distinct().toList();
    if (calls.isEmpty()) {
      return new Resolved(query, Map.of());
    }
    try (Placeholders placeholders = new Placeholders(false)) {
      QueryPlan plan =
          explain(
              query.fill(
                  hole ->
                      placeholders.noted(calls.indexOf(hole), (CallPlan) hole, LEAST_ESTIMATE)));
      Map<Integer, QueryPlan.Reads> kept = plan.placeholders();
      Map<CallPlan, Use> uses = new LinkedHashMap<>();
      Query resolved =
          query.fill(
              hole -> {
                CallPlan call = (CallPlan) hole;
                int number = calls.indexOf(call);
                QueryPlan.Reads reads = kept.get(number);
                if (reads == null) {
                  return Placeholders.of(CallColumns.of(call), LEAST_ESTIMATE);
                } else if (reads.repeatedly && runs) {
                  return table(hole);
                }
                Use use =
                    uses.computeIfAbsent(
                        call,
                        unused ->
                            use(
                                call,
                                reads.columns,
                                placeholders.filtersOn(number),
                                plan.hasJoin()));
                return runs
                    ? Query.of(hole)
                    : Placeholders.of(CallColumns.of(call), use.estimatedRows());
              });
      return new Resolved(resolved, runs ? uses : Map.of());
    }
  }

  /**
   * Says whether a query may have a PIVOT without an IN list, which reads its input to find its
   * columns. The engine cannot describe such a query. Only one that has the keyword is worth asking
   * about.
   */
  private boolean readsToBePlanned(Query query) {
    return !query.holes().isEmpty()
        && hasPivot(query)
        && Signatures.of(Placeholders.fill(query), link, execution).columns().isEmpty();
  }

  private Query withoutShared(Query query, boolean pivots) {
    return query.fill(
        hole ->
            hole instanceof SharedQuery shared
                ? runs || pivots
                    ? table(hole)
                    : Query.of("(", withoutShared(shared.described(), false), ")")
                : Query.of(hole));
  }

  private Use use(
      CallPlan call, Set<Integer> columns, List<List<Expression>> filters, boolean joined) {
    String collation = state.options(execution).defaultCollation();
    KeyCondition wanted = new WantedKeys(call, collation).of(filters).orElse(null);
    CallTask task = call.task(List.copyOf(columns), execution.interceptor() != null, wanted);
    List<InputQuery> queries =
        // An interceptor records the rows in the order that the function gets them.
        InputQuery.of(task, collation, execution.interceptor() == null);
    Chain chain = chainOf(queries);
    CallStatistics statistics = execution.addCall(task.bound(), chain != null, timesKeys);
    boolean maps = call.operator() instanceof Operator.MapCall;
    List<Input> inputs = new ArrayList<>();
    long estimate = LEAST_ESTIMATE;
    for (InputQuery query : queries) {
      boolean partitioned = !task.scans().get(inputs.size()).input().isDimension();
      Resolved resolved = resolve(query.query());
      boolean parallel =
          maps && ParallelScan.suits(Json.parse(link.explain(standingIn(resolved), execution)));
      inputs.add(new Input(query, resolved, parallel, partitioned ? chain : null));
      estimate += joined && partitioned ? explain(standingIn(resolved)).estimatedRows() : 0;
    }
    return new Use(task, statistics, estimate, inputs);
  }

  private @Nullable Chain chainOf(List<InputQuery> queries) {
    List<InputQuery> keyed = queries.stream().filter(InputQuery::shuffled).toList();
    return keyed.size() != 1 || readsToBePlanned(keyed.get(0).query())
        ? null
        : Chain.find(keyed.get(0), this::explain).orElse(null);
  }

  private static Query standingIn(Resolved input) {
    return input
        .query()
        .fill(hole -> Placeholders.of(CallColumns.of((CallPlan) hole), LEAST_ESTIMATE));
  }

  private QueryPlan explain(Query query) {
    return new QueryPlan(link.explain(query, execution));
  }

  private Query table(Query.Hole hole) {
    String name = tables.get(hole);
    if (name == null) {
      name =
          hole instanceof SharedQuery shared
              ? state.runWithin(
                  shared.searchPath(), execution, () -> materializer.apply(shared.query()))
              : materializer.apply(Query.of("SELECT * FROM ", hole));
      tables.put(hole, name);
    }
    // A table has integers in place of untyped NULLs.
    return hole instanceof CallPlan call
        ? CallColumns.select(
            CallColumns.of(call),
            (column, type) -> TransferSql.cast("#" + (column + 1), type),
            name)
        : Query.of("(SELECT * FROM ", name, ")");
  }

  private static boolean hasPivot(Query query) {
    return query.parts().stream()
        .anyMatch(
            part ->
                part instanceof Query.Text text
                    && PIVOTS.contains(text.sql().strip().toUpperCase(Locale.ROOT)));
  }
}
