package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.RandomTables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/** Random queries with installed aggregates, or CGROUP BY, agree with their plain-SQL twins. */
class AggregatePropertiesTest {
  private static final int[] BATCH_ROWS = {1, 5, 32_768};
  private static final String TABLES =
      """
      CREATE TABLE t AS SELECT nullif(hash(i, %1$s) %% 4, 0)::INTEGER AS a, nullif(hash(i + 1, %1$s) %% 5, 0)::INTEGER AS b,
        nullif(hash(i + 2, %1$s) %% 9, 0)::INTEGER AS v FROM range(%2$s) r(i);
      CREATE TABLE u AS SELECT i::INTEGER AS a, i %% 2 AS w FROM range(3) r(i)""";
  private static final List<String> SOURCES =
      List.of(
          "t",
          "t LEFT JOIN (SELECT a AS ua, w FROM u) joined ON t.a = ua",
          "(SELECT * FROM t WHERE v IS DISTINCT FROM 3) t",
          "t WHERE a IN (SELECT a FROM u) OR b > 2");

  /** Spellings of one key. */
  private static final List<List<String>> KEYS =
      List.of(
          List.of("a", "t.a", "A"),
          List.of("b", "t.b"),
          List.of("a + b", "(t.a + b)"),
          List.of("v % 2 = 0", "(v % 2) = 0"),
          List.of("CAST(b AS VARCHAR)", "b::VARCHAR"));

  /** With SUM standing for either sum. */
  private static final List<String> AGGREGATES =
      List.of(
          "SUM(v)",
          "SUM(DISTINCT v)",
          "SUM(v * a) FILTER (WHERE b <> 2)",
          "SUM(DISTINCT t.b) FILTER (v > 4)",
          "count(*)",
          "min(v)",
          "count(DISTINCT a)");

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<List<String>> keys(Random random, int count) {
    List<List<String>> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    return keys.subList(0, count);
  }

  private static Client client(Random random, int vworkers) {
    Client client =
        new Client(
            "vworkers", vworkers, "batch_rows", BATCH_ROWS[random.nextInt(BATCH_ROWS.length)]);
    client.run(TABLES.formatted(random.nextInt(1000), pick(random, List.of(0, 1, 20, 150))));
    return client;
  }

  @Property(tries = 25, seed = "20270105", shrinking = ShrinkingMode.OFF)
  void anInstalledSumIsTheBuiltInSum(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 7) int vworkers) {
    Random random = new Random(seed);
    try (Client client = client(random, vworkers)) {
      for (int i = 0; i < 8; i++) {
        String sql = groupedQuery(random);

        assertThat(client.run(sql.replace("SUM", "my_sum"))).as(sql).isEqualTo(client.run(sql));
      }
    }
  }

  private static String groupedQuery(Random random) {
    List<List<String>> keys = keys(random, random.nextInt(4));
    StringJoiner items = new StringJoiner(", ");
    StringJoiner groupBy = new StringJoiner(", ", " GROUP BY ", "").setEmptyValue("");
    StringJoiner orderBy = new StringJoiner(", ", " ORDER BY ", "");
    orderBy.add(pick(random, List.of("total DESC", "SUM(b) NULLS FIRST", "-min(v)")));
    for (int i = 0; i < keys.size(); i++) {
      items.add(pick(random, keys.get(i)) + " AS key" + i);
      groupBy.add(
          pick(random, List.of(pick(random, keys.get(i)), "key" + i, String.valueOf(i + 1))));
      orderBy.add(
          pick(random, List.of(pick(random, keys.get(i)), "key" + i, String.valueOf(i + 1)))
              + pick(random, List.of("", " DESC")));
    }
    items.add("SUM(v) AS total").add(pick(random, AGGREGATES) + " + " + pick(random, AGGREGATES));
    keys.forEach(
        key ->
            items.add(
                "CASE WHEN ("
                    + pick(random, key)
                    + ") IS NULL THEN "
                    + pick(random, AGGREGATES)
                    + " END"));
    List<String> conditions =
        new ArrayList<>(
            List.of(
                "true", "total > 6", pick(random, AGGREGATES) + " < (SELECT SUM(a) * 4 FROM u)"));
    keys.forEach(key -> conditions.add("(" + pick(random, key) + ") IS NOT NULL"));
    return "SELECT "
        + items
        + " FROM "
        + pick(random, SOURCES)
        + groupBy
        + " HAVING "
        + pick(random, conditions)
        + orderBy;
  }

  @Property(tries = 25, seed = "20270106", shrinking = ShrinkingMode.OFF)
  void cumulativeGroupsAreAWindowOverTheRows(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 7) int vworkers) {
    Random random = new Random(seed);
    try (Client client = client(random, vworkers)) {
      for (int round = 0; round < 8; round++) {
        int plain = random.nextInt(3);
        List<String> keys =
            keys(random, plain + 1 + random.nextInt(2)).stream().map(key -> key.get(0)).toList();
        List<String> order =
            keys.stream()
                .map(
                    key ->
                        key
                            + pick(
                                random,
                                List.of(
                                    " ASC NULLS LAST",
                                    " DESC NULLS FIRST",
                                    " ASC NULLS FIRST",
                                    " DESC NULLS LAST")))
                .toList();
        String groups = String.join(", ", keys.subList(0, plain));
        String source = pick(random, SOURCES);
        String x = pick(random, AGGREGATES);
        String y = pick(random, AGGREGATES);
        int least = random.nextInt(4);
        String ours =
            "SELECT %s, %s AS x, %s FROM %s %s CGROUP BY %s HAVING x IS DISTINCT FROM %s ORDER BY %s"
                .formatted(
                    String.join(", ", keys),
                    x.replace("SUM", "my_sum"),
                    y,
                    source,
                    plain == 0 ? "" : "GROUP BY " + groups,
                    String.join(", ", keys.subList(plain, keys.size())),
                    least,
                    String.join(", ", order)
                        .replace(" ASC NULLS LAST", "")
                        .replace("DESC NULLS FIRST", "DESC"));
        String windows =
            "SELECT DISTINCT %s, %s OVER w AS x, %s OVER w FROM %s WINDOW w AS (%s ORDER BY %s) QUALIFY x IS DISTINCT FROM %s ORDER BY %s"
                .formatted(
                    String.join(", ", keys),
                    x,
                    y,
                    source,
                    plain == 0 ? "" : "PARTITION BY " + groups,
                    String.join(", ", order.subList(plain, keys.size())),
                    least,
                    String.join(", ", order));

        assertThat(client.run(ours)).as(ours).isEqualTo(client.run(windows));
      }
    }
  }

  @Property(tries = 60, seed = "20270107", shrinking = ShrinkingMode.OFF)
  void keysOfEveryTypeGroupAsTheEngineGroupsThem(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 7) int vworkers) {
    try (Client client =
        new Client("vworkers", vworkers, "batch_rows", BATCH_ROWS[vworkers % BATCH_ROWS.length])) {
      RandomTables tables = new RandomTables(client, seed);
      List<String> keys = tables.keys();
      tables.create("t", keys);
      String sql =
          "SELECT SUM(id), min(id) FROM t GROUP BY "
              + RandomTables.keyNames(keys)
              + " ORDER BY ALL";

      assertThat(client.run(sql.replace("SUM", "my_sum")))
          .as("keys %s", keys)
          .isEqualTo(client.run(sql));
    }
  }
}
