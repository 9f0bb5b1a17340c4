package io.asterism.cli.output;

import io.asterism.data.Batch;
import java.io.IOException;

/** Writes the rows of one result. */
interface RowWriter {
  void write(Batch batch) throws IOException;

  /** Comes after the last batch. A result that fails is never finished. */
  default void finish() throws IOException {}
}
