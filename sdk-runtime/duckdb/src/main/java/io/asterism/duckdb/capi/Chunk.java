package io.asterism.duckdb.capi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** Up to {@link #CAPACITY} rows of a query. Its vectors must not be used after it is closed. */
public final class Chunk implements AutoCloseable {
  public static final int CAPACITY = 2048;

  private final IntToLongFunction vectors;
  private final Factory factory;
  private final int size;

  /** This chunk's handle if it has one, and those of the chunks that hold its casts. */
  private final List<Long> owned = new ArrayList<>();

  /** Takes over one of DuckDB's chunks. */
  Chunk(long handle, Factory factory) {
    this(
        (int) Frame.get((result, failure) -> CApi.data_chunk_get_size(handle, result, failure)),
        column -> vectorOf(handle, column),
        factory);
    owned.add(handle);
  }

  /** Borrows vectors, which are given by their index. */
  Chunk(int size, IntToLongFunction vectors, Factory factory) {
    this.size = size;
    this.vectors = vectors;
    this.factory = factory;
  }

  public int size() {
    return size;
  }

  public Vector vector(int column) {
    return Vector.flattened(vectors.applyAsLong(column));
  }

  /** Returns a column as the engine casts it to another type. */
  public Vector cast(int column, String type) {
    try (Frame frame = Frame.open()) {
      long types = frame.longs(factory.type(type, frame));
      long holder =
          Frame.get(
              (result, failure) ->
                  CApi.data_chunk_create(factory.handle(), types, 1, result, failure));
      owned.add(holder);
      long source = vectors.applyAsLong(column);
      long target = vectorOf(holder, 0);
      frame.check(
          CApi.vector_cast(
              factory.handle(), source, target, 0, frame.result(0), 0, frame.failure()));
      return Vector.flattened(target);
    }
  }

  static long vectorOf(long chunk, int column) {
    return Frame.get(
        (result, failure) -> CApi.data_chunk_get_vector(chunk, column, result, failure));
  }

  @Override
  public void close() {
    owned.forEach(chunk -> Frame.destroy(chunk, CApi::data_chunk_destroy));
    owned.clear();
  }
}
