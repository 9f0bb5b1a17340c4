package io.asterism.duckdb.capi;

import java.util.function.Consumer;
import java.util.function.Supplier;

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

  /**
   * Appends rows that a writer puts into a vector of this one's type. Writers start at a vector's
   * first row, so later rows go through a scratch vector, which an idle connection makes.
   */
  public void append(
      int rows, String type, Supplier<DuckConnection> connection, Consumer<OutputVector> writer) {
    if (size == 0) {
      writer.accept(new OutputVector(handle, rows));
      size = rows;
      return;
    }
    try (ScratchVectors scratch = new ScratchVectors()) {
      long vector = scratch.create(connection.get().factory(), type);
      writer.accept(new OutputVector(vector, rows));
      append(Vector.flattened(vector), rows);
    }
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
