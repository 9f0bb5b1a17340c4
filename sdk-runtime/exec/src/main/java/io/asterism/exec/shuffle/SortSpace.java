package io.asterism.exec.shuffle;

import io.asterism.data.Column;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that one sort works in, kept for the next sort of the same input. New ones would be
 * outside the cache, and would be most of a call's garbage.
 */
final class SortSpace {
  /** The numbers of the rows, and the digit of each that is being sorted. */
  int[] rows = {};

  long[] digits = {};
  int[] spareRows = {};
  long[] spareDigits = {};

  /** Where each column's pieces are joined. */
  final @Nullable Column[] joined;

  SortSpace(int columns) {
    joined = new Column[columns];
  }

  /** Numbers so many rows from 0. */
  void reset(int count) {
    if (rows.length < count) {
      rows = new int[count];
      digits = new long[count];
    }
    int[] numbers = rows;
    for (int i = 0; i < count; i++) {
      numbers[i] = i;
    }
  }

  void reserveSpare(int count) {
    if (spareRows.length < count) {
      spareRows = new int[count];
      spareDigits = new long[count];
    }
  }
}
