package io.asterism.server.wire.translation;

import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.BitSet;
import java.util.Set;

/**
 * The engine names a column after its expression. Where a cast has become a long chain of calls,
 * this names the column after the expression that the client wrote.
 */
final class ColumnLabels {
  private static final Set<String> AFTER_SELECT_LIST =
      Set.of(
          "FROM",
          "WHERE",
          "GROUP",
          "HAVING",
          "WINDOW",
          "QUALIFY",
          "ORDER",
          "LIMIT",
          "OFFSET",
          "FETCH",
          "UNION",
          "EXCEPT",
          "INTERSECT",
          "ON",
          "RETURNING",
          "WITH");

  private ColumnLabels() {}

  /** Takes the last token of each such cast. */
  static void keep(Tokens tokens, Edits edits, BitSet casts) {
    for (int at = 0; at < casts.length(); at++) {
      if (tokens.get(at).is("SELECT")) {
        int from = tokens.get(at + 1).is("DISTINCT") ? at + 2 : at + 1;
        int to = from;
        while (to < tokens.size() && !tokens.closes(to) && !endsSelectList(tokens, to)) {
          to = tokens.skip(to);
        }
        for (Span item : tokens.splitAtCommas(new Span(from, Math.min(to, tokens.size())))) {
          int last = item.to() - 1;
          if (!casts.get(item.from(), item.to()).isEmpty()
              && (casts.get(last) || tokens.get(last).is(")"))
              && takesAlias(tokens, item)) {
            edits.append(last, " AS " + Quoting.name(tokens.text(item)));
          }
        }
      }
    }
  }

  private static boolean endsSelectList(Tokens tokens, int at) {
    Token before = tokens.get(at - 1);
    return AFTER_SELECT_LIST.contains(tokens.get(at).keyword())
        && !before.is(".")
        && !before.is("WITHIN")
        && !tokens.isDistinctFrom(at)
        && !tokens.match(at, "WITH", "TIME", "ZONE");
  }

  /** An item that stands for several columns takes none, nor does {@code name: expression}. */
  private static boolean takesAlias(Tokens tokens, Span item) {
    return (!tokens.get(item.from() + 1).is(":") || tokens.get(item.from() + 2).is(":"))
        && tokens.in(item).stream()
            .noneMatch(token -> token.is("REPLACE") || token.is("COLUMNS") || token.is("UNNEST"));
  }
}
