package io.asterism.api;

/** One share of the rows in a pass of an {@link IterativeFunction}. */
public interface NumberedRows extends RowIterator {
  /**
   * Returns the current row's place among all the rows of the pass, from 0. A row has the same
   * number in every pass, so a hash of the number and a seed draws a sample that stays the same.
   */
  long getRowNumber();
}
