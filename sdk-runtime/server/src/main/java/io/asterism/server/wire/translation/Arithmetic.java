package io.asterism.server.wire.translation;

import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.Set;

/** The engine infers no type for an operand of arithmetic, so its neighbours must tell. */
public final class Arithmetic {
  private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/", "%");

  private Arithmetic() {}

  public static boolean isOperand(Tokens tokens, Span value) {
    return isOperator(tokens, value.from() - 1) || isOperator(tokens, value.to());
  }

  /** The minus of {@code ->} is not one. */
  private static boolean isOperator(Tokens tokens, int at) {
    return OPERATORS.contains(tokens.get(at).keyword()) && !tokens.get(at + 1).is(">");
  }
}
