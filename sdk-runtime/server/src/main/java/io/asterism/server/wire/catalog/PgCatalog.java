package io.asterism.server.wire.catalog;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the queries that clients send to PostgreSQL's catalog. The engine has tables of these
 * names, but with other type ids, and lacks the casts and functions that go with them.
 */
public final class PgCatalog {
  private static final String SCHEMA = "pg_catalog";
  private static final String ACTIVITY = "pg_stat_activity";

  /** Features that do not exist here, about which psql asks in SQL that the engine cannot bind. */
  private static final Set<String> ALWAYS_EMPTY =
      Set.of(
          "pg_policy",
          "pg_statistic_ext",
          "pg_publication",
          "pg_inherits",
          "pg_rewrite",
          "pg_trigger");

  private static final Set<String> TEXT_TYPES = Set.of("name", "char", "regproc");
  private static final Set<String> USER = Set.of("CURRENT_USER", "SESSION_USER", "CURRENT_ROLE");

  /** A definition can use an argument twice, so nested functions grow exponentially. */
  private static final int LONGEST_REWRITE = 1 << 20;

  private static final int LONGEST_SELECT_LIST = 10_000;

  private final String user;
  private final String database;
  private final Map<String, String> constants;

  public PgCatalog(String user, String database, int processId, String version) {
    this.database = Quoting.string(database);
    this.user = Quoting.string(user);
    constants =
        Map.of(
            "version", Quoting.string("PostgreSQL " + version + " (Asterism)"),
            "pg_backend_pid", Integer.toString(processId));
  }

  /** Returns the statement itself, unless it asks about the catalog or the session. */
  public SqlStatement translate(SqlStatement statement) {
    Tokens tokens = statement.tokens();
    if (tokens.size() == 3 && tokens.match(0, "SHOW", "TIME", "ZONE")) {
      return SqlStatement.split("SHOW TimeZone").get(0);
    }
    boolean readsCatalog =
        tokens.size() <= 4 && tokens.get(0).is("SELECT") && isDatabase(tokens, 1);
    boolean asksAboutSession = false;
    for (int i = 0; i < tokens.size(); i++) {
      readsCatalog |= isQualifier(tokens, i) || tableAt(tokens, i) != null;
      asksAboutSession |= constantAt(tokens, i) != null;
    }
    // What a view or a default says must stay as written, because other sessions will run it.
    boolean isStored = statement.effect() == SqlStatement.Effect.OTHER;
    if (isStored) {
      return readsCatalog ? withActivity(statement) : statement;
    } else if (!readsCatalog && !asksAboutSession) {
      return statement;
    }
    String sql = emptyAnswer(tokens).orElse(null);
    return replace(
        statement, sql != null ? sql : rewrite(tokens, tokens.all(), List.of(), readsCatalog));
  }

  /**
   * Defines pg_stat_activity alone, which the engine lacks. Its definition can be stored, because
   * it answers for whoever runs it.
   */
  private SqlStatement withActivity(SqlStatement statement) {
    Tokens tokens = statement.tokens();
    StringBuilder sql = new StringBuilder();
    boolean found = false;
    for (int at = 0; at < tokens.size(); ) {
      int name = isQualifier(tokens, at) ? at + 2 : at;
      sql.append(tokens.get(at).gap());
      if (tokens.get(name).folded().equals(ACTIVITY) && tableAt(tokens, name) != null) {
        found = true;
        at = rewriteOne(tokens, name, List.of(), sql);
      } else {
        sql.append(tokens.get(at++).text());
      }
    }
    return found ? replace(statement, sql.toString()) : statement;
  }

  private static SqlStatement replace(SqlStatement statement, String sql) {
    // The new text has no places in the client's, so every error points at its start.
    List<Token> placed =
        Tokens.of(sql).list().stream().map(token -> token.at(statement.position())).toList();
    return new SqlStatement(sql, QueryException.NOWHERE, new Tokens(placed));
  }

  /** Clients must get the name that they connect to. The engine calls {@code main} otherwise. */
  private static boolean isDatabase(Tokens tokens, int at) {
    return (tokens.get(at).is("current_catalog") || tokens.match(at, "current_database", "(", ")"))
        && !tokens.get(at - 1).is("AS")
        && (!tokens.get(at - 1).is(".") || isQualifier(tokens, at - 2));
  }

