package io.asterism.session;

import io.asterism.planner.sql.Explain;
import io.asterism.planner.sql.Tokens;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells a listener of each statement that changes data or schema. A verb such as INSERT settles
 * that, even if the statement then fails to bind. A query can have such a statement inside it, and
 * whether it has is for the engine to say.
 */
final class ChangeWatch {
  private static final Set<String> CHANGE_ROWS =
      Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "COPY");

  /** The last two are Spark's. */
  private static final Set<String> OTHER_CHANGES =
      Set.of("CREATE", "ALTER", "DROP", "COMMENT", "EXPORT", "REPLACE", "LOAD");

  private @Nullable Runnable listener;

  void tell(Runnable newListener) {
    listener = newListener;
  }

  /** Takes a statement before it is planned, and says whether its plan must decide. */
  boolean needsPlan(Tokens tokens) {
    Explain explain = Explain.of(tokens).orElse(new Explain(true, 0));
    String verb = tokens.get(explain.body()).keyword();
    if (listener == null || !explain.analyze() || verb.equals("PREPARE")) {
      return false;
    } else if (CHANGE_ROWS.contains(verb) || OTHER_CHANGES.contains(verb)) {
      listener.run();
      return false;
    }
    // A change cannot be written without its keyword, and the engine allows none in a view.
    return tokens.list().stream().anyMatch(token -> CHANGE_ROWS.contains(token.keyword()));
  }

  void decide(BooleanSupplier plansChange) {
    if (listener != null && plansChange.getAsBoolean()) {
      listener.run();
    }
  }
}
