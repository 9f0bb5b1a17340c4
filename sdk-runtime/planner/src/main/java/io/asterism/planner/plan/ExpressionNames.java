package io.asterism.planner.plan;

import io.asterism.error.QueryException;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.loader.FunctionKind;
import io.asterism.loader.SqlNames;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The ways to name an installed aggregate: in any case, with or without underscores, and after
 * {@code asterism.} if the engine has a function of that name too.
 */
public final class ExpressionNames {
  private static final String QUALIFIER = "asterism";

  /** What can stand before an object of a real schema named asterism, with a list after it. */
  private static final Set<String> BEFORE_AN_OBJECT =
      Set.of(
          ".",
          "TABLE",
          "VIEW",
          "MACRO",
          "FUNCTION",
          "EXISTS",
          "INTO",
          "REFERENCES",
          "COPY",
          "ON",
          "ANALYZE");

  private final Planner planner;

  ExpressionNames(Planner planner) {
    this.planner = planner;
  }

  /** Returns the one name that stands for {@code asterism.name}, since there is no such schema. */
  public static String qualified(String name) {
    return QUALIFIER + "." + name;
  }

  /** Undoes {@link #qualified}, and leaves any other name as it is. */
  public static String unqualified(String name) {
    return name.startsWith(qualified("")) ? name.substring(qualified("").length()) : name;
  }

  /**
   * Returns where a query calls an aggregate, if it does so just once. An engine does not tell an
   * aggregate which of its uses is being bound.
   */
  public static int positionIn(Query query, String name) {
    Tokens tokens = Tokens.of(query.sql());
    int[] uses =
        IntStream.range(0, tokens.size())
            .filter(i -> isFunctionAt(tokens, i))
            .filter(
                i -> SqlNames.key(unqualified(tokens.get(i).value())).equals(SqlNames.key(name)))
            .toArray();
    return uses.length == 1
        ? query.positionOf(tokens.get(uses[0]).position())
        : QueryException.NOWHERE;
  }

  private static boolean isFunctionAt(Tokens tokens, int at) {
    return tokens.get(at + 1).is("(") && tokens.get(at).isName() && !tokens.isCall(at);
  }

  /** Returns the installed aggregate whose name is at an index, if one is. */
  Optional<FunctionDefinition> at(Tokens tokens, int at) {
    if (!isFunctionAt(tokens, at)) {
      return Optional.empty();
    }
    boolean hasQualifier = tokens.get(at - 1).is(".");
    return find(tokens.nameParts(new Span(hasQualifier ? Math.max(0, at - 2) : at, at + 1)));
  }

  /** Returns the installed aggregate that a name means, given its parts in lower case. */
  Optional<FunctionDefinition> find(List<String> name) {
    String written = name.get(name.size() - 1);
    String last = unqualified(written);
    boolean qualified = !last.equals(written) || name.equals(List.of(QUALIFIER, last));
    Optional<FunctionDefinition> found =
        planner
            .catalog()
            .find(last)
            .filter(each -> each.kinds().contains(FunctionKind.AGGREGATE))
            .filter(each -> qualified || name.size() == 1);
    if (found.isPresent() && !qualified && planner.schemas().hasFunction(last)) {
      planner
          .client()
          .warn(
              "%s is the engine's own function; call the installed one as %s"
                  .formatted(last, qualified(last)));
      return Optional.empty();
    }
    return found;
  }

  /**
   * Makes the installed aggregates in some tokens known to an engine that runs them, as they are
   * spelled there. A name before a parenthesis may as well be a table's, so names stay as they are.
   * Only {@code asterism.name} becomes the one name that the engine has for it.
   *
   * @return as many tokens, and the very same ones if none had to change
   */
  Tokens offerToEngine(Tokens tokens) {
    if (!planner.schemas().runsAggregates()) {
      return tokens;
    }
    List<Token> respelled = new ArrayList<>(tokens.list());
    for (int i = 0; i < tokens.size(); i++) {
      if (at(tokens, i).isEmpty()) {
        continue;
      }
      String spelling = Quoting.lowerAscii(unqualified(tokens.get(i).value()));
      planner.schemas().offer(at(tokens, i).orElseThrow(), spelling);
      if (tokens.get(i - 1).is(".")
          && tokens.get(i - 2).folded().equals(QUALIFIER)
          && !BEFORE_AN_OBJECT.contains(tokens.get(i - 3).keyword())) {
        respelled.set(i - 2, renamed(tokens.get(i - 2), "system"));
        respelled.set(i, renamed(tokens.get(i), qualified(spelling)));
      }
    }
    return respelled.equals(tokens.list()) ? tokens : new Tokens(respelled);
  }

  private static Token renamed(Token token, String name) {
    return new Token(
        Token.Kind.QUOTED_NAME, Quoting.name(name), name, token.gap(), token.position());
  }
}