  private static boolean isQualifier(Tokens tokens, int at) {
    return tokens.get(at).isName()
        && tokens.get(at).value().equalsIgnoreCase(SCHEMA)
        && tokens.get(at + 1).is(".");
  }

  private static @Nullable Tokens tableAt(Tokens tokens, int at) {
    Token name = tokens.get(at);
    if (!name.isName()
        || !name.value().regionMatches(true, 0, "pg_", 0, 3)
        || tokens.get(at + 1).is(".")) {
      return null;
    }
    Token before = tokens.get(at - 1);
    boolean asTable =
        before.is("FROM") || before.is("JOIN") || before.is(",") || isQualifier(tokens, at - 2);
    return asTable ? Definitions.table(name.folded()) : null;
  }

  private @Nullable String constantAt(Tokens tokens, int at) {
    Token name = tokens.get(at);
    if (name.kind() != Token.Kind.WORD
        || tokens.get(at - 1).is("AS")
        || (tokens.get(at - 1).is(".") && !isQualifier(tokens, at - 2))) {
      return null;
    }
    return USER.contains(name.keyword())
        ? user
        : tokens.match(at + 1, "(", ")") ? constants.get(name.folded()) : null;
  }

  private static Optional<String> emptyAnswer(Tokens tokens) {
    int from = 0;
    for (int i = 0; i < tokens.size() && !tokens.get(i).is("count"); i = tokens.skip(i)) {
      from = from == 0 && tokens.get(i).is("FROM") ? i : from;
      if (from > 0
          && tokens.get(0).is("SELECT")
          && isQualifier(tokens, i)
          && (i == from + 1 || tokens.get(i - 1).is(","))
          && ALWAYS_EMPTY.contains(tokens.get(i + 2).folded())) {
        int columns = tokens.splitAtCommas(new Span(1, from)).size();
        return Optional.of(
            "SELECT " + String.join(", ", Collections.nCopies(columns, "NULL")) + " WHERE false");
      }
    }
    return Optional.empty();
  }

  /** Takes the arguments of the function whose definition this is, if it is one. */
  private String rewrite(Tokens tokens, Span span, List<String> arguments, boolean readsCatalog) {
    StringBuilder sql = new StringBuilder();
    int at = span.from();
    while (at < Math.min(span.to(), tokens.size())) {
      Token token = tokens.get(at);
      String constant = readsCatalog && isDatabase(tokens, at) ? database : constantAt(tokens, at);
      sql.append(token.gap());
      if (constant != null) {
        int end = tokens.match(at + 1, "(", ")") ? at + 3 : at + 1;
        sql.append(constant).append(label(tokens, at, end));
        at = end;
      } else if (token.kind() == Token.Kind.PARAMETER && !arguments.isEmpty()) {
        sql.append('(')
            .append(arguments.get(Integer.parseInt(token.text().substring(1)) - 1))
            .append(')');
        at++;
      } else if (readsCatalog) {
        at = rewriteOne(tokens, at, arguments, sql);
      } else {
        sql.append(tokens.get(at++).text());
      }
      if (readsCatalog && sql.length() > LONGEST_REWRITE) {
        throw new QueryException(SqlState.TOO_COMPLEX, "the query of pg_catalog is too large");
      }
    }
    return sql.toString();
  }

  /** In PostgreSQL a backslash escapes by default, which clients rely on for names with _. */
  private static boolean isPatternWithoutEscape(Tokens tokens, int at) {
    Token next = tokens.get(at + 1);
    return (Set.of("LIKE", "ILIKE").contains(tokens.get(at - 1).keyword())
            || tokens.match(at - 4, ".", "~", "~", ")"))
        && Set.of(Token.Kind.STRING, Token.Kind.PARAMETER).contains(tokens.get(at).kind())
        && !next.is("ESCAPE")
        && !next.is("COLLATE")
        && (next.kind() != Token.Kind.SYMBOL || next.is(")") || next.is(","))
        && IntStream.range(0, tokens.size()).anyMatch(i -> isCatalogTable(tokens, i));
  }

