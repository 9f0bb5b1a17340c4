package io.asterism.planner.sql;

/** The tokens from one index up to, not including, another. */
public record Span(int from, int to) {
  public int size() {
    return to - from;
  }

  public boolean isEmpty() {
    return to <= from;
  }

  public boolean contains(int index) {
    return index >= from && index < to;
  }
}
