package io.asterism.exec.contract;

import io.asterism.api.ColumnDefinition;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What a function's constructor asked for. Every instance for one call must ask for the same.
 *
 * @param sourceColumns for each output column, the input column passed through, or -1
 * @param source the input that is passed through, or -1
 */
public record Agreement(
    List<ColumnDefinition> output,
    List<Integer> sourceColumns,
    int source,
    boolean keepsKeysAndOrder,
    List<Reads> reads)
    implements Serializable {

  /**
   * What the function reads of one input.
   *
   * @param expressions SQL for the columns that follow the input's own
   */
  public record Reads(Set<Integer> columns, List<String> expressions) implements Serializable {}
}
