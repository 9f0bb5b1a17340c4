package io.asterism.planner.engine;

import io.asterism.api.ColumnDefinition;
import io.asterism.data.BatchSource;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/**
 * What a statement gives: rows, which its reader closes, or a count.
 *
 * @param columns empty if the statement is not one that gives rows
 * @param updateCount how many rows it changed, or -1 if it is not one that counts them
 * @param zone the session's time zone, in which instants are shown
 */
public record Result(
    List<ColumnDefinition> columns, BatchSource rows, long updateCount, ZoneId zone) {
  public static Result ofCount(long updateCount) {
    return new Result(List.of(), () -> null, updateCount, ZoneOffset.UTC);
  }

  public boolean hasRows() {
    return !columns.isEmpty();
  }

  public Result withRows(BatchSource otherRows) {
    return new Result(columns, otherRows, updateCount, zone);
  }
}
