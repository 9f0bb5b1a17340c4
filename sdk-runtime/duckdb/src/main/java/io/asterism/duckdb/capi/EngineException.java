package io.asterism.duckdb.capi;

/** A failure that DuckDB has reported. The message is its own, which may be JSON. */
public final class EngineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int code;

  EngineException(int code, String message) {
    super(message);
    this.code = code;
  }

  /** Makes an error that the binding itself has found, with the API's code for a misuse. */
  EngineException(String message) {
    this(1, message);
  }

  int code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
