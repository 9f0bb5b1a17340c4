package io.asterism.server.wire.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.asterism.planner.plan.Views;
import io.asterism.planner.sql.Tokens;
import io.asterism.server.wire.values.PgType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's catalog tables and functions, as SQL over the engine's own, by name. */
final class Definitions {
  private static final Pattern SECTION =
      Pattern.compile("(?ms)^-- (table|function) ([\\w ]+)$(.*?)(?=^-- (?:table|function) |\\z)");

  /** The engine's types that are sent as one of PostgreSQL's under another name. */
  private static final Map<PgType, String> ALSO =
      Map.of(
          PgType.INT2, "|U?TINYINT",
          PgType.INT4, "|USMALLINT",
          PgType.INT8, "|UINTEGER",
          PgType.NUMERIC, "|UBIGINT|U?HUGEINT|BIGNUM|DECIMAL\\(\\d+,\\d+\\)",
          PgType.TIMESTAMP, "|TIMESTAMP_[MN]?S");

  private static final Map<String, Tokens> TABLES = new HashMap<>();
  private static final Map<String, Tokens> FUNCTIONS = new HashMap<>();

  static {
    SECTION
        .matcher(
            read()
                .replace("{types}", typeRows())
                .replace("{type oids}", typeCases())
                .replace("{view marker}", Views.MARKER))
        .results()
        .forEach(
            section -> {
              for (String name : section.group(2).split(" ", -1)) {
                (section.group(1).equals("table") ? TABLES : FUNCTIONS)
                    .put(name, Tokens.of(section.group(3)));
              }
            });
  }

  private Definitions() {}

  static @Nullable Tokens table(String name) {
    return TABLES.get(name);
  }

  /** Returns an expression in which {@code $1} stands for the first argument. */
  static @Nullable Tokens function(String name) {
    return FUNCTIONS.get(name);
  }

  private static String read() {
    try (InputStream in = requireNonNull(Definitions.class.getResourceAsStream("pg_catalog.sql"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String typeRows() {
    StringJoiner rows = new StringJoiner(", ");
    for (PgType type : PgType.values()) {
      String name = type.name().toLowerCase(Locale.ROOT);
      String row = "(%s, '%s', %s, %s, %s, '%s')";
      rows.add(row.formatted(type.oid(), name, type.length(), 0, type.arrayOid(), type.sqlName()));
      rows.add(
          row.formatted(type.arrayOid(), "_" + name, -1, type.oid(), 0, type.sqlName() + "[]"));
    }
    return rows.toString();
  }

  private static String typeCases() {
    String when = "WHEN regexp_full_match($1, '(%s)%s') THEN %s ";
    StringBuilder cases = new StringBuilder();
    for (PgType type : PgType.values()) {
      if (type != PgType.TEXT && PgType.of(type.sqlType()) == type) {
        String names = type.sqlType().getName() + ALSO.getOrDefault(type, "");
        cases.append(when.formatted(names, "", type.oid()));
        cases.append(when.formatted(names, "(\\[\\d*\\])+", type.arrayOid()));
      }
    }
    return cases.toString();
  }
}
