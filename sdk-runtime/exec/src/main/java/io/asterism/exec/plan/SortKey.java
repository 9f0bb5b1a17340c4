package io.asterism.exec.plan;

import java.io.Serializable;

/** One column to order by. */
public record SortKey(int column, boolean ascending, boolean nullsFirst) implements Serializable {
  /** Returns the same direction for another column. */
  public SortKey on(int other) {
    return new SortKey(other, ascending, nullsFirst);
  }
}
