package io.asterism.planner.plan;

import io.asterism.api.SqlType;
import io.asterism.error.QueryException;
import io.asterism.exec.plan.SortKey;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.SelectBlock;
import io.asterism.planner.sql.Token;
import java.util.List;
import java.util.Map;

/**
 * A SELECT with installed aggregates or {@code CGROUP BY}, for an engine to parse and rewrite. Its
 * clauses have had their own calls planned.
 */
public interface GroupedSelect {
  /**
   * One use of an installed aggregate.
   *
   * @param arguments columns of the rows
   * @param constants the text of each argument that is a constant, or of its elements, by its index
   * @param filter the boolean column that says which rows count, or -1
   */
  record Use(
      String name,
      int position,
      List<Integer> arguments,
      Map<Integer, List<String>> constants,
      int filter) {}

  Dialect dialect();

  /** Returns a clause with its keywords, or an empty query. */
  Query clause(SelectBlock.Part part);

  /** Returns a clause without its keywords. */
  Query content(SelectBlock.Part part);

  /** Returns the SELECT as the user wrote it, for pointing at things. */
  List<Token> tokens();

  /**
   * Returns a query over the SELECT's tables with the CTEs that it needs in order to stand alone.
   */
  Query standAlone(Query query);

  /**
   * Adds to an error from running the SELECT alone, if a row of an outer query may be the reason.
   */
  QueryException explainOuterReference(QueryException error);

  /** Says whether a function's name, with any qualifier, means an installed aggregate. */
  boolean isInstalled(List<String> name);

  /** Returns what an installed aggregate gives for some arguments, as in {@link Use}. */
  SqlType resultType(
      String name, int position, List<SqlType> types, Map<Integer, List<String>> constants);

  /**
   * Plans installed aggregates, and returns a subquery of each group's keys and then their results.
   *
   * @param rows stands alone; its columns are named by {@link InputPlan#columnName}, keys first
   * @param accumulation the {@code CGROUP BY} keys, which are the last keys, in the order to add up
   */
  Query aggregate(Query rows, int keys, List<SortKey> accumulation, List<Use> uses);
}
