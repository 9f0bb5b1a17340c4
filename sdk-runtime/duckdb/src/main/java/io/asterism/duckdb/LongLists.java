package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Makes a query's plan show the values of its long IN lists. The optimizer turns such a list into a
 * join and leaves the values out, but it keeps several short lists as a filter.
 */
final class LongLists {
  private static final int MOST_SHOWN = 4;

  /** Planning takes time for each value. */
  private static final int MOST_VALUES = 1000;

  private static final Set<String> BEGIN_A_TERM = Set.of("WHERE", "AND", "OR", "(");

  private static final Set<String> FOLLOW_A_TERM =
      Set.of(
          ")", "AND", "OR", "GROUP", "QUALIFY", "ORDER", "LIMIT", "UNION", "EXCEPT", "INTERSECT");

  private static final Set<String> END_A_WHERE =
      Set.of("SELECT", "FROM", "GROUP", "HAVING", "QUALIFY", "ORDER", "RETURNING");

  private static final Pattern CONSTANT =
      Pattern.compile("0|(DATE |TIMESTAMP )?''|CAST \\( '' AS [\\w ]+(\\( [0-9 ,]+ \\) )?\\)");

  private LongLists() {}

  /** Returns the same query with short lists, if a WHERE has a long one after a column's name. */
  static Optional<String> shortened(String sql) {
    Tokens tokens = Tokens.of(sql);
    StringBuilder result = new StringBuilder();
    BitSet inWhere = new BitSet();
    BitSet inBetween = new BitSet();
    int depth = 0;
    int values = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      result.append(token.gap()).append(token.text());
      if (tokens.opens(i)) {
        boolean groupsTerms = token.is("(") && BEGIN_A_TERM.contains(tokens.get(i - 1).keyword());
        inWhere.set(depth + 1, groupsTerms && inWhere.get(depth));
        depth++;
        inBetween.clear(depth);
      } else if (tokens.closes(i)) {
        depth = Math.max(0, depth - 1);
      } else if (token.is("WHERE") || END_A_WHERE.contains(token.keyword())) {
        inWhere.set(depth, token.is("WHERE"));
      }
      if (token.is("BETWEEN") || (token.is("AND") && inBetween.get(depth))) {
        inBetween.flip(depth);
      } else if (inWhere.get(depth) && BEGIN_A_TERM.contains(token.keyword())) {
        Span column = new Span(i + 1, tokens.skipName(i + 1));
        List<Span> list = listAfter(tokens, column);
        if (list.size() > MOST_SHOWN && values + list.size() <= MOST_VALUES) {
          values += list.size();
          result.append(inPieces(tokens, column, list));
          i = tokens.closer(column.to() + 1);
        }
      }
    }
    return values > 0 ? Optional.of(result.toString()) : Optional.empty();
  }

  /**
   * Returns the values of a list that a term ends with. They must be alike, or a piece might be
   * compared in another type than the whole.
   */
  private static List<Span> listAfter(Tokens tokens, Span column) {
    if (!tokens.get(column.from()).isName() || !tokens.match(column.to(), "IN", "(")) {
      return List.of();
    }
    Token next = tokens.get(tokens.skip(column.to() + 1));
    List<Span> list = tokens.splitAtCommas(tokens.inside(column.to() + 1));
    List<String> forms = list.stream().map(value -> form(tokens, value)).distinct().toList();
    boolean ends = next.kind() == Token.Kind.NONE || FOLLOW_A_TERM.contains(next.keyword());
    return ends && forms.size() == 1 && CONSTANT.matcher(forms.get(0)).matches() ? list : List.of();
  }

  /** Returns a value's SQL, with 0 for a whole number and nothing inside its strings. */
  private static String form(Tokens tokens, Span value) {
    return tokens.text(value).matches("-?[0-9]{1,18}")
        ? "0"
        : tokens.in(value).stream()
            .map(token -> token.kind() == Token.Kind.STRING ? "''" : token.text())
            .collect(joining(" "));
  }

  private static String inPieces(Tokens tokens, Span column, List<Span> list) {
    StringJoiner pieces = new StringJoiner(" OR ", " (", ")");
    for (int from = 0; from < list.size(); from += MOST_SHOWN) {
      Span last = list.get(Math.min(from + MOST_SHOWN, list.size()) - 1);
      pieces.add(
          "%s IN (%s)"
              .formatted(
                  tokens.text(column), tokens.text(new Span(list.get(from).from(), last.to()))));
    }
    return pieces.toString();
  }
}
