package io.asterism.duckdb;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.exec.shuffle.Ordering;
import io.asterism.exec.shuffle.UnsortedSource;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of a keyed input that the runtime sorts. */
final class UnsortedRows implements UnsortedSource {
  private final BatchSource rows;
  private final Ordering ordering;
  private final UnaryOperator<BatchSource> engineSort;
  private volatile BatchSource sorted = () -> null;
  private volatile boolean cancelled;
  private boolean closed;

  UnsortedRows(BatchSource rows, Ordering ordering, UnaryOperator<BatchSource> engineSort) {
    this.rows = rows;
    this.ordering = ordering;
    this.engineSort = engineSort;
  }

  @Override
  public Ordering ordering() {
    return ordering;
  }

  @Override
  public @Nullable Batch next() {
    return rows.next();
  }

  @Override
  public BatchSource sortInEngine(BatchSource some) {
    sorted = engineSort.apply(some).map(ordering::arrange);
    if (cancelled) {
      sorted.cancel();
    }
    return sorted;
  }

  @Override
  public void cancel() {
    cancelled = true;
    rows.cancel();
    sorted.cancel();
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      try (rows) {
        sorted.close();
      }
    }
  }
}
