package io.asterism.exec.contract;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.InputInfo.Distribution;
import io.asterism.api.InputInfo.OrderKey;
import io.asterism.api.InputInfo.PartitionKey;
import io.asterism.api.SqlType;
import java.util.List;
import java.util.function.Function;

/**
 * What a function is told about one input.
 *
 * @param position where the input is in the user's text
 * @param expressionTypes gives the type of a SQL expression over the input
 */
public record InputSchema(
    String alias,
    int position,
    Distribution distribution,
    List<ColumnDefinition> columns,
    List<PartitionKey> keys,
    List<ColumnDefinition> keyColumns,
    List<OrderKey> order,
    Function<String, SqlType> expressionTypes) {

  /** Returns words for a message. */
  public String label() {
    return alias.isEmpty() ? "the input" : "the input " + alias;
  }
}
