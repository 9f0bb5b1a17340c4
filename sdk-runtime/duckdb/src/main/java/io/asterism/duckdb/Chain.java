package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.api.SqlType;
import io.asterism.exec.shuffle.Ordering;
import io.asterism.planner.plan.CallPlan;
import io.asterism.planner.plan.InputPlan;
import io.asterism.planner.plan.Query;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * An input that is just columns of another call's output, with that call's keys and order. It can
 * be read straight from the call.
 *
 * @param columns for each column of the input's query, the call's column that it is
 */
record Chain(CallPlan call, List<Integer> columns) {
  private static final int NUMBER = 1;

  /**
   * Has the optimizer trace the query's columns through views, CTEs and subqueries: it moves a
   * filter on all of them down to the call, and writes it in the call's own columns.
   */
  static Optional<Chain> find(InputQuery input, Function<Query, JsonNode> explain) {
    List<Query.Hole> holes = input.query().holes();
    if (holes.size() != 1 || !(holes.get(0) instanceof CallPlan call) || !call.keepsPartitions()) {
      return Optional.empty();
    }
    List<SqlType> types = input.types();
    String names =
        IntStream.range(0, types.size()).mapToObj(InputPlan::columnName).collect(joining(", "));
    Query rows = input.query().fill(hole -> Query.of(Placeholders.of(NUMBER, call.output(), 1)));
    JsonNode step =
        explain
            .apply(Query.of("FROM (", rows, ") AS t(" + names + ") WHERE " + test(names)))
            .get(0);
    while (step.path("name").asText().equals("PROJECTION")) {
      step = step.path("children").path(0);
    }
    if (!step.path("name").asText().equals("FILTER")
        || !Placeholders.isScan(step.path("children").path(0))) {
      return Optional.empty();
    }
    String filter = step.path("extra_info").path("Expression").asText();
    Chain chain = new Chain(call, Placeholders.columnsIn(filter, call.output().size()));
    return filter.equals(test(chain.planned()))
            && chain.types().equals(types)
            && chain.has(input.ordering())
        ? Optional.of(chain)
        : Optional.empty();
  }

  private static String test(String columns) {
    return "(hash(" + columns + ") = 0)";
  }

  private boolean has(Ordering ordering) {
    return call.keeps(
        ordering.grouping().stream().map(columns::get).toList(),
        ordering.order().stream().map(sort -> sort.on(columns.get(sort.column()))).toList());
  }

  private List<SqlType> types() {
    return columns.stream().map(column -> call.output().get(column).type()).toList();
  }

  private String planned() {
    return columns.stream()
        .map(column -> Placeholders.planned(NUMBER, column, call.output().get(column).type()))
        .collect(joining(", "));
  }
}
