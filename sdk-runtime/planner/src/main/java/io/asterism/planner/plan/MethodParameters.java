package io.asterism.planner.plan;

import io.asterism.error.QueryException;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.List;
import java.util.Optional;

/**
 * Types the parameters that are given straight to a method, as in {@code e164($1, 'NO')}. An engine
 * knows an installed function as one that takes anything, and so could not describe them.
 */
public final class MethodParameters {
  private MethodParameters() {}

  /** Returns a statement that is only to be described, with a cast around each such parameter. */
  public static SqlStatement typed(
      SqlStatement statement, FunctionCatalog catalog, Dialect dialect) {
    Tokens tokens = statement.tokens();
    TokenEdits edits = new TokenEdits(tokens, dialect);
    for (int name = 0; name < tokens.size(); name++) {
      // In text.shout($1) the parameter is the second argument, and after a schema it is a macro's.
      boolean isPlain = !tokens.get(name - 1).is(".") || ExpressionNames.isQualified(tokens, name);
      if (!tokens.get(name).isName() || !tokens.get(name + 1).is("(") || !isPlain) {
        continue;
      }
      Optional<FunctionDefinition> function = catalog.find(tokens.get(name).value());
      List<Span> arguments =
          function.isEmpty() ? List.of() : tokens.splitAtCommas(tokens.inside(name + 1));
      for (int i = 0; i < arguments.size(); i++) {
        Span argument = arguments.get(i);
        if (argument.size() == 1 && tokens.get(argument.from()).kind() == Token.Kind.PARAMETER) {
          int index = i;
          function
              .flatMap(FunctionDefinition::methods)
              .flatMap(methods -> methods.find(arguments.size()))
              .map(signature -> signature.parameterType(index))
              .ifPresent(
                  type -> {
                    edits.append(argument.from() - 1, " CAST(");
                    edits.append(argument.from(), " AS " + dialect.typeName(type) + ")");
                  });
        }
      }
    }
    Tokens typed = edits.apply();
    return typed.equals(tokens)
        ? statement
        : new SqlStatement(statement.text(), QueryException.NOWHERE, typed);
  }
}
