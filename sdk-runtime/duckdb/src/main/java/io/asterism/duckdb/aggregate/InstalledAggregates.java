package io.asterism.duckdb.aggregate;

import io.asterism.duckdb.capi.AggregateFunctions;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.DuckInstance;
import io.asterism.duckdb.capi.DuckResult;
import io.asterism.duckdb.transfer.TextRows;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.loader.FunctionKind;
import io.asterism.loader.SqlNames;
import io.asterism.planner.plan.ExpressionNames;
import io.asterism.planner.sql.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names under which one database knows installed aggregates. DuckDB cannot unregister a
 * function, so each name leads to whatever the statement that uses it finds in its own catalog.
 */
public final class InstalledAggregates {
  /** Each spelling stays until the database closes, and a name has very many. */
  private static final int MOST_SPELLINGS = 10_000;

  /** The engine's own functions, and then all that stored views and macros may call. */
  private static final String NAMES =
      """
      WITH functions AS MATERIALIZED (
        SELECT function_name, function_type, macro_definition, internal FROM duckdb_functions())
      SELECT 'engine', lower(function_name) FROM functions
      WHERE internal AND function_type NOT IN ('table', 'pragma')
      UNION SELECT 'stored', unnest(regexp_extract_all(text, '([\\pL\\pN_]+)"?\\(', 1))
      FROM (SELECT sql FROM duckdb_views() WHERE NOT internal
        UNION ALL SELECT macro_definition FROM functions WHERE NOT internal) AS definitions(text)""";

  private final DuckInstance instance;
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final Set<String> registered = ConcurrentHashMap.newKeySet();
  private final Set<String> ofEngine = new HashSet<>();

  public InstalledAggregates(DuckInstance instance) {
    this.instance = instance;
  }

  /** Registers the aggregates that are new, also as stored views and macros spell them. */
  public void register(FunctionCatalog catalog) {
    List<String> names =
        catalog.functions().stream()
            .filter(function -> function.kinds().contains(FunctionKind.AGGREGATE))
            .map(function -> Quoting.lowerAscii(function.name()))
            .toList();
    if (!seen.containsAll(names)) {
      Set<String> keys = names.stream().map(SqlNames::key).collect(Collectors.toSet());
      Stream<String> stored =
          listNames().stream().filter(name -> keys.contains(SqlNames.key(name)));
      Stream.concat(stored, names.stream()).forEach(this::register);
    }
  }

  /** Takes note of the engine's functions, and returns the names in stored definitions. */
  private synchronized List<String> listNames() {
    List<String> stored = new ArrayList<>();
    try (DuckConnection connection = instance.connect();
        DuckResult listed = connection.execute(NAMES)) {
      for (List<String> row : TextRows.of(listed)) {
        (row.get(0).equals("engine") ? ofEngine : stored).add(Quoting.lowerAscii(row.get(1)));
      }
    }
    return stored;
  }

  /** Registers one spelling of an aggregate in a catalog that has been registered. */
  public synchronized void register(String spelling) {
    if (seen.contains(spelling)) {
      return;
    } else if (seen.size() >= MOST_SPELLINGS) {
      throw new QueryException(
          SqlState.TOO_COMPLEX,
          "a database can know installed aggregates by at most %d spellings until it is opened again"
              .formatted(MOST_SPELLINGS));
    }
    try (DuckConnection connection = instance.connect()) {
      for (String name : List.of(spelling, ExpressionNames.qualified(spelling))) {
        if (!ofEngine.contains(name)) {
          AggregateFunctions.register(
              connection,
              name,
              (arguments, settings) -> AggregateBinder.bind(spelling, arguments, settings));
          registered.add(name);
        }
      }
    }
    seen.add(spelling);
  }

  /** Says whether the engine's aggregate of a name, which is in lower case, is an installed one. */
  public boolean isRegistered(String name) {
    return registered.contains(name);
  }
}
