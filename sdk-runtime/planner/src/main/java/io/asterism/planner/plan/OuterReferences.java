package io.asterism.planner.plan;

import io.asterism.error.QueryException;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Explains why a name that plain SQL would find in an outer query is not found. */
final class OuterReferences {
  private static final Pattern UNBOUND_NAME =
      Pattern.compile("Referenced (column|table) |UNRESOLVED_COLUMN");

  private static final Set<String> BRINGS_A_TABLE = Set.of("FROM", "JOIN", "LATERAL");

  private OuterReferences() {}

  /** Adds the explanation to an error from a span that runs alone, if it could be the reason. */
  static QueryException explain(QueryException error, Tokens tokens, Span alone, String subject) {
    // A call stands in a FROM clause of its own, which brings no other table with it.
    int ownFrom = tokens.get(alone.from()).is("ON") ? 1 : 0;
    long tablesAround =
        IntStream.range(0, tokens.size())
            .filter(i -> !alone.contains(i))
            .filter(
                i ->
                    BRINGS_A_TABLE.contains(tokens.get(i).keyword())
                        || (tokens.get(i).is(",") && tokens.isCall(i + 1)))
            .count();
    if (tablesAround <= ownFrom || !UNBOUND_NAME.matcher(error.getMessage()).find()) {
      return error;
    }
    String hint =
        "\n%s runs on its own, and cannot refer to a row of the outer query as a correlated subquery does. Join that table inside it instead."
            .formatted(subject);
    return new QueryException(
            error.state(), error.getMessage() + hint, error.position(), error.getCause())
        .blaming(error.function());
  }
}
