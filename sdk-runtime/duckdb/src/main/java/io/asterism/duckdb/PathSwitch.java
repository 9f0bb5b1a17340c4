package io.asterism.duckdb;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Quoting;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Puts a view's search path in the place of the session's for a while, so that the engine looks
 * names up as it does inside that view. A path of null means the session's own.
 */
final class PathSwitch {
  private record Own(String path, String database, String schema) {}

  private final EngineConnection link;
  private @Nullable Own own;
  private @Nullable String wanted;
  private @Nullable String inEffect;
  private int depth;

  PathSwitch(EngineConnection link) {
    this.link = link;
  }

  /** Returns the path of a view in a schema, which the engine follows with the reader's. */
  @Nullable String ofViewIn(String database, String schema, Execution execution) {
    Own reader = own(execution);
    boolean isReaders =
        database.equals(reader.database())
            && schema.equals(reader.schema())
            && !reader.path().contains(",");
    if (isReaders || database.equals("temp")) {
      return null;
    }
    return String.join(
        ",",
        entry(database, schema),
        entry(database, "main"),
        (reader.path().isEmpty() ? "" : reader.path() + ",") + entry(reader.database(), "main"));
  }

  private static String entry(String database, String schema) {
    return Quoting.name(database) + "." + Quoting.name(schema);
  }

  private Own own(Execution execution) {
    if (own == null) {
      Query query =
          Query.of("SELECT current_setting('search_path'), current_database(), current_schema()");
      List<String> row = link.ask(query, execution).get(0);
      own = new Own(row.get(0), row.get(1), row.get(2));
    }
    return own;
  }

  boolean isInEffect(@Nullable String path) {
    return Objects.equals(path, inEffect);
  }

  <T> T within(@Nullable String path, Execution execution, Supplier<T> work) {
    if (path != null) {
      var unused = own(execution);
    }
    String before = wanted;
    try {
      depth++;
      wanted = path;
      apply();
      return work.get();
    } finally {
      depth--;
      wanted = before;
      restore();
    }
  }

  /**
   * Goes back to the path that should be in effect. A failed transaction refuses that, and so each
   * later statement tries again.
   */
  void restore() {
    try {
      apply();
    } catch (QueryException e) {
      if (e.state() == SqlState.UNDEFINED_OBJECT && wanted == null) {
        // A rollback has taken a schema of the session's path away, which leaves the default.
        inEffect = null;
        own = null;
      } else if (e.state() != SqlState.BAD_TRANSACTION_STATE
          && e.state() != SqlState.ENGINE_STOPPED) {
        throw e;
      }
    }
  }

  private void apply() {
    if (own == null || Objects.equals(wanted, inEffect)) {
      return;
    }
    String path = wanted == null ? own.path() : wanted;
    // An entry without a database is read against the path before it, so that must be the default.
    link.run("RESET search_path");
    inEffect = "";
    if (!path.isEmpty()) {
      link.run("SET search_path = " + Quoting.string(path));
    }
    inEffect = wanted;
  }

  /** Makes the session's path be read again, unless it is still to be put back. */
  void forget() {
    if (depth == 0 && inEffect == null) {
      own = null;
    }
  }
}
