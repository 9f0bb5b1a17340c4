package io.asterism.exec.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.exec.contract.AggregateSite;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * The installed aggregates of one SELECT.
 *
 * @param keyColumns the keys' values, then a grouping column for each key that needs one
 * @param grouping for each key, the key column that says whether two rows are in one group
 */
public record AggregationPlan(
    List<ColumnDefinition> keyColumns, List<Integer> grouping, List<Use> uses)
    implements Serializable {
  /**
   * One aggregate.
   *
   * @param position where it is in the user's text
   * @param constants the text of each argument that is a constant, or of its elements, by its index
   * @param arguments the map stage's input columns that are its arguments
   * @param filter the boolean input column that says which rows count, or -1
   */
  public record Use(
      String function,
      int position,
      List<SqlType> argumentTypes,
      Map<Integer, List<String>> constants,
      AggregateSite.Terms terms,
      List<Integer> arguments,
      int filter)
      implements Serializable {}
}
