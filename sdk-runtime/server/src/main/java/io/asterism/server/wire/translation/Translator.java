package io.asterism.server.wire.translation;

import io.asterism.core.engine.Signature;
import io.asterism.core.sql.Call;
import io.asterism.core.sql.CallParser;
import io.asterism.core.sql.SqlStatement;
import io.asterism.core.sql.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Rewrites the type names and literals of a PostgreSQL client's statement for the engine. */
public final class Translator {
  private Translator() {}

  /**
   * Returns the statement itself if the engine already reads it as PostgreSQL does.
   *
   * @param engine prepares a statement without running it. It is called only for a literal whose
   *     meaning depends on a type that the statement does not name.
   */
  public static SqlStatement translate(
      SqlStatement statement, Function<SqlStatement, Signature> engine) {
    Tokens tokens = statement.tokens();
    Edits edits = new Edits(tokens);
    StringLiterals strings = new StringLiterals(tokens, edits);
    NumberLiterals numbers = new NumberLiterals(tokens, edits);
    NestedArrays arrays = new NestedArrays(tokens);
    Casts casts = new Casts(tokens, edits, strings);
    new ColumnTypes(tokens, edits, strings).translate();
    BitSet clauses = new BitSet();
    for (int at = 0; at < tokens.size(); at = clauses.nextClearBit(at + 1)) {
      if (tokens.get(at).isName() && tokens.isCall(at)) {
        // A call's clauses are not SQL. The function reads them as they were written.
        List<Call.Input> inputs = CallParser.parse(tokens, at).inputs();
        clauses.set(inputs.get(inputs.size() - 1).span().to(), tokens.closer(at + 1));
      }
      casts.visit(at);
      numbers.visit(at);
      strings.visit(at);
      arrays.visit(at);
    }
    TypeInference inference = new TypeInference(tokens, engine);
    arrays.requireDeepEnough(inference);
    new UntypedLiterals(tokens, edits, strings).translate(inference);
    ColumnLabels.keep(tokens, edits, casts.expanded());
    return edits.isEmpty() ? statement : edits.apply();
  }
}
