package io.asterism.exec.shuffle;

import io.asterism.data.Column;

/** Some rows in an engine's own memory, which can be copied to the heap. */
public interface EngineRows {
  int size();

  /**
   * Appends a range of the rows to columns, and returns where it stopped. It stops early rather
   * than go far past so many bytes, but always copies at least one row.
   */
  int appendTo(Column[] columns, int from, int to, long bytes);
}
