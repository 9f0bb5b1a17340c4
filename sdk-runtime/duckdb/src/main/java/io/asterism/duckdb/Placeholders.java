package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.duckdb.capi.DuckConnection;
import io.asterism.duckdb.capi.Field;
import io.asterism.duckdb.capi.TableFunction;
import io.asterism.duckdb.capi.TableFunctions;
import io.asterism.duckdb.transfer.TransferSql;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.sql.Quoting;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Stands in for a call while the engine describes or explains a query. The plan then shows which
 * columns and keys the query needs, before the call's inputs are started.
 */
record Placeholders(int call, int columnCount, long estimatedRows) implements TableFunction.Table {
  static final String FUNCTION = "asterism_call";

  private static final Pattern COLUMN = Pattern.compile("call(\\d+)_(\\d+|row)");

  /** How a query reads one call: how many times, which of its columns, and which rows. */
  static final class Use {
    int scans;
    final Set<Integer> columns = new TreeSet<>();

    /** The filter that all its rows go straight into, or "" if there is no one such filter. */
    String filter = "";
  }

  static void register(DuckConnection connection) {
    TableFunctions.register(
        connection,
        FUNCTION,
        List.of("INTEGER", "USMALLINT", "BIGINT"),
        arguments ->
            new Placeholders(
                Integer.parseInt(arguments.get(0)),
                Integer.parseInt(arguments.get(1)),
                Long.parseLong(arguments.get(2))));
  }

  /** Returns a subquery with a call's columns, which fails if it is run. */
  static String of(int call, List<ColumnDefinition> columns, long estimatedRows) {
    String select =
        IntStream.range(0, columns.size())
            .mapToObj(
                i ->
                    TransferSql.opaque(column(call, i), columns.get(i).type())
                        + " AS "
                        + Quoting.name(columns.get(i).name()))
            .collect(joining(", "));
    return "(SELECT %s FROM %s(%s, %s, %s))"
        .formatted(select, FUNCTION, call, columns.size(), estimatedRows);
  }

  /** Returns the name that a plan has for a column of a call. */
  static String column(int call, int column) {
    return "call" + call + "_" + column;
  }

  /** Returns how a plan writes the value of a column of a call. */
  static String planned(int call, int column, SqlType type) {
    String name = column(call, column);
    return type.equals(SqlType.varchar()) ? name : TransferSql.opaque(name, type);
  }

  /** Returns the columns, of a call with so many, that an expression in a plan names, in order. */
  static List<Integer> columnsIn(String expression, int count) {
    return COLUMN
        .matcher(expression)
        .results()
        .map(column -> column.group(2))
        .filter(number -> number.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .filter(number -> number < count)
        .toList();
  }

  static boolean isScan(JsonNode step) {
    return step.path("extra_info").path("Function").asText().equalsIgnoreCase(FUNCTION);
  }

  /** Finds the placeholders in a plan from {@code EXPLAIN (FORMAT JSON)}, by call number. */
  static Map<Integer, Use> findIn(JsonNode plan) {
    Map<Integer, Use> uses = new HashMap<>();
    plan.forEach(step -> collect(step, "", uses));
    return uses;
  }

  private static void collect(JsonNode step, String filterAbove, Map<Integer, Use> uses) {
    JsonNode info = step.path("extra_info");
    if (isScan(step)) {
      Use use = null;
      for (Matcher column = COLUMN.matcher(info.path("Projections").toString()); column.find(); ) {
        use = uses.computeIfAbsent(Integer.parseInt(column.group(1)), unused -> new Use());
        if (!column.group(2).equals("row")) {
          use.columns.add(Integer.parseInt(column.group(2)));
        }
      }
      if (use == null) {
        throw new QueryException(
            SqlState.INTERNAL, "the engine's plan does not say what it reads: " + info);
      }
      use.filter = ++use.scans == 1 ? filterAbove : "";
    }
    // An expression with a line break comes as an array, whose text is empty.
    String filter =
        step.path("name").asText().equals("FILTER") ? info.path("Expression").asText() : "";
    step.path("children").forEach(child -> collect(child, filter, uses));
  }

  @Override
  public List<Field> columns() {
    // A query that needs no column, such as count(*), is given the first.
    List<Field> fields = new ArrayList<>(List.of(new Field("call" + call + "_row", "BOOLEAN")));
    for (int i = 0; i < columnCount; i++) {
      fields.add(new Field(column(call, i), "VARCHAR"));
    }
    return fields;
  }

  @Override
  public TableFunction.Scanner scan(List<Integer> columns) {
    throw new IllegalStateException(
        "a PIVOT over a call needs an IN list here, where its columns must be known before it runs");
  }
}
