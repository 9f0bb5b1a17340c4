package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** On Spark, partitions hold the rows that its GROUP BY puts together, in its own order. */
class SparkPropertiesTest {
  /** Each turns the small number n into a value; several give one value different spellings. */
  private static final List<String> VALUES =
      List.of(
          "n % 2 = 0",
          "tinyint(n - 5)",
          "(n - 5) * 4294967297",
          "CAST((n - 5) / 4 AS DECIMAL(6,2))",
          "CAST(CAST(n - 5 AS DECIMAL(20,0)) * 999999999999 AS DECIMAL(38,20))",
          "double(array('nan', '0', '-0.0', 'inf', '-inf', '1e-300', '-2.5')[n % 7])",
          "float(array('nan', '0', '-0.0', '-1.5', '1.5')[n % 5])",
          "array('', 'a', 'é', '😀', '\\\\uFFFD', 'ｚ', 'a\\\\0', 'seven77')[n % 8] || repeat('x', n div 8 * 7)",
          "'a prefix that is several digits long ' || n",
          "array('a', 'A', 'b', 'É', 'é', 'B')[n % 6] COLLATE UTF8_LCASE",
          "unhex(array('', '00', 'FF', '80', '7F00', '7F')[n % 6])",
          "date_sub(DATE '1970-01-03', n)",
          "timestamp_micros(n - 5)",
          "make_dt_interval(n % 3 - 1, n % 2 * 24)",
          "array_repeat(nullif(n % 3, 0), n % 4)",
          "struct(nullif(n % 3, 0), double(0) * (n - 5))");

  private static final int[] BATCH_ROWS = {2, 100, 32_768};

  @Property(tries = 30, seed = "20270104", shrinking = ShrinkingMode.OFF)
  void partitionsAreOrderedAsWindowsAre(@ForAll long seed) {
    Random random = new Random(seed);
    try (Client client = LocalSpark.client("batch_rows", BATCH_ROWS[random.nextInt(3)])) {
      List<String> values = pick(random, 4);
      create(client, "t", values, random);
      String keys = random.nextBoolean() ? "c0" : "c0, c1";
      String order = "c2 %s, c3 %s, id".formatted(direction(random), direction(random));

      assertThat(
              client.run(
                  "SELECT id, total FROM running_sum(ON t PARTITION BY %s ORDER BY %s Value('id'))"
                      .formatted(keys, order)))
          .as("%s by %s, %s", values, keys, order)
          .containsExactlyInAnyOrderElementsOf(
              client.run(
                  "SELECT id, sum(id) OVER (PARTITION BY %s ORDER BY %s) FROM t"
                      .formatted(keys, order)));
    }
  }

  @Property(tries = 10, seed = "20270105", shrinking = ShrinkingMode.OFF)
  void cogroupsAndAggregatesHaveTheGroupsOfGroupBy(@ForAll long seed) {
    Random random = new Random(seed);
    try (Client client = LocalSpark.client("batch_rows", BATCH_ROWS[random.nextInt(3)])) {
      List<String> values = pick(random, 2);
      Stream.of("a", "b", "c").forEach(name -> create(client, name, values, random));
      String union =
          " FROM (SELECT 0 AS side, * FROM a UNION ALL SELECT 1, * FROM b UNION ALL SELECT 2, * FROM c) GROUP BY c0, c1";

      assertThat(
              client.run(
                  "SELECT a, b, c FROM count_rows(ON a PARTITION BY c0, c1 ON b PARTITION BY c0, c1 ON c PARTITION BY c0, c1)"))
          .as("%s", values)
          .containsExactlyInAnyOrderElementsOf(
              client.run(
                  "SELECT count_if(side = 0), count_if(side = 1), count_if(side = 2)" + union));
      assertThat(client.run("SELECT my_sum(id), my_sum(DISTINCT side), count(*)" + union))
          .as("%s", values)
          .containsExactlyInAnyOrderElementsOf(
              client.run("SELECT sum(id), sum(DISTINCT side), count(*)" + union));
    }
  }

  private static List<String> pick(Random random, int count) {
    return random.ints(count, 0, VALUES.size()).mapToObj(VALUES::get).toList();
  }

  private static String direction(Random random) {
    return (random.nextBoolean() ? "ASC" : "DESC")
        + (random.nextBoolean() ? " NULLS FIRST" : " NULLS LAST");
  }

  private static void create(Client client, String name, List<String> values, Random random) {
    int rows = new int[] {0, 1, 40, 300, 1500, 1500}[random.nextInt(6)];
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < values.size(); i++) {
      int distinct = 1 + random.nextInt(random.nextBoolean() ? 3 : 40);
      String number = "pmod(hash(id, %s), %s)".formatted(random.nextInt(1000), distinct);
      select.add(
          "CASE WHEN pmod(hash(id, %s), 8) >= %s THEN %s END AS c%s"
              .formatted(
                  random.nextInt(1000),
                  random.nextInt(2),
                  values.get(i).replaceAll("\\bn\\b", number),
                  i));
    }
    client.run(
        "CREATE TEMP VIEW %s AS SELECT %s, id FROM range(0, %s, 1, 3)"
            .formatted(name, select, rows));
  }
}
