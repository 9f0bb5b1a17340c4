package io.asterism.duckdb.transfer;

import io.asterism.api.SqlType;
import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.Column;
import io.asterism.data.Layout;
import io.asterism.duckdb.capi.Chunk;
import io.asterism.duckdb.capi.DuckResult;
import io.asterism.duckdb.capi.Vector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a streaming result as batches. */
public final class ChunkReader implements AutoCloseable {
  private final DuckResult result;
  private final List<SqlType> stored;
  private final List<SqlType> types;
  private final List<VectorReader> readers;
  private final Vector[] vectors;
  private final int mostRows;
  private final int mostBytes;
  private final int bytesPerColumn;
  private @Nullable Chunk chunk;
  private int nextRow;
  private Column[] previous = {};

  /**
   * Takes over a result, and reads its first rows, so that an early error comes at once.
   *
   * @param stored the types of the result's columns, by which their memory is read
   * @param types those of the batches' columns, which have the same layouts
   */
  public ChunkReader(
      DuckResult result, List<SqlType> stored, List<SqlType> types, BatchLimits limits) {
    this.result = result;
    this.stored = stored;
    this.types = types;
    readers = stored.stream().map(TransferSql::readableType).map(VectorReader::new).toList();
    vectors = new Vector[types.size()];
    mostRows = limits.batchRows(types.size());
    mostBytes = limits.batchBytes(types.size());
    long ofAnySize = types.stream().filter(type -> Layout.of(type) != Layout.LONG).count();
    bytesPerColumn = (int) (mostBytes / Math.max(1, ofAnySize));
    fetch();
  }

  private void fetch() {
    releaseChunk();
    nextRow = 0;
    chunk = result.fetch();
    for (int i = 0; chunk != null && i < vectors.length; i++) {
      SqlType type = readers.get(i).type();
      vectors[i] = type.equals(stored.get(i)) ? chunk.vector(i) : chunk.cast(i, type.getName());
    }
  }

  public @Nullable Batch next() {
    if (chunk == null) {
      return null;
    }
    Column[] columns = new Column[types.size()];
    Arrays.setAll(
        columns, i -> previous.length == 0 ? new Column(types.get(i), 0) : previous[i].emptyLike());
    previous = columns;
    int rows = 0;
    long bytes = 0;
    while (chunk != null && rows < mostRows && bytes < mostBytes) {
      int end = Math.min(chunk.size(), nextRow + mostRows - rows);
      for (int i = 0; i < columns.length; i++) {
        end = readers.get(i).endWithin(vectors[i], nextRow, end, bytesPerColumn);
      }
      for (int i = 0; i < columns.length; i++) {
        readers.get(i).read(vectors[i], nextRow, end, columns[i]);
        bytes += columns[i].byteSize(rows, columns[i].size());
      }
      rows += end - nextRow;
      nextRow = end;
      if (nextRow == chunk.size()) {
        fetch();
      }
    }
    return new Batch(columns, 0, rows);
  }

  private void releaseChunk() {
    if (chunk != null) {
      chunk.close();
      chunk = null;
    }
  }

  @Override
  public void close() {
    releaseChunk();
    result.close();
  }
}
