package io.asterism.duckdb.expression;

import io.asterism.duckdb.capi.AggregateFunctions;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.DuckInstance;
import io.asterism.duckdb.capi.DuckResult;
import io.asterism.duckdb.capi.ScalarFunctions;
import io.asterism.duckdb.transfer.TextRows;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.loader.FunctionKind;
import io.asterism.planner.plan.ExpressionNames;
import io.asterism.planner.plan.TableMethods;
import io.asterism.planner.sql.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The names under which one database knows installed scalars and aggregates. DuckDB cannot
 * unregister a function, so each name leads to whatever the statement that uses it finds in its own
 * catalog.
 */
public final class RegisteredNames {
  /** Each spelling stays until the database closes, and a name has very many. */
  private static final int MOST_SPELLINGS = 20_000;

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
  private final Runnable onChange;

  /** The kind that DuckDB has been told for each spelling. */
  private final Map<String, FunctionKind> kinds = new ConcurrentHashMap<>();

  private final Set<String> registered = ConcurrentHashMap.newKeySet();
  private final Set<String> ofEngine = new HashSet<>();

  /** {@code onChange} is told when the engine's list of functions has changed. */
  public RegisteredNames(DuckInstance instance, Runnable onChange) {
    this.instance = instance;
    this.onChange = onChange;
  }

  /** Returns the kind as which the engine calls a function, if it calls it itself. */
  static Optional<FunctionKind> kindOf(FunctionDefinition function) {
    return function.kinds().stream()
        .filter(
            kind -> kind.isScalar() || kind == FunctionKind.AGGREGATE || kind == FunctionKind.TABLE)
        .findFirst();
  }

  /** Says whether what was registered as a kind can stand for a function. */
  static boolean serves(FunctionKind kind, FunctionDefinition function) {
    // It is only slower to take a scalar for volatile. So two sessions never undo each other's
    // work.
    return function.kinds().contains(kind)
        || (kind == FunctionKind.VOLATILE_SCALAR && function.isScalar());
  }

  /** Registers the functions that are new, also as stored views and macros spell them. */
  public void register(FunctionCatalog catalog) {
    List<FunctionDefinition> fresh =
        catalog.functions().stream()
            .filter(function -> isDue(function, Quoting.lowerAscii(function.name())))
            .toList();
    if (!fresh.isEmpty()) {
      for (String stored : listNames()) {
        catalog.find(stored).ifPresent(function -> register(function, stored));
      }
      fresh.forEach(function -> register(function, Quoting.lowerAscii(function.name())));
    }
  }

  private static String spellingOf(FunctionDefinition function, String written) {
    return function.kinds().contains(FunctionKind.TABLE)
        ? TableMethods.listingName(function)
        : written;
  }

  /** DuckDB can replace a scalar by another, but not by an aggregate, nor the other way round. */
  private boolean isDue(FunctionDefinition function, String written) {
    FunctionKind wanted = kindOf(function).orElse(null);
    if (wanted == null) {
      return false;
    }
    FunctionKind known = kinds.get(spellingOf(function, written));
    return known == null
        || (known == FunctionKind.SCALAR && wanted == FunctionKind.VOLATILE_SCALAR);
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
    ofEngine.removeAll(registered);
    return stored;
  }

  /** Registers one spelling of a function in a catalog that has been registered. */
  public synchronized void register(FunctionDefinition function, String written) {
    if (!isDue(function, written)) {
      return;
    } else if (kinds.size() >= MOST_SPELLINGS) {
      throw new QueryException(
          SqlState.TOO_COMPLEX,
          "a database can know installed scalars and aggregates by at most %d spellings until it is opened again"
              .formatted(MOST_SPELLINGS));
    }
    FunctionKind kind = kindOf(function).orElseThrow();
    String spelling = spellingOf(function, written);
    List<String> names =
        kind == FunctionKind.TABLE
            ? List.of(spelling)
            : List.of(spelling, ExpressionNames.qualified(spelling));
    try (DuckConnection connection = instance.connect()) {
      for (String name : names.stream().filter(name -> !ofEngine.contains(name)).toList()) {
        if (kind == FunctionKind.AGGREGATE) {
          AggregateFunctions.register(connection, name, FunctionBinder.aggregate(written));
        } else {
          ScalarFunctions.register(
              connection,
              name,
              kind != FunctionKind.SCALAR,
              FunctionBinder.scalar(function.name(), kind));
        }
        registered.add(name);
      }
    }
    kinds.put(spelling, kind);
    onChange.run();
  }

  /** Says whether the engine's function of a name, which is in lower case, is an installed one. */
  public boolean isRegistered(String name) {
    return registered.contains(name);
  }
}
