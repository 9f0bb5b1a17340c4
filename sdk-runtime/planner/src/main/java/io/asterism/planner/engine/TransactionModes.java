package io.asterism.planner.engine;

/**
 * How a session's transactions behave. A statement outside a transaction counts as one of its own.
 *
 * @param readOnly whether changes to the database are refused
 * @param readCommitted whether each statement sees what others have committed before it, until the
 *     transaction first writes. Otherwise all its statements see one snapshot.
 */
public record TransactionModes(boolean readOnly, boolean readCommitted) {
  public static final TransactionModes DEFAULT = new TransactionModes(false, false);
}
