package io.asterism.exec.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.InputInfo;
import io.asterism.exec.contract.InputSchema;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What an engine must supply for one input: batches with the {@code scanned} columns, followed by
 * one grouping column for each key.
 *
 * <p>Grouping columns are equal where {@code GROUP BY} would find the keys equal. They are of a
 * type without children or a collation, and the rows come ordered by them (numbers by value, bytes
 * unsigned, NaN and then NULL last) and then by {@code order}.
 *
 * @param columns the input's own, then added expressions, then keys and orders that are not among
 *     those. The other components refer to columns by their index in this list
 * @param single whether the key is the constant of {@code PARTITION BY 1}
 * @param readable the columns that the function may read
 * @param shortcut the line of {@code EXPLAIN} that says how the engine skips rows, or ""
 */
public record TaskInput(
    InputSchema schema,
    List<ColumnDefinition> columns,
    List<Integer> keys,
    boolean single,
    List<SortKey> order,
    Set<Integer> readable,
    List<Integer> scanned,
    String shortcut)
    implements Serializable {

  public boolean isDimension() {
    return schema.distribution() == InputInfo.Distribution.DIMENSION;
  }
}
