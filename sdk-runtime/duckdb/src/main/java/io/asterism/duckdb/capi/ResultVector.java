package io.asterism.duckdb.capi;

/**
 * The vector to which a function appends its results, which may hold earlier ones. It is valid only
 * within the callback.
 */
public final class ResultVector {
  private final long handle;
  private int size;

  ResultVector(long handle, int size) {
    this.handle = handle;
    this.size = size;
  }

  /** Returns room for more rows, which the caller must fill. */
  public OutputVector extend(int rows) {
    OutputVector room = new OutputVector(handle, size, rows);
    size += rows;
    return room;
  }

  /** Appends the first rows of a vector of the same type, one value at a time. */
  public void append(Vector values, int rows) {
    Frame.run(failure -> CApi.vector_set_size(handle, (long) size + rows, failure));
    for (int row = 0; row < rows; row++) {
      try (Frame frame = Frame.open()) {
        frame.check(
            CApi.vector_set_value(handle, size++, values.value(row, frame), frame.failure()));
      }
    }
  }
}
