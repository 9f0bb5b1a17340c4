package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import io.asterism.api.SqlType;
import io.asterism.duckdb.capi.Expression;
import io.asterism.duckdb.capi.Expression.Operation;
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
  /** No filter of the query's own compares a hash with this, and so is taken for ours. */
  private static final String MARK = "6843279150462187393";

  /**
   * Has the optimizer trace the query's columns through views, CTEs and subqueries: it moves a
   * filter on all of them down to the call, and offers it there in the call's own columns.
   */
  static Optional<Chain> find(InputQuery input, Function<Query, QueryPlan> explain) {
    List<Query.Hole> holes = input.query().holes();
    if (holes.size() != 1 || !(holes.get(0) instanceof CallPlan call) || !call.keepsPartitions()) {
      return Optional.empty();
    }
    List<SqlType> types = input.types();
    String names =
        IntStream.range(0, types.size()).mapToObj(InputPlan::columnName).collect(joining(", "));
    List<List<Expression>> scans;
    try (Placeholders placeholders = new Placeholders(true)) {
      Query rows = input.query().fill(hole -> placeholders.noted(0, call, 1));
      String test = ") AS t(%1$s) WHERE system.main.hash(%1$s) = %2$s".formatted(names, MARK);
      if (!explain.apply(Query.of("FROM (", rows, test)).onlyProjectsAPlaceholder()) {
        return Optional.empty();
      }
      scans = placeholders.filtersOn(0);
    }
    return Optional.of(new Chain(call, hashedColumns(scans)))
        .filter(chain -> chain.types().equals(types) && chain.has(input.ordering()));
  }

  /** Returns the columns in our filter, if that is all there is and it has only columns. */
  private static List<Integer> hashedColumns(List<List<Expression>> scans) {
    if (scans.size() == 1
        && scans.get(0).size() == 1
        && scans.get(0).get(0) instanceof Operation test
        && test.operands().contains(new Expression.Constant(MARK, "UBIGINT"))
        && test.operands().get(0) instanceof Operation hash
        && hash.operands().stream().allMatch(Expression.Column.class::isInstance)) {
      return hash.operands().stream().map(each -> ((Expression.Column) each).index() - 1).toList();
    }
    return List.of();
  }

  private boolean has(Ordering ordering) {
    return call.keeps(
        ordering.grouping().stream().map(columns::get).toList(),
        ordering.order().stream().map(sort -> sort.on(columns.get(sort.column()))).toList());
  }

  private List<SqlType> types() {
    return columns.stream().map(column -> call.output().get(column).type()).toList();
  }
}
