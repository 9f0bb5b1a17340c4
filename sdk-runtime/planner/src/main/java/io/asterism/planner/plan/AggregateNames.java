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
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The ways to name an installed aggregate: in any case, with or without underscores, and after
 * {@code asterism.} if the engine has a function of that name too.
 */
public final class AggregateNames {
  private static final String QUALIFIER = "asterism";

  private final Planner planner;

  AggregateNames(Planner planner) {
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
   * Spells each installed aggregate as an engine that runs them knows it. The number of tokens
   * stays the same, and the very same tokens are returned if none has to change.
   */
  Tokens respell(Tokens tokens) {
    List<Token> respelled = new ArrayList<>(tokens.list());
    for (int i = 0; i < tokens.size(); i++) {
      Token written = tokens.get(i);
      String own = at(tokens, i).map(found -> found.name().toLowerCase(Locale.ROOT)).orElse(null);
      if (own != null && tokens.get(i - 1).is(".")) {
        respelled.set(i - 2, renamed(tokens.get(i - 2), "system"));
        respelled.set(i, renamed(written, qualified(own)));
      } else if (own != null && !own.equals(written.folded())) {
        respelled.set(
            i, renamed(written, planner.schemas().hasFunction(own) ? qualified(own) : own));
      }
    }
    return respelled.equals(tokens.list()) ? tokens : new Tokens(respelled);
  }

  private static Token renamed(Token token, String name) {
    return new Token(
        Token.Kind.QUOTED_NAME, Quoting.name(name), name, token.gap(), token.position());
  }
}
