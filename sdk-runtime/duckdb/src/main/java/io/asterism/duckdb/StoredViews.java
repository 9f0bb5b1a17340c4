package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import io.asterism.api.ColumnDefinition;
import io.asterism.duckdb.transfer.TransferSql;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.plan.Views;
import io.asterism.planner.sql.CreateStatement;
import io.asterism.planner.sql.Outline;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Views over calls. Each is a real view of the engine, so that it is listed, renamed, dropped and
 * rolled back like any other. That view has the right columns, holds the body as a string, and
 * fails if the engine ever reads it.
 */
final class StoredViews implements Views {
  private static final String OTHER_OBJECTS =
      """
      SELECT database_name, schema_name, function_name FROM duckdb_functions() WHERE NOT internal AND function_type LIKE '%macro'
      UNION SELECT database_name, schema_name, type_name FROM duckdb_types() WHERE NOT internal
      UNION SELECT database_name, schema_name, sequence_name FROM duckdb_sequences()""";

  private final Map<List<String>, View> byFullName = new HashMap<>();
  private final Map<String, List<String>> definitions = new HashMap<>();

  /** The full names of tables and views, as they are spelled, by their lower case. */
  private final Map<List<String>, List<String>> relations = new HashMap<>();

  /**
   * The full names of macros, types and sequences, if any view could mean others than its reader.
   */
  private final Set<List<String>> otherObjects = new HashSet<>();

  private SearchPath searchPath = new SearchPath(List.of());

  private StoredViews() {}

  /** Returns the query to store for a view. */
  static String standIn(String body, List<ColumnDefinition> columns) {
    String select =
        columns.stream()
            .map(
                column ->
                    TransferSql.opaque("failure", column.type())
                        + " AS "
                        + Quoting.name(column.name()))
            .collect(joining(", "));
    return " SELECT %s FROM (SELECT CASE WHEN %s <> %s THEN error(%s) ELSE version() END AS failure) WHERE failure IS NOT NULL"
        .formatted(
            select,
            Quoting.string(MARKER),
            Quoting.string(body),
            Quoting.string(
                "this view calls a function, and can be read only by name, through Asterism"));
  }

  static StoredViews load(
      Function<String, List<List<String>>> ask, Supplier<SessionState.Options> options) {
    StoredViews views = new StoredViews();
    List<List<String>> rows =
        ask.apply(
            "SELECT database_name, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal");
    rows.forEach(
        row ->
            views
                .definitions
                .computeIfAbsent(fullName(row).get(2), unused -> new ArrayList<>())
                .add(row.get(3)));
    if (rows.stream().anyMatch(row -> row.get(3).contains(MARKER))) {
      rows.forEach(views::addRelation);
      ask.apply("SELECT database_name, schema_name, table_name FROM duckdb_tables()")
          .forEach(views::addRelation);
      views.searchPath = SearchPath.of(options.get());
      views.collect(rows);
      if (!views.byFullName.keySet().stream().allMatch(views.searchPath::startsAt)) {
        ask.apply(OTHER_OBJECTS).forEach(row -> views.otherObjects.add(fullName(row)));
      }
    }
    return views;
  }

  private static List<String> fullName(List<String> row) {
    return row.stream().limit(3).map(part -> part.toLowerCase(Locale.ROOT)).toList();
  }

  /** The engine tells É from é. Such a pair gets no spelling, and is left as it was written. */
  private void addRelation(List<String> row) {
    relations.merge(fullName(row), row.subList(0, 3), (one, other) -> List.of());
  }

