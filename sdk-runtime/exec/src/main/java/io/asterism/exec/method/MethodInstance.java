package io.asterism.exec.method;

import io.asterism.data.Batch;
import io.asterism.data.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thread's means to call a method. Its methods throw whatever the author's method does. */
public final class MethodInstance implements AutoCloseable {
  private final Invocation invocation;
  private final @Nullable Object target;
  private final @Nullable AutoCloseable owned;

  MethodInstance(Invocation invocation, @Nullable Object target, @Nullable AutoCloseable owned) {
    this.invocation = invocation;
    this.target = target;
    this.owned = owned;
  }

  /** Appends the result of each row, and runs {@code checkIn} between them. */
  public void evaluate(Batch arguments, Column results, Runnable checkIn) throws Throwable {
    Column[] columns = columnsOf(arguments);
    invocation.loop.run(
        target, columns, strictAmong(columns), arguments.from(), arguments.to(), results, checkIn);
  }

  /**
   * Calls a method that returns rows. Each of them is appended to a column of structs, and then
   * {@code appended} runs.
   */
  public void stream(Batch arguments, int row, Column structs, Runnable appended) throws Throwable {
    Column[] columns = columnsOf(arguments);
    if (!hasNull(strictAmong(columns), row)) {
      Object rows = (Object) invocation.call.invokeExact(target, columns, row);
      invocation.rows().forEach(rows, structs, appended);
    }
  }

  private static Column[] columnsOf(Batch batch) {
    Column[] columns = new Column[batch.columnCount()];
    Arrays.setAll(columns, batch::column);
    return columns;
  }

  private Column[] strictAmong(Column[] columns) {
    Column[] strict = new Column[invocation.required.length];
    int count = 0;
    for (int argument : invocation.required) {
      strict[count] = columns[argument];
      count += columns[argument].mayHaveNulls() ? 1 : 0;
    }
    return Arrays.copyOf(strict, count);
  }

  static boolean hasNull(Column[] columns, int row) {
    for (Column column : columns) {
      if (column.isNull(row)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void close() throws Exception {
    if (owned != null) {
      owned.close();
    }
  }
}
