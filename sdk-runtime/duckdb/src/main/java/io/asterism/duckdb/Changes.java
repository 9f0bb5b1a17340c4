package io.asterism.duckdb;

import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.SqlStatement.Effect;
import io.asterism.planner.sql.Tokens;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.IntStream;

/** Tells what each statement of a session may change. In doubt, that is anything. */
final class Changes {
  /** The most that a statement may change. */
  enum Change {
    NOTHING,
    /** Settings or variables, which are no part of a transaction. */
    SETTINGS,
    ROWS,
    ANYTHING
  }

  private static final Set<String> CHANGE_ROWS =
      Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE");

  /** The names that SQL's PREPARE has given to statements which only read. */
  private final Set<String> preparedQueries = new HashSet<>();

  /** Takes any statement but one that begins or ends a transaction. */
  Change of(SqlStatement statement) {
    Tokens tokens = statement.tokens();
    return switch (tokens.get(0).keyword()) {
      case "SET", "RESET", "USE" -> Change.SETTINGS;
      case "PREPARE", "DEALLOCATE" -> Change.NOTHING;
      case "EXECUTE" ->
          preparedQueries.contains(tokens.get(1).folded()) ? Change.NOTHING : Change.ROWS;
      default ->
          statement.effect() == Effect.OTHER
              ? Change.ANYTHING
              : onlyReads(statement) ? Change.NOTHING : Change.ROWS;
    };
  }

  /** Takes note of a statement that has succeeded. */
  void ran(SqlStatement statement) {
    Tokens tokens = statement.tokens();
    if (tokens.get(0).is("DEALLOCATE")) {
      preparedQueries.remove(tokens.get(tokens.size() - 1).folded());
    } else if (tokens.get(0).is("PREPARE")) {
      Tokens body = new Tokens(tokens.in(new Span(3, tokens.size())));
      preparedQueries.remove(tokens.get(1).folded());
      if (onlyReads(new SqlStatement("", 0, body))) {
        preparedQueries.add(tokens.get(1).folded());
      }
    }
  }

  /** A query in parentheses can still have a CTE that writes. */
  private static boolean onlyReads(SqlStatement statement) {
    Tokens tokens = statement.tokens();
    return statement.effect() == Effect.QUERY
        && IntStream.range(1, tokens.size())
            .noneMatch(
                i ->
                    tokens.get(i - 1).is("(")
                        && CHANGE_ROWS.contains(tokens.get(i).keyword())
                        && tokens.get(i + 1).isName());
  }
}
