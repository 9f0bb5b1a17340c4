package io.asterism.planner.sql;

import io.asterism.api.InputInfo.Distribution;
import io.asterism.exec.contract.ClauseConstants;
import io.asterism.exec.contract.WrittenClause;
import java.util.ArrayList;
import java.util.List;

/** A call as written: {@code name(ON input ... Clause(...) ...)}. A source has no inputs. */
public record Call(Token name, List<Input> inputs, List<Clause> clauses) {
  /**
   * One {@code ON} input.
   *
   * @param span all of it, from ON to the end of its ORDER BY
   * @param alias the name after AS, else the table's or function's, else ""
   */
  public record Input(
      Span span,
      Span source,
      String alias,
      Distribution distribution,
      List<Span> keys,
      List<Order> order) {}

  /** One {@code ORDER BY} expression. */
  public record Order(Span expression, boolean ascending, boolean nullsFirst) {}

  /** A clause, with the tokens between its parentheses and where they are in the statement. */
  public record Clause(Token name, Tokens content, Span span) {
    /** Returns the clause as a function reads it. */
    public WrittenClause written(ClauseConstants constants) {
      List<WrittenClause.Piece> pieces = new ArrayList<>();
      for (Token token : content.list()) {
        WrittenClause.Kind kind =
            switch (token.kind()) {
              case WORD, SOURCE_NAME -> WrittenClause.Kind.WORD;
              case QUOTED_NAME -> WrittenClause.Kind.QUOTED_NAME;
              case STRING, BOUND_VALUE, PARAMETER -> WrittenClause.Kind.TEXT;
              case NUMBER -> WrittenClause.Kind.NUMBER;
              case SYMBOL -> WrittenClause.Kind.SYMBOL;
              case UNFINISHED, NONE -> WrittenClause.Kind.OTHER;
            };
        pieces.add(
            new WrittenClause.Piece(
                kind,
                token.gap(),
                token.text(),
                token.value(),
                token.position(),
                content.skip(pieces.size())));
      }
      return new WrittenClause(name.value(), name.position(), List.copyOf(pieces), constants);
    }
  }
}
