package io.asterism.exec.rows;

import io.asterism.api.RowIterator;
import io.asterism.data.Batch;
import org.jspecify.annotations.Nullable;

/** A cursor that the runtime's own functions can read many rows at a time. */
public interface BatchIterator extends RowIterator {
  /** Returns the next rows, with the columns that the function reads in their order, or null. */
  @Nullable Batch nextRows();

  /** Throws {@link Stopped} if the query has ended, as advancing would. */
  void checkNotStopped();
}
