package io.asterism.exec.rows;

import io.asterism.api.ColumnDefinition;
import io.asterism.exec.plan.TaskInput;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * How the column indexes that a function uses map to the columns that were actually read.
 *
 * @param label what the rows are, for messages
 * @param ownColumns how many columns the function is told that there are
 * @param stored for each column of a batch, its index among {@code columns}
 */
record RowShape(
    String label,
    List<ColumnDefinition> columns,
    int ownColumns,
    List<Integer> stored,
    Set<Integer> readable,
    TypedReaders readers) {

  RowShape(
      String label,
      List<ColumnDefinition> columns,
      int ownColumns,
      List<Integer> stored,
      Set<Integer> readable) {
    this(
        label,
        columns,
        ownColumns,
        stored,
        readable,
        new TypedReaders(columns.subList(0, ownColumns)));
  }

  static RowShape of(TaskInput input) {
    int own = input.schema().columns().size();
    return new RowShape(
        input.schema().label(), input.columns(), own, input.scanned(), input.readable());
  }

  static RowShape ofAll(String label, List<ColumnDefinition> columns) {
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    return new RowShape(label, columns, columns.size(), all, Set.copyOf(all));
  }
}
