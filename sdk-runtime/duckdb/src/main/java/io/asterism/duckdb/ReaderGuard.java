package io.asterism.duckdb;

import io.asterism.duckdb.capi.StatementKind;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Explain;
import io.asterism.planner.sql.Tokens;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a user who may only read what the engine's read-only transactions still allow: writing
 * files, maintenance, ending the transaction from inside another statement, and advancing a
 * sequence while a statement is bound, as in {@code range(nextval('s'))}.
 *
 * <p>The engine's parser and plan decide. The patterns here only spare it the question for
 * statements that lack the very words, since asking parses or plans a statement twice.
 */
final class ReaderGuard {
  private static final Pattern MAY_BE_ANOTHER_KIND = words("copy|export|vacuum|analy[sz]e|prepare");
  private static final Pattern MAY_HAVE_EFFECTS = words("copy|checkpoint|execute");

  private static final String DENIED =
      "permission denied: a user who has only the right to read cannot ";

  /** The engine's functions that are hidden behind temporary macros, with their parameters. */
  private static final Map<String, String> HIDDEN =
      Map.of(
          "nextval", "(a) AS %1$s",
          "setval", "(a, b) AS %1$s, (a, b, c) AS %1$s",
          "checkpoint", "() AS TABLE (SELECT %1$s), (a) AS TABLE (SELECT %1$s)",
          "force_checkpoint", "() AS TABLE (SELECT %1$s), (a) AS TABLE (SELECT %1$s)");

  private static final Pattern MAY_NAME_HIDDEN = words(String.join("|", HIDDEN.keySet()));
  private static final Pattern HIDDEN_ERROR =
      Pattern.compile("Invalid Input Error: (" + DENIED + "call \\w+)");

  private ReaderGuard() {}

  /**
   * Returns the statements that hide the functions from a connection, or show them again. The
   * engine then finds a macro that fails, also where a stored view or macro calls them.
   */
  static String hiding(boolean hides) {
    StringJoiner script = new StringJoiner(";");
    HIDDEN.forEach(
        (name, overloads) -> {
          String failure = "error('" + DENIED + "call " + name + "')::BIGINT";
          String kind = overloads.contains("TABLE") ? "MACRO TABLE" : "MACRO";
          script.add(
              hides
                  ? "CREATE OR REPLACE TEMP MACRO \"" + name + "\"" + overloads.formatted(failure)
                  : "DROP " + kind + " IF EXISTS temp.main." + name);
        });
    return script.toString();
  }

  /** Gives the failure of such a macro the code of a refusal. */
  static QueryException asRefusal(QueryException error) {
    Matcher hidden = HIDDEN_ERROR.matcher(error.getMessage());
    return hidden.lookingAt()
        ? new QueryException(SqlState.NOT_PERMITTED, hidden.group(1), error.position())
        : error;
  }

  /** The user's own SQL could get past the macros by a qualified name, or replace or drop them. */
  static void checkNames(Query query) {
    String sql = query.sql();
    Tokens tokens = Tokens.of(MAY_NAME_HIDDEN.matcher(sql).find() ? sql : "");
    boolean removes = tokens.list().stream().anyMatch(it -> it.is("DROP") || it.is("ALTER"));
    for (int i = 0; i < tokens.size(); i++) {
      if (HIDDEN.containsKey(tokens.get(i).folded()) && (removes || tokens.get(i + 1).is("("))) {
        throw refusal("call " + tokens.get(i).folded(), query);
      }
    }
  }

  private static Pattern words(String alternatives) {
    return Pattern.compile("(?i)(?<![a-z_])(" + alternatives + ")(?![a-z_])");
  }

  /** Comes before a statement is even bound, because binding an EXPORT makes its folder. */
  static void checkKind(Query query, EngineConnection link) {
    String sql = query.sql();
    if (!MAY_BE_ANOTHER_KIND.matcher(sql).find()) {
      return;
    }
    Tokens tokens = Tokens.of(sql);
    int start = Explain.of(tokens).map(Explain::body).orElse(0);
    if (tokens.get(start).is("PREPARE")) {
      start = (tokens.opens(start + 2) ? tokens.skip(start + 2) : start + 2) + 1;
    }
    int from = start < tokens.size() ? tokens.get(start).position() : 0;
    Query.Text inner = new Query.Text(sql.substring(from), query.positionOf(from));
    // A wrapper that was misread leaves another wrapper, or a syntax error. Both are refused.
    StatementKind kind = link.kindOf(new Query(List.of(inner)));
    if (kind == StatementKind.SPECIAL) {
      throw refusal(
          "run " + tokens.get(start).keyword() + (start > 0 ? " in this way" : ""), query);
    } else if (kind == StatementKind.STAGED
        && PlannedEffects.asWritten(tokens, start).writesFile()) {
      throw refusal("write a file", query);
    }
  }

  /** Comes before a statement runs. */
  static void checkPlan(
      Query query, List<@Nullable Object> parameters, EngineConnection link, Execution execution) {
    String sql = query.sql();
    // What PREPARE names is checked when EXECUTE runs it.
    if (MAY_HAVE_EFFECTS.matcher(sql).find() && !Tokens.of(sql).get(0).is("PREPARE")) {
      PlannedEffects effects = PlannedEffects.of(query, parameters, link, execution);
      if (effects.writesFile() || effects.checkpoints()) {
        throw refusal(effects.writesFile() ? "write a file" : "run CHECKPOINT", query);
      }
    }
  }

  private static QueryException refusal(String action, Query query) {
    return new QueryException(SqlState.NOT_PERMITTED, DENIED + action, query.positionOf(0));
  }
}
