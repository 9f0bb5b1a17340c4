package io.asterism.duckdb.capi;

/** A failure that DuckDB has reported. The message is its own, which may be JSON. */
public final class EngineException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private static final int METADATA_DEFERRED = 2005;
  static final int PARAMETER_NOT_RESOLVED = 5010;

  private final int code;

  EngineException(int code, String message) {
    super(message);
    this.code = code;
  }

  /** Makes an error that the binding itself has found, with the API's code for a misuse. */
  EngineException(String message) {
    this(1, message);
  }

  /** Makes the error that has DuckDB bind a statement again, once its parameters have values. */
  public static EngineException awaitingParameters() {
    return new EngineException(PARAMETER_NOT_RESOLVED, "a parameter has no value yet");
  }

  /** Says whether the question that failed can be answered only once the statement has begun. */
  boolean isDeferred() {
    return code == METADATA_DEFERRED;
  }

  /** Says whether the question that failed is about a parameter that has no value yet. */
  boolean awaitsParameters() {
    return code == PARAMETER_NOT_RESOLVED;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
