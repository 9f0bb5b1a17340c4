package io.asterism.planner.sql;

import io.asterism.api.InputInfo.Distribution;
import java.io.Serializable;
import java.util.List;

/** A call as written: {@code name(ON input ... Clause(...) ...)}. */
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

  /** A clause, with the tokens between its parentheses. */
  public record Clause(Token name, Tokens content) implements Serializable {}
}
