package io.asterism.server.wire.translation;

import io.asterism.error.QueryException;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes to a statement, by the index of the client's token that each one applies to. */
final class Edits {
  private final Tokens tokens;
  private final Dialect dialect;
  private final Map<Integer, String> replacements = new HashMap<>();
  private final Map<Integer, String> suffixes = new HashMap<>();

  Edits(Tokens tokens, Dialect dialect) {
    this.tokens = tokens;
    this.dialect = dialect;
  }

  void replace(int at, String sql) {
    replacements.put(at, sql);
  }

  void replace(Span span, String sql) {
    for (int at = span.from(); at < span.to(); at++) {
      replace(at, at == span.from() ? sql : "");
    }
  }

  /** Adds SQL after a token, and after whatever has been added there before. */
  void append(int at, String sql) {
    suffixes.merge(at, sql, String::concat);
  }

  boolean isEmpty() {
    return replacements.isEmpty() && suffixes.isEmpty();
  }

  /**
   * Returns the changed statement. Its text no longer lines up with the client's, so it has no
   * position itself, but each token has the position of the client's token that it came from.
   */
  SqlStatement apply() {
    List<Token> changed = new ArrayList<>();
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      String replacement = replacements.get(at);
      if (replacement == null) {
        changed.add(token);
      } else {
        // The gap can hold a hint for Spark.
        addAll(token.gap() + " " + replacement, token, changed);
      }
      String suffix = suffixes.get(at);
      if (suffix != null) {
        addAll(suffix, token, changed);
      }
    }
    Tokens result = new Tokens(changed);
    return new SqlStatement(result.text(result.all()), QueryException.NOWHERE, result);
  }

  private void addAll(String sql, Token origin, List<Token> changed) {
    dialect.tokenize(sql).forEach(token -> changed.add(token.at(origin.position())));
  }
}
