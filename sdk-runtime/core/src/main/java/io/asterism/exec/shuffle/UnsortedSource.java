package io.asterism.exec.shuffle;

import io.asterism.data.BatchSource;

/** The rows of a keyed input as an engine reads them, in no order. */
public interface UnsortedSource extends BatchSource {
  Ordering ordering();

  /**
   * Has the engine sort some of these rows, and returns them with the scan's columns. The result
   * ends with this source.
   */
  BatchSource sortInEngine(BatchSource some);
}
