package io.asterism.exec.contract;

import io.asterism.api.IllegalUsageException;

/** A usage error that knows which part of the call is at fault. */
final class UsageError extends IllegalUsageException {
  private static final long serialVersionUID = 1L;

  private final int position;

  UsageError(String message, int position) {
    super(message);
    this.position = position;
  }

  int position() {
    return position;
  }
}