  /** Those that are not defined here are the engine's own. */
  private static boolean isCatalogTable(Tokens tokens, int at) {
    return tokens.get(at).isName()
        && tokens.get(at).folded().startsWith("pg_")
        && !tokens.get(at + 1).is(".")
        && !tokens.get(at + 1).is("(");
  }

  /** Appends what stands for the tokens that start here, and returns the index after them. */
  private int rewriteOne(Tokens tokens, int at, List<String> arguments, StringBuilder sql) {
    Token token = tokens.get(at);
    Tokens table = tableAt(tokens, at);
    Tokens function =
        token.isName() && tokens.get(at + 1).is("(") ? Definitions.function(token.folded()) : null;
    int operandEnd = token.isName() ? tokens.skipName(at) : at + 1;
    int type = isQualifier(tokens, operandEnd + 2) ? operandEnd + 4 : operandEnd + 2;
    Tokens cast =
        tokens.match(operandEnd, ":", ":") && (token.isName() || token.kind() == Token.Kind.STRING)
            ? Definitions.function(
                (token.isName() ? "name_as_" : "id_as_") + tokens.get(type).folded())
            : null;
    if (isQualifier(tokens, at)
        || (token.is("information_schema") && tokens.get(at + 2).folded().startsWith("_pg_"))) {
      return at + 2;
    } else if (token.is("COLLATE") && isQualifier(tokens, at + 1)) {
      return at + 4;
    } else if (tokens.match(at, "OPERATOR", "(") && isQualifier(tokens, at + 2)) {
      String operator = tokens.text(new Span(at + 4, tokens.closer(at + 1)));
      sql.append(operator.equals("~~") ? " LIKE " : operator);
      return tokens.skip(at + 1);
    } else if (isPatternWithoutEscape(tokens, at)) {
      sql.append(token.text()).append(" ESCAPE '\\'");
    } else if (table != null) {
      sql.append('(').append(rewrite(table, table.all(), List.of(), true)).append(')');
      sql.append(hasAlias(tokens, at + 1) ? "" : " AS " + token.folded());
    } else if (function != null) {
      List<String> given = new ArrayList<>();
      tokens
          .splitAtCommas(tokens.inside(at + 1))
          .forEach(each -> given.add(rewrite(tokens, each, arguments, true)));
      given.addAll(List.of("NULL", "NULL"));
      sql.append(rewrite(function, function.all(), given, true))
          .append(label(tokens, at, tokens.skip(at + 1)));
      return tokens.skip(at + 1);
    } else if (cast != null) {
      sql.append(rewrite(cast, cast.all(), List.of(tokens.text(new Span(at, operandEnd))), true));
      return type + 1;
    } else if (isTypeName(tokens, at) && TEXT_TYPES.contains(token.folded())) {
      sql.append("VARCHAR");
    } else {
      sql.append(token.text());
    }
    return at + 1;
  }

  private static boolean isTypeName(Tokens tokens, int at) {
    return tokens.match(isQualifier(tokens, at - 2) ? at - 4 : at - 2, ":", ":");
  }

  private static boolean hasAlias(Tokens tokens, int at) {
    return tokens.get(at).isName()
        && !tokens
            .get(at)
            .keyword()
            .matches(
                "WHERE|JOIN|LEFT|RIGHT|INNER|FULL|CROSS|NATURAL|ON|USING|GROUP|HAVING|WINDOW|QUALIFY|ORDER|LIMIT|OFFSET|FETCH|UNION|EXCEPT|INTERSECT|SELECT|PARTITION");
  }

  /** A function that is a whole column of the outermost query gives the column its name. */
  private static String label(Tokens tokens, int at, int end) {
    int start = isQualifier(tokens, at - 2) ? at - 2 : at;
    boolean inSelectList = false;
    int i = 0;
    for (; i < start && start < LONGEST_SELECT_LIST; i = tokens.skip(i)) {
      inSelectList =
          tokens.get(i).is("SELECT")
              || (inSelectList && !tokens.get(i).keyword().matches("FROM|WHERE|GROUP|ORDER"));
    }
    boolean whole =
        (tokens.get(start - 1).is("SELECT") || tokens.get(start - 1).is(","))
            && (end == tokens.size() || tokens.get(end).is(",") || tokens.get(end).is("FROM"));
    return i == start && inSelectList && whole
        ? " AS " + Quoting.name(tokens.get(at).folded())
        : "";
  }
}
