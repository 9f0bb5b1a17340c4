package io.asterism.planner.sql;

import java.util.Optional;
import java.util.Set;

/**
 * The {@code EXPLAIN} at the head of a statement.
 *
 * @param body the index where the explained statement starts
 */
public record Explain(boolean analyze, int body) {
  private static final Set<String> ANALYZE = Set.of("ANALYZE", "ANALYSE");

  public static Optional<Explain> of(Tokens tokens) {
    if (!tokens.get(0).is("EXPLAIN")) {
      return Optional.empty();
    }
    int body = ANALYZE.contains(tokens.get(1).keyword()) ? 2 : 1;
    String option = tokens.get(body + 1).keyword();
    if (tokens.get(body).is("(") && (option.equals("FORMAT") || ANALYZE.contains(option))) {
      body = tokens.skip(body);
    }
    boolean analyze =
        tokens.in(new Span(0, body)).stream().anyMatch(token -> ANALYZE.contains(token.keyword()));
    return Optional.of(new Explain(analyze, body));
  }
}
