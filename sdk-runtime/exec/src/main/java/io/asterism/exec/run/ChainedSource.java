package io.asterism.exec.run;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.error.SqlState;
import io.asterism.exec.contract.CallSite;
import io.asterism.exec.shuffle.Ordering;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The output of a call that keeps its keys and order, as the input of another. It comes share by
 * share: each has whole partitions in order, but the next may start again at a lower key.
 */
public final class ChainedSource implements BatchSource {
  private final CallRun call;
  private final List<Integer> columns;
  private final Ordering ordering;
  private BatchSource share = () -> null;
  private @Nullable Batch lastRow;
  private boolean closed;

  /** Takes over a call; {@code columns} picks, from its batches, those that the ordering means. */
  public ChainedSource(CallRun call, List<Integer> columns, Ordering ordering) {
    this.call = call;
    this.columns = columns;
    this.ordering = ordering;
  }

  /** Moves to the next share, and says whether there was one. */
  boolean nextShare() {
    BatchSource next = call.nextShare();
    share = next == null ? () -> null : next;
    lastRow = null;
    return next != null;
  }

  /** Returns more of the current share's rows, or null at its end. */
  @Override
  public @Nullable Batch next() {
    Batch emitted = share.next();
    if (emitted == null) {
      return null;
    }
    Batch batch = emitted.select(columns);
    Batch firstRow = batch.slice(batch.from(), batch.from() + 1);
    if (!ordering.isSorted(List.of(batch))
        || (lastRow != null && !ordering.isSorted(List.of(lastRow, firstRow)))) {
      CallSite site = call.site();
      throw site.error(
          SqlState.FUNCTION_FAILED,
          "it declares keepKeysAndOrder, but emitted rows out of order",
          site.position());
    }
    lastRow = batch.slice(batch.to() - 1, batch.to());
    return ordering.arrange(batch);
  }

  @Override
  public void cancel() {
    call.cancel();
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      call.close();
    }
  }
}
