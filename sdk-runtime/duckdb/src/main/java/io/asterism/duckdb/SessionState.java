package io.asterism.duckdb;

import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.SessionCopy;
import io.asterism.duckdb.grouping.EngineFunctions;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.CreateStatement;
import io.asterism.planner.sql.Explain;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a session has set and defined. It is read from the engine when first needed after a change.
 */
final class SessionState {
  /** Functions whose answers belong to one connection or transaction. */
  private static final Set<String> OWN_FUNCTIONS =
      Set.of(
          "now",
          "today",
          "current_timestamp",
          "current_date",
          "current_time",
          "localtime",
          "localtimestamp",
          "get_current_time",
          "get_current_timestamp",
          "current_localtime",
          "current_localtimestamp",
          "transaction_timestamp",
          "age",
          "ago",
          "txid_current",
          "current_transaction_id",
          "current_connection_id");

  private static final Set<String> NEVER_A_MACRO =
      Set.of(
          "SELECT", "FROM", "AS", "CAST", "IN", "ON", "AND", "OR", "NOT", "WHERE", "JOIN", "VALUES",
          "USING", "DECIMAL");

  private static final Set<String> CHANGE_SETTINGS = Set.of("SET", "USE", "PRAGMA", "CALL");

  /** Ways to list temporary objects, or to read one without naming it. */
  private static final Pattern CATALOG_READERS =
      Pattern.compile(
          "duckdb_.*|pg_.*|pragma_.*|sqlite_.*|information_schema|show|query|query_table");

  /**
   * @param searchPath as {@code SET search_path} takes it
   */
  record Options(ZoneId zone, String searchPath, String defaultCollation, String database) {}

  private final EngineConnection link;
  private final Database database;
  private final Set<String> temporaryNames = new HashSet<>();
  private boolean seeded;
  private boolean hasSetAnything;
  private @Nullable List<String> changedSettings;
  private long version = -1;
  private long generation;
  private @Nullable Options options;
  private @Nullable StoredViews views;
  private @Nullable EngineFunctions functions;

  SessionState(EngineConnection link, Database database) {
    this.link = link;
    this.database = database;
  }

  /** Takes note of a statement that is about to run. */
  void observe(SqlStatement statement) {
    Tokens whole = statement.tokens();
    Tokens tokens =
        Explain.of(whole)
            .map(explain -> new Tokens(whole.list().stream().skip(explain.body()).toList()))
            .orElse(whole);
    CreateStatement.of(tokens)
        .filter(
            create ->
                create.temporary() || tokens.get(create.name().from()).folded().equals("temp"))
        .ifPresent(create -> temporaryNames.add(tokens.get(create.name().to() - 1).folded()));
    if (!temporaryNames.isEmpty() && tokens.match(tokens.size() - 3, "RENAME", "TO")) {
      temporaryNames.add(tokens.get(tokens.size() - 1).folded());
    }
    hasSetAnything |= CHANGE_SETTINGS.contains(tokens.get(0).keyword());
    seeded |= tokens.list().stream().anyMatch(token -> token.is("setseed"));
  }

  void forget() {
    generation++;
    options = null;
    changedSettings = null;
    views = null;
    functions = null;
  }

  private void forgetIfStale() {
    long latest = database.catalogVersion().get();
    if (version != latest) {
      version = latest;
      forget();
    }
  }

  Options options(Execution execution) {
    forgetIfStale();
    if (options == null) {
      List<String> row =
          link.ask(
                  Query.of(
                      "SELECT current_setting('TimeZone'), current_setting('search_path'),"
                          + " current_setting('default_collation'), current_database()"),
                  execution)
              .get(0);
      options =
          new Options(
              TimeZone.getTimeZone(row.get(0)).toZoneId(), row.get(1), row.get(2), row.get(3));
    }
    return options;
  }

  /** Gives a new connection, within a transaction, this session's settings and variables. */
  void copyTo(EngineConnection other, Execution execution) {
    if (!hasSetAnything) {
      return;
    }
    forgetIfStale();
    List<List<String>> variables =
        link.ask(Query.of("SELECT name FROM duckdb_variables()"), execution);
    var unused = link.use(from -> other.use(to -> copy(from, to, variables)));
  }

  private boolean copy(DuckConnection from, DuckConnection to, List<List<String>> variables) {
    if (changedSettings == null) {
      // The schema is the first entry of the search path, and setting it would drop the others.
      changedSettings =
          SessionCopy.changedSettings(from, to).stream()
              .filter(it -> !it.equals("schema"))
              .toList();
    }
    changedSettings.forEach(name -> SessionCopy.copySetting(name, from, to));
    for (List<String> variable : variables) {
      String name = variable.get(0);
      SessionCopy.copyValue(
          "SELECT getvariable(" + Quoting.string(name) + ")",
          from,
          "SET VARIABLE " + Quoting.name(name) + " = $1",
          to);
    }
    return true;
  }

  EngineFunctions functions(Execution execution) {
    forgetIfStale();
    if (functions == null) {
      functions = new EngineFunctions(link.ask(Query.of(EngineFunctions.QUERY), execution));
    }
    return functions;
  }

  /**
   * Returns a number that changes whenever the session's view of the catalog or settings may have.
   */
  long generation() {
    forgetIfStale();
    return generation;
  }

  StoredViews views(Execution execution) {
    forgetIfStale();
    if (views == null) {
      views = StoredViews.load(sql -> link.ask(Query.of(sql), execution), () -> options(execution));
    }
    return views;
  }

  /** Says whether a query may read something that only this session's own connection can see. */
  boolean mustUseSessionConnection(Query query, Execution execution) {
    return options(execution).searchPath().startsWith("temp")
        || mentions(query, this::isOwn, execution);
  }

  private boolean isOwn(Token token) {
    String name = token.folded();
    return name.startsWith(CallRunner.TABLE_PREFIX)
        || temporaryNames.contains(name)
        || (token.isName()
            && (OWN_FUNCTIONS.contains(name)
                || (seeded && name.equals("random"))
                || (!temporaryNames.isEmpty() && CATALOG_READERS.matcher(name).matches())));
  }

  /** Says whether a token passes a test, in a query or in the views and macros that it may use. */
  boolean mentions(Query query, Predicate<Token> test, Execution execution) {
    Set<String> seen = new HashSet<>();
    Deque<String> texts = new ArrayDeque<>(List.of(query.fill(hole -> Query.of("()")).sql()));
    while (!texts.isEmpty()) {
      Tokens tokens = Tokens.of(texts.pop());
      for (int i = 0; i < tokens.size(); i++) {
        Token token = tokens.get(i);
        if (test.test(token)) {
          return true;
        }
        List<String> definitions = new ArrayList<>(views(execution).definitions(token.folded()));
        // Listing the engine's functions is slow, and most inputs call none.
        if (token.isName()
            && tokens.get(i + 1).is("(")
            && !NEVER_A_MACRO.contains(token.keyword())) {
          definitions.addAll(functions(execution).definitions(token.folded()));
        }
        definitions.stream().filter(seen::add).forEach(texts::add);
      }
    }
    return false;
  }
}
