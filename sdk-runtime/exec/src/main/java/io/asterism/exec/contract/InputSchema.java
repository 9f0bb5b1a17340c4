package io.asterism.exec.contract;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.InputInfo.Distribution;
import io.asterism.api.InputInfo.OrderKey;
import io.asterism.api.InputInfo.PartitionKey;
import java.io.Serializable;
import java.util.List;

/**
 * What a function is told about one input.
 *
 * @param position where the input is in the user's text
 */
public record InputSchema(
    String alias,
    int position,
    Distribution distribution,
    List<ColumnDefinition> columns,
    List<PartitionKey> keys,
    List<ColumnDefinition> keyColumns,
    List<OrderKey> order)
    implements Serializable {
  public InputSchema {
    columns = List.copyOf(columns);
  }

  /** Returns words for a message. */
  public String label() {
    return alias.isEmpty() ? "the input" : "the input " + alias;
  }
}
