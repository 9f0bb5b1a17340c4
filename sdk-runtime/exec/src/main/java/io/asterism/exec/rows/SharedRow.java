package io.asterism.exec.rows;

import io.asterism.api.RowHolder;

/** A row that is held where it lies, in a batch that never changes. */
final class SharedRow extends ColumnRow implements RowHolder {
  SharedRow(RowShape shape, RowColumns frame) {
    super(shape, frame);
  }
}