  /** Finds the views with calls, and then the engine's own views that read any found so far. */
  private void collect(List<List<String>> rows) {
    Map<List<String>, View> plain = new HashMap<>();
    for (List<String> row : rows) {
      Tokens tokens =
          SqlStatement.split(row.get(3)).stream()
              .findFirst()
              .map(SqlStatement::tokens)
              .orElse(Tokens.of(""));
      CreateStatement create = CreateStatement.of(tokens).orElse(null);
      if (create == null || create.body() < 0) {
        continue;
      }
      List<String> strings =
          tokens.list().stream()
              .filter(token -> token.kind() == Token.Kind.STRING)
              .map(Token::value)
              .toList();
      int marker = strings.size() - 3;
      boolean ours = marker >= 0 && strings.get(marker).equals(MARKER);
      String body =
          ours ? strings.get(marker + 1) : tokens.text(new Span(create.body(), tokens.size()));
      SearchPath path = searchPath.insideView(fullName(row));
      View view =
          new View(row.get(2), tokens.text(create.columns()), body, name -> qualified(name, path));
      (ours ? byFullName : plain).put(fullName(row), view);
    }
    boolean found = true;
    while (found) {
      plain.forEach(
          (name, view) -> {
            if (readsKnownView(view)) {
              byFullName.put(name, view);
            }
          });
      found = plain.keySet().removeAll(byFullName.keySet());
    }
  }

  private boolean readsKnownView(View view) {
    Tokens body = Tokens.of(view.body());
    return new Outline(body)
        .references().stream()
            .anyMatch(
                each ->
                    each.cte() == null
                        && byFullName.containsKey(
                            fullName(view.qualify().apply(body.nameParts(each.span())))));
  }

  /** Returns the full name of the table or view that a name means, or else the name itself. */
  private List<String> qualified(List<String> name, SearchPath path) {
    List<String> spelled =
        relations.getOrDefault(path.resolve(name, relations.keySet()), List.of());
    return spelled.isEmpty() || name.size() == 3 ? name : spelled;
  }

  /** Returns the SQL of every view of a name, with calls or not, in any schema. */
  List<String> definitions(String name) {
    return definitions.getOrDefault(name, List.of());
  }

  @Override
  public Optional<View> find(List<String> name) {
    List<String> full = searchPath.resolve(fullName(name), relations.keySet());
    Optional<View> view = Optional.ofNullable(name.size() > 3 ? null : byFullName.get(full));
    view.ifPresent(found -> requireSameObjects(found, full));
    return view;
  }

  /** A view's text runs under its reader's path, and only its tables can be qualified. */
  private void requireSameObjects(View view, List<String> full) {
    if (otherObjects.isEmpty()) {
      return;
    }
    SearchPath inside = searchPath.insideView(full);
    for (Token used : objectsNamedIn(Tokens.of(view.body()))) {
      List<String> name = List.of(used.folded());
      if (!inside.resolve(name, otherObjects).equals(searchPath.resolve(name, otherObjects))) {
        throw new QueryException(
            SqlState.NOT_SUPPORTED,
            "the view %s has a call and uses %s, which means something else here; write its schema in the view, or USE %s.%s"
                .formatted(
                    view.name(),
                    used.value(),
                    Quoting.name(full.get(0)),
                    Quoting.name(full.get(1))));
      }
    }
  }

  /** Returns the names of functions, types and sequences that have no schema before them. */
  private List<Token> objectsNamedIn(Tokens body) {
    List<Token> names = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      String called = body.get(i + 1).is("(") ? body.get(i).folded() : "";
      if (body.match(i - 2, ":", ":")) {
        names.add(body.get(i));
      } else if (called.matches("(try_)?cast")) {
        int type = body.closer(i + 1) - 1;
        if (body.get(type - 1).is("AS")) {
          names.add(body.get(type));
        }
      } else if (called.matches("nextval|currval")) {
        names.add(body.get(i + 2));
      } else if (!called.isEmpty()
          && !hasSchema(body, i)
          && !body.match(body.skip(i + 1), "AS", "(")) {
        names.add(body.get(i));
      }
    }
    return names;
  }

  /** What stands before a function's dot may also be its first argument. */
  private boolean hasSchema(Tokens body, int function) {
    String before = body.get(function - 2).folded();
    return body.get(function - 1).is(".")
        && otherObjects.stream().anyMatch(object -> object.subList(0, 2).contains(before));
  }
}
