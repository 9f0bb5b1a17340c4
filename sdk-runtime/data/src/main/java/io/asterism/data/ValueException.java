package io.asterism.data;

/**
 * A value cannot be read or written without loss. The message is the end of a sentence whose
 * subject, the value or its column, is known to whoever catches it.
 */
public final class ValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ValueException(String problem) {
    super(problem);
  }

  /** Returns the same problem as one of the value around it, of which this is such a part. */
  ValueException in(String part) {
    return new ValueException("has " + part + " that " + getMessage());
  }
}
