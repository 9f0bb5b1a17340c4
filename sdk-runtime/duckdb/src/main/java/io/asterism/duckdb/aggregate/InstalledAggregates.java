package io.asterism.duckdb.aggregate;

import io.asterism.duckdb.capi.AggregateFunctions;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.DuckInstance;
import io.asterism.duckdb.capi.DuckResult;
import io.asterism.duckdb.transfer.TextRows;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.loader.FunctionKind;
import io.asterism.planner.plan.AggregateNames;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * The names under which one database knows installed aggregates. DuckDB cannot unregister a
 * function, so each name leads to whatever the statement that uses it finds in its own catalog.
 */
public final class InstalledAggregates {
  private final DuckInstance instance;
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final Set<String> registered = ConcurrentHashMap.newKeySet();

  public InstalledAggregates(DuckInstance instance) {
    this.instance = instance;
  }

  /** Registers the aggregates that are new. A view or a macro may use any of them. */
  public void register(FunctionCatalog catalog) {
    List<String> names =
        catalog.functions().stream()
            .filter(function -> function.kinds().contains(FunctionKind.AGGREGATE))
            .map(FunctionDefinition::name)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .toList();
    if (!seen.containsAll(names)) {
      register(names);
    }
  }

  private synchronized void register(List<String> names) {
    try (DuckConnection connection = instance.connect()) {
      Set<String> taken = namesOfEngine(connection);
      for (String name : names.stream().filter(name -> !seen.contains(name)).toList()) {
        for (String spelling : List.of(name, AggregateNames.qualified(name))) {
          if (!taken.contains(spelling)) {
            AggregateFunctions.register(
                connection,
                spelling,
                (arguments, settings) -> AggregateBinder.bind(name, arguments, settings));
            registered.add(spelling);
          }
        }
        seen.add(name);
      }
    }
  }

  private static Set<String> namesOfEngine(DuckConnection connection) {
    try (DuckResult listed =
        connection.execute(
            "SELECT lower(function_name) FROM duckdb_functions() WHERE internal AND function_type"
                + " IN ('scalar', 'aggregate', 'macro', 'table_macro', 'window')")) {
      return TextRows.of(listed).stream().map(row -> row.get(0)).collect(Collectors.toSet());
    }
  }

  /** Says whether the engine's aggregate of a name, which is in lower case, is an installed one. */
  public boolean isRegistered(String name) {
    return registered.contains(name);
  }
}
