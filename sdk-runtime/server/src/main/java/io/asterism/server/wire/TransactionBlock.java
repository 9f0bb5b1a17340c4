package io.asterism.server.wire;

import io.asterism.error.SqlState;
import io.asterism.planner.engine.TransactionModes;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Tokens;
import io.asterism.server.wire.values.ClientError;
import java.util.Map;
import java.util.Set;

/** PostgreSQL's rules for transactions, over the engine's. */
final class TransactionBlock {
  private enum State {
    IDLE,
    /** Holds the statements of one request together, although the client began nothing. */
    IMPLICIT,
    OPEN,
    /** Already rolled back, but the client has yet to say that it knows. */
    FAILED
  }

  /** What a block needs from its session. */
  interface Owner {
    /** Begins a transaction of the engine, in the modes that the settings now give. */
    void beginInEngine();

    /** Runs COMMIT or ROLLBACK. */
    void runOwn(String sql);

    /**
     * Keeps or undoes the settings that were made in a transaction, or in a request outside one.
     */
    void settle(boolean committed);

    void warn(String code, String message);
  }

  /** These read no table, so a transaction's modes can still be set after them. */
  private static final Set<String> ABOUT_THE_SESSION = Set.of("SET", "RESET", "USE", "SHOW");

  private final Owner owner;
  private final ClientSettings settings;
  private final boolean supported;
  private State state = State.IDLE;
  private boolean hasQueried;

  TransactionBlock(Owner owner, ClientSettings settings, boolean supported) {
    this.owner = owner;
    this.settings = settings;
    this.supported = supported;
  }

  static boolean isEnd(SqlStatement statement) {
    return Set.of("COMMIT", "END", "ROLLBACK", "ABORT")
        .contains(statement.tokens().get(0).keyword());
  }

  char status() {
    return state == State.OPEN ? 'T' : state == State.FAILED ? 'E' : 'I';
  }

  boolean isExplicit() {
    return state == State.OPEN || state == State.FAILED;
  }

  boolean hasFailed() {
    return state == State.FAILED;
  }

  void requireUsable() {
    if (hasFailed()) {
      throw new ClientError(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /** Carries out a statement that controls transactions, and says whether it was one. */
  boolean control(SqlStatement statement, boolean amongOthers) {
    Tokens tokens = statement.tokens();
    if (tokens.get(0).is("SAVEPOINT")
        || tokens.get(0).is("RELEASE")
        || (isEnd(statement) && (tokens.get(1).is("TO") || tokens.get(2).is("TO")))) {
      throw new ClientError(SqlState.NOT_SUPPORTED.code(), "savepoints are not supported");
    } else if (isEnd(statement)) {
      int end = tokens.get(1).is("WORK") || tokens.get(1).is("TRANSACTION") ? 2 : 1;
      if (end < tokens.size()) {
        throw tokens.get(end).expected("the end of the statement");
      } else if (!isExplicit()) {
        owner.warn("25P01", "there is no transaction in progress");
      }
      end(statement.effect() == SqlStatement.Effect.COMMITS);
      return true;
    }
    requireUsable();
    if (tokens.get(0).is("BEGIN") || tokens.match(0, "START", "TRANSACTION")) {
      boolean hasNoun = tokens.get(1).is("WORK") || tokens.get(1).is("TRANSACTION");
      begin(ModeClauses.read(tokens, hasNoun ? 2 : 1));
    } else if (tokens.match(0, "SET", "TRANSACTION")) {
      setModes(someModes(tokens, 2), amongOthers);
    } else if (tokens.match(0, "SET", "SESSION", "CHARACTERISTICS", "AS", "TRANSACTION")) {
      someModes(tokens, 5)
          .forEach((name, value) -> settings.set(ClientSettings.defaultOf(name), value, false));
    } else {
      return false;
    }
    return true;
  }

  private static Map<String, String> someModes(Tokens tokens, int from) {
    if (from == tokens.size()) {
      throw tokens.get(from).expected("a transaction mode");
    }
    return ModeClauses.read(tokens, from);
  }

  private void begin(Map<String, String> modes) {
    if (state == State.OPEN) {
      owner.warn("25001", "there is already a transaction in progress");
    }
    enter(modes);
    state = State.OPEN;
  }

  /** Sets modes for this transaction alone, which outside a BEGIN is the rest of the request. */
  void setModes(Map<String, String> modes, boolean amongOthers) {
    requireBlock("SET TRANSACTION", amongOthers);
    enter(modes);
  }

  /** Refuses what would last until the end of a transaction, if that is at once. */
  void requireBlock(String command, boolean amongOthers) {
    if (state == State.IDLE && !amongOthers) {
      throw new ClientError("25P01", command + " can only be used in transaction blocks");
    }
  }

  /** Begins a transaction in these modes, or gives them to the one that is open. */
  private void enter(Map<String, String> modes) {
    if (!supported) {
      throw new ClientError(
          SqlState.NOT_SUPPORTED.code(), "the server's engine has no transactions");
    } else if (state == State.IDLE) {
      settings.transactionBegan();
    }
    TransactionModes before = settings.modes();
    modes.forEach((name, value) -> settings.set(name, value, true));
    if (state == State.IDLE) {
      owner.beginInEngine();
      state = State.IMPLICIT;
    } else if (hasQueried && !settings.modes().equals(before)) {
      throw new ClientError(
          SqlState.TRANSACTION_UNDER_WAY.code(),
          "a transaction's modes must be set before its first query");
    }
  }

  /** Gets ready for any other statement. */
  void admit(SqlStatement statement, boolean amongOthers) {
    String verb = statement.tokens().get(0).keyword();
    if (ABOUT_THE_SESSION.contains(verb)) {
      return;
    }
    boolean mayWrite = statement.effect() != SqlStatement.Effect.QUERY && !verb.equals("PREPARE");
    if (mayWrite && amongOthers && state == State.IDLE && supported) {
      enter(Map.of());
    }
    hasQueried = state != State.IDLE;
  }

  /** Commits what a request did outside a transaction of the client's. */
  void endRequest() {
    end(true);
  }

  void fail() {
    boolean explicit = isExplicit();
    end(false);
    state = explicit ? State.FAILED : State.IDLE;
  }

  private void end(boolean commit) {
    boolean open = state == State.OPEN || state == State.IMPLICIT;
    state = State.IDLE;
    hasQueried = false;
    boolean committed = false;
    try {
      if (open) {
        owner.runOwn(commit ? "COMMIT" : "ROLLBACK");
      }
      committed = commit;
    } finally {
      // Without transactions, a failure undoes nothing that came before it.
      owner.settle(committed || !supported);
    }
  }
}
