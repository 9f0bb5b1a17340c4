package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.RandomTables;
import io.asterism.planner.sql.Quoting;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters on keys reach a call's inputs, and never change its answer. */
class KeyFiltersTest {
  private static final String CALL = "number_rows(ON t PARTITION BY k, s ORDER BY v)";

  private static final List<String> CALLS =
      List.of(
          "number_rows(ON t PARTITION BY %1$s ORDER BY id)",
          "number_rows(ON t PARTITION BY %1$s ORDER BY id ON u PARTITION BY %1$s)",
          "number_rows(ON echo(ON t PARTITION BY k0) PARTITION BY %1$s ORDER BY id)",
          "number_rows(ON (FROM t ORDER BY id LIMIT 30) PARTITION BY k0 ORDER BY id)");

  /** Each takes a table and two conditions. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT id, number FROM %1$s WHERE %2$s",
          "SELECT id, number FROM %1$s WHERE %2$s",
          "SELECT id, number FROM (FROM %1$s WHERE %2$s) WHERE %3$s",
          "SELECT i, number FROM range(40) r(i) LEFT JOIN %1$s ON i = id AND %2$s WHERE %3$s",
          "SELECT id, n FROM (SELECT *, sum(number) OVER (PARTITION BY o) AS n FROM %1$s WHERE %2$s) WHERE %3$s",
          "WITH c AS (FROM %1$s) SELECT id, number FROM c WHERE %2$s UNION ALL SELECT id, -number FROM c WHERE %3$s");

  private static Client withTable() {
    Client client = new Client();
    client.run(
        "CREATE TABLE t AS SELECT nullif(i % 20, 0) AS k, 'it''s ' || i % 2 AS s, i AS v, i % 20 / 2 AS f FROM range(100) r(i)");
    return client;
  }

  private static List<String> explained(Client client, String label, String sql, Object... values) {
    return String.join("\n", client.run("EXPLAIN ANALYZE " + sql, values))
        .lines()
        .filter(line -> line.startsWith("  " + label + ": "))
        .map(line -> line.substring(label.length() + 4))
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          k = 7 AND v > 50                      | k = 7                             | 5
          k IS NULL                             | k IS NULL                         | 5
          k > 17                                | k > 17                            | 10
          k BETWEEN 3 AND 5                     | k >= 3 AND k <= 5                 | 15
          k IN (1, 5)                           | k IN (1, 5)                       | 10
          (k IN (1, 3, 5, 7, 9, 11, -13))       | k IN (1, 3, 5, 7, 9, 11, -13)     | 30
          k = 2 AND v IN (2, 5, 9, 22, 42, 99)  | k = 2                             | 5
          s = 'it''s 1'                         | s = 'it''s 1'                     | 50
          (k = 1 AND number = 2) OR k = 4       | k IN (1, 4)                       | 10
          """)
  void onlyTheWantedKeysAreRead(String filter, String shown, String rows) {
    try (Client client = withTable()) {
      String sql = "FROM " + CALL + " WHERE " + filter;

      assertThat(explained(client, "keys read", sql)).containsExactly(shown);
      assertThat(explained(client, "rows in", sql)).containsExactly(rows);
    }
  }

  @Test
  void filtersPassThroughViewsParametersAndChainedCalls() {
    try (Client client = withTable()) {
      client.run("CREATE VIEW n AS SELECT k AS key, v FROM " + CALL);
      String chained = "FROM exec_by(ON n PARTITION BY key Function('first_row')) WHERE key ";

      assertThat(explained(client, "rows in", chained + "= ?", 7L)).containsExactly("5", "5");
      assertThat(explained(client, "rows in", chained + "IN (?, ?, ?, ?, ?)", 1, 3, 5, 7, 9))
          .containsExactly("25", "25");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CALL + " WHERE k = 7 OR v = 3",
        CALL + " WHERE k = v",
        CALL + " WHERE k < random() * 20",
        CALL + " WHERE s COLLATE nocase = 'IT''S 1'",
        "number_rows(ON t PARTITION BY f) WHERE f = 1",
        "number_rows_and_drain(ON t PARTITION BY k) WHERE k = 7",
        "running_sum(ON t PARTITION BY k ORDER BY v Value('v')) WHERE k = 7",
        "echo(ON t) WHERE k = 7"
      })
  void otherFiltersStayOutside(String query) {
    try (Client client = withTable()) {
      assertThat(explained(client, "rows in", "FROM " + query)).containsExactly("100");
    }
  }

  @Test
  void aDefaultCollationKeepsFiltersOnTextOutside() {
    try (Client client = withTable()) {
      client.run("SET default_collation = 'nocase'");

      assertThat(
              client.run(
                  "SELECT number FROM number_rows(ON (FROM (VALUES ('a', 1), ('A', 2)) v(w, o)) PARTITION BY w ORDER BY o) WHERE w COLLATE \"binary\" = 'A'"))
          .containsExactly("2");
    }
  }

  @Property(tries = 12, seed = "20270104", shrinking = ShrinkingMode.OFF)
  void answersAreThoseOfFilteringAllTheOutput(@ForAll long seed) {
    try (Client client = new Client()) {
      client.run("SET TimeZone = 'Europe/Berlin'");
      Random random = new Random(seed);
      RandomTables tables = new RandomTables(client, seed);
      List<String> keys = tables.keys();
      tables.create("t", keys);
      tables.create("u", keys);
      String call = pick(CALLS, random).formatted(RandomTables.keyNames(keys));
      client.run("CREATE TABLE whole AS FROM " + call);
      Conditions conditions =
          new Conditions(
              IntStream.range(0, keys.size()).mapToObj(i -> constants(client, "k" + i)).toList(),
              random);
      for (int i = 0; i < 8; i++) {
        String query = pick(QUERIES, random);
        String first = conditions.next(2);
        String second = conditions.next(1);
        String sql = query.formatted(call, first, second);

        assertThat(client.run(sql).stream().sorted())
            .as("%s with keys %s", sql, keys)
            .isEqualTo(
                client.run(query.formatted("whole", first, second)).stream().sorted().toList());
        Statistics.collect(client.run("EXPLAIN " + sql).toString().contains("keys read"));
      }
    }
    Statistics.coverage(pushed -> pushed.check(true).percentage(share -> share > 10));
  }

  /** Returns SQL for NULL and for the values that a column has. */
  private static List<String> constants(Client client, String column) {
    String type = client.value("SELECT typeof(any_value(" + column + ")) FROM t");
    String values = "SELECT DISTINCT '=' || %1$s::VARCHAR FROM t WHERE %1$s IS NOT NULL ORDER BY 1";
    return Stream.concat(
            Stream.of("NULL"),
            client.run(values.formatted(column)).stream()
                .map(text -> Quoting.string(text.substring(1))))
        .map(value -> "CAST(" + value + " AS " + type + ")")
        .toList();
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Makes conditions on the keys, from the constants of each, and on other columns. */
  private record Conditions(List<List<String>> constants, Random random) {
    String next(int depth) {
      int key = random.nextInt(constants.size());
      String column = "k" + key;
      List<String> values = constants.get(key);
      return switch (random.nextInt(depth > 0 ? 11 : 7)) {
        case 0, 1 ->
            column
                + pick(
                    List.of(
                        " = ",
                        " <> ",
                        " < ",
                        " <= ",
                        " > ",
                        " >= ",
                        " IS DISTINCT FROM ",
                        " IS NOT DISTINCT FROM "),
                    random)
                + pick(values, random);
        case 2 -> column + pick(List.of(" IS NULL", " IS NOT NULL"), random);
        case 3 ->
            "%1$s >= %2$s AND %1$s < %3$s"
                .formatted(column, pick(values, random), pick(values, random));
        case 4, 5 ->
            Stream.generate(() -> pick(values, random))
                .limit(1 + random.nextInt(9))
                .collect(joining(", ", column + " IN (", ")"));
        case 6 -> pick(List.of("o = 1", "number > 2", "id < 20"), random);
        case 7 -> "NOT (" + next(depth - 1) + ")";
        case 8 -> "(" + next(depth - 1) + " OR " + next(depth - 1) + ")";
        default -> next(depth - 1) + " AND " + next(depth - 1);
      };
    }
  }
}
