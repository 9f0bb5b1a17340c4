package io.asterism.error;

import org.jspecify.annotations.Nullable;

/** Why a statement failed, in words for whoever wrote it. */
public final class QueryException extends RuntimeException {
  /** The position of an error that belongs to no one place in the statement. */
  public static final int NOWHERE = -1;

  private static final long serialVersionUID = 1L;

  private final SqlState state;
  private final int position;
  private @Nullable String function;

  public QueryException(SqlState state, String message) {
    this(state, message, NOWHERE, null);
  }

  public QueryException(SqlState state, String message, int position) {
    this(state, message, position, null);
  }

  public QueryException(SqlState state, String message, int position, @Nullable Throwable cause) {
    super(message, cause);
    this.state = state;
    this.position = position;
  }

  /** Names the function whose error this is, and returns this. */
  public QueryException blaming(@Nullable String name) {
    function = name;
    return this;
  }

  /** Returns the function that failed or refused its call, if one did. */
  public @Nullable String function() {
    return function;
  }

  public SqlState state() {
    return state;
  }

  /** Returns the index of the character at fault in the user's text, or {@link #NOWHERE}. */
  public int position() {
    return position;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
