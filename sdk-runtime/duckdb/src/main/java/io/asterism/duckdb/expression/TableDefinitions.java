package io.asterism.duckdb.expression;

import io.asterism.planner.sql.CreateStatement;
import io.asterism.planner.sql.Explain;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.Set;

/** Recognises the statements whose expressions become part of a table or an index. */
final class TableDefinitions {
  private TableDefinitions() {}

  static boolean storeExpressions(Tokens whole) {
    int start = Explain.of(whole).map(Explain::body).orElse(0);
    Tokens tokens = new Tokens(whole.in(new Span(Math.min(start, whole.size()), whole.size())));
    return tokens.get(0).is("ALTER")
        || CreateStatement.of(tokens)
            .filter(
                create ->
                    Set.of("INDEX", "UNIQUE").contains(create.object())
                        || (create.object().equals("TABLE") && create.body() < 0))
            .isPresent();
  }
}
