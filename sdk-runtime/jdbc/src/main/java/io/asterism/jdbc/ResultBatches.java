package io.asterism.jdbc;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The batches of one result, up to a number of rows. It lets go of them as soon as they end. */
final class ResultBatches implements BatchSource {
  private final BatchSource source;
  private final Set<ResultBatches> unfinished;
  private long left;
  private volatile @Nullable String abandoned;

  /**
   * @param most 0 for all
   * @param unfinished has these rows in it until they end
   */
  ResultBatches(BatchSource source, long most, Set<ResultBatches> unfinished) {
    this.source = source;
    this.unfinished = unfinished;
    left = most == 0 ? Long.MAX_VALUE : most;
    unfinished.add(this);
  }

  @Override
  public @Nullable Batch next() {
    if (abandoned != null) {
      throw new QueryException(
          SqlState.BAD_TRANSACTION_STATE, "the result ended when " + abandoned);
    }
    Batch batch = left == 0 ? null : source.next();
    if (batch != null && batch.size() > left) {
      batch = batch.slice(batch.from(), batch.from() + (int) left);
    }
    left = batch == null ? 0 : left - batch.size();
    if (left == 0) {
      close();
    }
    return batch;
  }

  /** Closes the rows under their reader, who gets an error rather than a short result. */
  void abandon(String when) {
    abandoned = when;
    close();
  }

  @Override
  public void close() {
    if (unfinished.remove(this)) {
      source.close();
    }
  }
}
