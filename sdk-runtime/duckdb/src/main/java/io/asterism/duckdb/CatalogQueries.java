package io.asterism.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.asterism.planner.sql.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL that answers those methods of JDBC's metadata which depend on the database. */
final class CatalogQueries {
  private static final Map<String, String> BY_METHOD = load();
  private static final Pattern ARGUMENT = Pattern.compile("\\$(\\d)");

  private CatalogQueries() {}

  /** Expands the three shorthands that the queries use. */
  private static Map<String, String> load() {
    String script;
    try (InputStream file = CatalogQueries.class.getResourceAsStream("jdbc-metadata.sql")) {
      script = new String(requireNonNull(file).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String expanded =
        script
            .replaceAll("named\\((\\w+), (\\$\\d)\\)", "($2 IS NULL OR $1 = $2)")
            .replaceAll(
                "matching\\((\\w+), (\\$\\d)\\)", "($2 IS NULL OR $1 LIKE $2 ESCAPE '\\\\')")
            .replaceAll("jdbc_type\\((\\w+)\\)", jdbcType());
    Map<String, String> queries = new HashMap<>();
    List<String> sections = List.of(expanded.split("\n--: ", -1));
    for (String section : sections.subList(1, sections.size())) {
      String[] methodsAndSql = section.split("\\R", 2);
      List.of(methodsAndSql[0].split(" ")).forEach(name -> queries.put(name, methodsAndSql[1]));
    }
    return queries;
  }

  /** Returns a replacement that gives the code in {@link Types} for the type's name in group 1. */
  private static String jdbcType() {
    StringBuilder choice = new StringBuilder("CASE");
    List.of(
            Map.entry(".*\\\\]|LIST|ARRAY", Types.ARRAY),
            Map.entry("BOOLEAN", Types.BOOLEAN),
            Map.entry("TINYINT", Types.TINYINT),
            Map.entry("SMALLINT|UTINYINT", Types.SMALLINT),
            Map.entry("INTEGER|USMALLINT", Types.INTEGER),
            Map.entry("BIGINT|UINTEGER", Types.BIGINT),
            Map.entry("FLOAT", Types.FLOAT),
            Map.entry("DOUBLE", Types.DOUBLE),
            Map.entry("DECIMAL.*", Types.DECIMAL),
            Map.entry("VARCHAR", Types.VARCHAR),
            Map.entry("BLOB", Types.BLOB),
            Map.entry("BIT", Types.BIT),
            Map.entry("DATE", Types.DATE),
            Map.entry("TIME|TIME_NS", Types.TIME),
            Map.entry("TIME WITH TIME ZONE", Types.TIME_WITH_TIMEZONE),
            Map.entry("TIMESTAMP(_.*)?", Types.TIMESTAMP),
            Map.entry("TIMESTAMP WITH TIME ZONE", Types.TIMESTAMP_WITH_TIMEZONE),
            Map.entry("STRUCT.*", Types.STRUCT))
        .forEach(
            type ->
                choice.append(
                    " WHEN regexp_full_match($1, '%s') THEN %d"
                        .formatted(type.getKey(), type.getValue())));
    return choice + " ELSE " + Types.OTHER + " END";
  }

  static Optional<String> of(String method, List<@Nullable Object> arguments) {
    List<@Nullable Object> all = new ArrayList<>(arguments);
    // Both of these are the cross-reference with one side left open.
    boolean isOneSided = method.equals("getImportedKeys") || method.equals("getExportedKeys");
    if (method.equals("getImportedKeys")) {
      all.addAll(0, Collections.nCopies(3, null));
    }
    return Optional.ofNullable(BY_METHOD.get(isOneSided ? "getCrossReference" : method))
        .map(
            sql ->
                ARGUMENT
                    .matcher(sql)
                    .replaceAll(
                        number -> {
                          int index = Integer.parseInt(number.group(1)) - 1;
                          Object value = index < all.size() ? all.get(index) : null;
                          return Matcher.quoteReplacement(Dialect.STANDARD.literal(value));
                        }));
  }
}
