package io.asterism.duckdb;

import io.asterism.core.data.Batch;
import io.asterism.core.data.BatchSource;
import io.asterism.core.run.Execution;
import org.jspecify.annotations.Nullable;

/** The rows of one input of a call. Its query starts when they are first asked for. */
final class InputRows implements BatchSource {
  private final InputQuery input;
  private final CallStreams nested;
  private final Link link;
  private final StatementRunner runner;
  private final boolean ownsLink;
  private final Execution execution;
  private @Nullable BatchSource rows;
  private int followed;
  private boolean closed;

  InputRows(
      InputQuery input,
      CallStreams nested,
      Link link,
      StatementRunner runner,
      boolean ownsLink,
      Execution execution) {
    this.input = input;
    this.nested = nested;
    this.link = link;
    this.runner = runner;
    this.ownsLink = ownsLink;
    this.execution = execution;
  }

  @Override
  public @Nullable Batch next() {
    if (rows == null) {
      rows = runner.runInput(nested.start(), input.types(), execution);
    }
    Batch batch = rows.next();
    while (batch == null && followed < input.following().size()) {
      rows.close();
      // If the next query fails to start, this one must not be closed again.
      rows = () -> null;
      rows = runner.runInput(input.following().get(followed++), input.types(), execution);
      batch = rows.next();
    }
    return batch;
  }

  @Override
  public void cancel() {
    nested.stop();
    link.kill();
  }

  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    nested.stop();
    try (Link owned = ownsLink ? link : null;
        nested) {
      if (rows != null) {
        rows.close();
      }
    }
  }
}
