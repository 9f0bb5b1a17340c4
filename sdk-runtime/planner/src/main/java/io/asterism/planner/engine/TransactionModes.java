package io.asterism.planner.engine;

/**
 * How a session's transactions behave. A statement outside a transaction counts as one of its own.
 *
 * @param readOnly whether changes to the database are refused
 * @param readCommitted whether each statement sees what others have committed before it, until the
 *     transaction first writes. Otherwise all its statements see one snapshot.
 * @param restricted whether the user may only read. That also refuses what a read-only transaction
 *     allows, such as writing a file.
 */
public record TransactionModes(boolean readOnly, boolean readCommitted, boolean restricted) {
  public static final TransactionModes DEFAULT = new TransactionModes(false, false);

  public TransactionModes {
    readOnly |= restricted;
  }

  public TransactionModes(boolean readOnly, boolean readCommitted) {
    this(readOnly, readCommitted, false);
  }
}
