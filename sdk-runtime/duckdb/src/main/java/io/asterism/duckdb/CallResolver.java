package io.asterism.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.exec.aggregate.StageFactory;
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
  private static final Set<String> RECURSIVE = Set.of("RECURSIVE");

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
    // A PIVOT reads its input even to be explained; a recursive CTE reads it again in each round.
    boolean pivots = hasKeyword(written, PIVOTS);
    boolean rereads = pivots || (runs && hasKeyword(written, RECURSIVE));
    Query query =
        withoutShared(written, pivots).fill(hole -> rereads ? table(hole) : Query.of(hole));
    List<CallPlan> calls = query.holes().stream().map(CallPlan.class::cast).distinct().toList();
    if (calls.isEmpty()) {
      return new Resolved(query, Map.of());
    }
    Query probe = query.fill(hole -> placeholder(calls, hole, LEAST_ESTIMATE));
    String plan = link.explain(probe, execution);
    Map<Integer, Placeholders.Use> found = Placeholders.findIn(Json.parse(plan));
    Map<Integer, Placeholders.Use> filtered =
        plan.contains("IN (...)") && calls.stream().anyMatch(call -> !call.keptKeys().isEmpty())
            ? LongLists.shortened(probe.sql())
                .map(sql -> Placeholders.findIn(Json.parse(link.explain(Query.of(sql), execution))))
                .orElse(found)
            : found;
    boolean joins = plan.contains("JOIN") || plan.contains("CROSS_PRODUCT");
    Map<CallPlan, Use> uses = new LinkedHashMap<>();
    Query resolved =
        query.fill(
            hole -> {
              int number = calls.indexOf((CallPlan) hole) + 1;
              Placeholders.Use use = found.get(number);
              if (use == null) {
                return placeholder(calls, hole, LEAST_ESTIMATE);
              } else if (use.scans > 1 && runs) {
                return table(hole);
              }
              Use planned =
                  uses.computeIfAbsent(
                      (CallPlan) hole,
                      call ->
                          use(
                              call,
                              use.columns,
                              wantedKeys(call, number, filtered.get(number)),
                              joins));
              return runs ? Query.of(hole) : placeholder(calls, hole, planned.estimatedRows());
            });
    return new Resolved(resolved, runs ? uses : Map.of());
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

  private @Nullable KeyCondition wantedKeys(
      CallPlan call, int number, Placeholders.@Nullable Use use) {
    return use == null || use.filter.isEmpty() || call.keptKeys().isEmpty()
        ? null
        : PlanFilter.onKeys(use.filter, number, call, state.options(execution).defaultCollation())
            .orElse(null);
  }

  private Use use(
      CallPlan call, Set<Integer> columns, @Nullable KeyCondition wanted, boolean joined) {
    CallTask task = call.task(List.copyOf(columns), execution.interceptor() != null, wanted);
    List<InputQuery> queries =
        // An interceptor records the rows in the order that the function gets them.
        InputQuery.of(
            task, state.options(execution).defaultCollation(), execution.interceptor() == null);
    Chain chain = chainOf(queries);
    CallStatistics statistics = execution.addCall(task, chain != null, timesKeys);
    boolean maps = call.site().function().factory() instanceof StageFactory stage && stage.isMap();
    List<Input> inputs = new ArrayList<>();
    long estimate = LEAST_ESTIMATE;
    for (InputQuery query : queries) {
      boolean partitioned = !task.scans().get(inputs.size()).input().isDimension();
      boolean anyOrder = maps || (query.shuffled() && chain == null);
      Resolved resolved = resolve(query.query());
      JsonNode plan = anyOrder || (joined && partitioned) ? planOf(resolved) : null;
      boolean parallel = plan != null && anyOrder && ParallelScan.suits(plan);
      inputs.add(new Input(query, resolved, parallel, partitioned ? chain : null));
      estimate += plan != null && joined ? estimatedRows(plan) : 0;
    }
    return new Use(task, statistics, estimate, inputs);
  }

  private @Nullable Chain chainOf(List<InputQuery> queries) {
    List<InputQuery> keyed = queries.stream().filter(InputQuery::shuffled).toList();
    return keyed.size() != 1
            || hasKeyword(keyed.get(0).query(), PIVOTS)
            || hasKeyword(keyed.get(0).query(), RECURSIVE)
        ? null
        : Chain.find(keyed.get(0), query -> Json.parse(link.explain(query, execution)))
            .orElse(null);
  }

  private JsonNode planOf(Resolved input) {
    Query query =
        input
            .query()
            .fill(hole -> Query.of(Placeholders.of(0, ((CallPlan) hole).output(), LEAST_ESTIMATE)));
    return Json.parse(link.explain(query, execution));
  }

  private static long estimatedRows(JsonNode plan) {
    return plan.findValues("Estimated Cardinality").stream()
        .mapToLong(JsonNode::asLong)
        .filter(rows -> rows > 0)
        .findFirst()
        .orElse(0);
  }

  private static Query placeholder(List<CallPlan> calls, Query.Hole hole, long rows) {
    CallPlan call = (CallPlan) hole;
    return Query.of(Placeholders.of(calls.indexOf(call) + 1, call.output(), rows));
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
    return Query.of("(SELECT * FROM ", name, ")");
  }

  private static boolean hasKeyword(Query query, Set<String> keywords) {
    return query.parts().stream()
        .anyMatch(
            part ->
                part instanceof Query.Text text
                    && keywords.contains(text.sql().strip().toUpperCase(Locale.ROOT)));
  }
}
