package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.RandomTables;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The runtime's own sort orders rows as the engine would. */
class ShufflePropertiesTest {
  private static final List<String> DIRECTIONS =
      List.of("ASC NULLS FIRST", "ASC NULLS LAST", "DESC NULLS FIRST", "DESC NULLS LAST");

  @Property(tries = 80, seed = "20270104", shrinking = ShrinkingMode.OFF)
  void valuesOfEveryTypeComeInTheEnginesOrder(
      @ForAll long seed, @ForAll @IntRange(max = 15) int directions, @ForAll boolean buckets) {
    try (Client client = new Client("batch_rows", buckets ? 100 : 32_768)) {
      RandomTables tables = new RandomTables(client, seed);
      List<String> columns = List.of(tables.keys().get(0), tables.keys().get(0));
      tables.create("t", columns);
      String order =
          "k0 %s, k1 %s, id"
              .formatted(DIRECTIONS.get(directions % 4), DIRECTIONS.get(directions / 4));

      assertThat(summed(client, "t", "o", order))
          .as("%s by %s", columns, order)
          .isEqualTo(summedByWindow(client, "t", "o", order));
    }
  }

  /** Batches this size allow 16 MB on the heap, and buckets of 64,000 rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "hash(id) % 5000",
        "id",
        "CASE WHEN id % 2 = 0 THEN NULL ELSE hash(id) % 5000 END",
        "repeat('the same start ', 3) || (hash(id) % 5000)",
        "CAST(hash(id) AS DOUBLE) / (id % 3 - 1)"
      })
  void spilledAndOversizedBucketsLoseNothing(String key) {
    try (Client client = new Client("batch_rows", 500, "vworkers", 3)) {
      client.run(
          "CREATE TABLE t AS SELECT range AS id, %s AS k, md5(CAST(id AS VARCHAR)) AS s FROM range(400000)"
              .formatted(key));

      assertThat(summed(client, "t", "k", "s DESC"))
          .isEqualTo(summedByWindow(client, "t", "k", "s DESC"));
    }
  }

  @Test
  void anInputWhoseRowsDependOnTheScansOrderGetsThatOrder() {
    try (Client client = new Client()) {
      client.run("SET threads = 8");
      client.run("CREATE TABLE t AS SELECT range AS id, id % 100 AS k FROM range(1000000)");
      client.run("CREATE VIEW early AS FROM t WHERE hash(id) % 2 = 0 LIMIT 200000 OFFSET 50000");

      assertThat(summed(client, "early", "k", "id"))
          .isEqualTo(summedByWindow(client, "early", "k", "id"));
    }
  }

  private static String summed(Client client, String table, String keys, String order) {
    return client.value(
        "SELECT count(*), sum(hash(id, total)) FROM running_sum(ON %s PARTITION BY %s ORDER BY %s Value('id'))"
            .formatted(table, keys, order));
  }

  private static String summedByWindow(Client client, String table, String keys, String order) {
    return client.value(
        """
        SELECT count(*), sum(hash(id, CAST(total AS BIGINT)))
        FROM (SELECT id, sum(id) OVER (PARTITION BY %s ORDER BY %s) AS total FROM %s)"""
            .formatted(keys, order, table));
  }
}
