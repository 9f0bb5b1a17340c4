package io.asterism.server.wire.translation;

import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.HashSet;
import java.util.Set;

/** Finds the expressions that the engine casts straight to the type of a column. */
public final class StoredValues {
  private static final Set<String> AFTER_ASSIGNMENT =
      Set.of(",", "FROM", "WHERE", "RETURNING", "WHEN");

  private StoredValues() {}

  /** Returns the items of the statement's own VALUES, and the right sides of its SET. */
  public static Set<Span> in(Tokens tokens) {
    Set<Span> values = new HashSet<>();
    boolean inserts = false;
    for (int at = 0; at < tokens.size(); at = tokens.skip(at)) {
      inserts |= tokens.get(at).is("INSERT");
      if (inserts && tokens.get(at).is("VALUES")) {
        do {
          at++;
          values.addAll(tokens.splitAtCommas(tokens.inside(at)));
          at = tokens.skip(at);
        } while (tokens.get(at).is(","));
      } else if (at > 0 && tokens.get(at).is("SET")) {
        do {
          int value = tokens.skipName(at + 1) + 1;
          at = value;
          while (at < tokens.size() && !AFTER_ASSIGNMENT.contains(tokens.get(at).keyword())) {
            at = tokens.skip(at);
          }
          values.add(new Span(value, at));
        } while (tokens.get(at).is(","));
      }
    }
    return values;
  }
}
