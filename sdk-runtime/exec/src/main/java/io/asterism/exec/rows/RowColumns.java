package io.asterism.exec.rows;

import io.asterism.data.Column;
import org.jspecify.annotations.Nullable;

/** The columns of one batch, arranged for quick access by a row view. */
final class RowColumns {
  final Column[] stored;

  /** By the function's index; null where it has not declared that it reads the column. */
  final @Nullable Column[] readable;

  /** Whether the columns are a batch's, which no longer change and so can be passed on. */
  final boolean isFinal;

  RowColumns(RowShape shape, Column[] stored) {
    this(shape, stored, false);
  }

  RowColumns(RowShape shape, Column[] stored, boolean isFinal) {
    this.stored = stored;
    this.isFinal = isFinal;
    readable = new Column[shape.columns().size()];
    for (int slot = 0; slot < stored.length; slot++) {
      int index = shape.stored().get(slot);
      readable[index] = shape.readable().contains(index) ? stored[slot] : null;
    }
  }
}
