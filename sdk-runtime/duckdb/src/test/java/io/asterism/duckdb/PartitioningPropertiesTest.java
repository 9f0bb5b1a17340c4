package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.RandomTables;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/**
 * Partitions and cogroups hold exactly the rows that GROUP BY puts together, in the order asked.
 */
class PartitioningPropertiesTest {
  private static final int[] BATCH_ROWS = {1, 2, 7, 100, 32_768};

  @Property(tries = 120, seed = "20270101", shrinking = ShrinkingMode.OFF)
  void partitionsAreTheGroupsOfGroupBy(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 7) int vworkers,
      @ForAll @IntRange(max = 4) int batch,
      @ForAll boolean descending) {
    try (Client client = new Client("vworkers", vworkers, "batch_rows", BATCH_ROWS[batch])) {
      RandomTables tables = new RandomTables(client, seed);
      List<String> keys = tables.keys();
      tables.create("t", keys);
      String by = RandomTables.keyNames(keys);
      String ours = descending ? "o DESC, id" : "o, id DESC";
      String plain = descending ? "o DESC NULLS FIRST, id" : "o NULLS LAST, id DESC";

      assertThat(
              client.run(
                  "SELECT id, total FROM running_sum(ON t PARTITION BY %s ORDER BY %s Value('id')) ORDER BY id"
                      .formatted(by, ours)))
          .as("keys %s", keys)
          .isEqualTo(
              client.run(
                  "SELECT id, sum(id) OVER (PARTITION BY g ORDER BY %s) FROM (SELECT min(id) AS g, unnest(list(id)) AS id FROM t GROUP BY %s) JOIN t USING (id) ORDER BY id"
                      .formatted(plain, by)));
    }
  }

  @Property(tries = 120, seed = "20270102", shrinking = ShrinkingMode.OFF)
  void cogroupsAreTheGroupsOfAUnion(
      @ForAll long seed,
      @ForAll @IntRange(min = 2, max = 4) int inputs,
      @ForAll @IntRange(min = 1, max = 7) int vworkers,
      @ForAll @IntRange(max = 4) int batch,
      @ForAll boolean staged) {
    try (Client client = new Client("vworkers", vworkers, "batch_rows", BATCH_ROWS[batch])) {
      RandomTables tables = new RandomTables(client, seed);
      List<String> keys = tables.keys();
      String by = RandomTables.keyNames(keys);
      StringJoiner call = new StringJoiner(" ", "count_rows(", ")");
      StringJoiner union = new StringJoiner(" UNION ALL ");
      StringJoiner names = new StringJoiner(", ");
      StringJoiner counts = new StringJoiner(", ");
      if (staged) {
        client.run("BEGIN");
      }
      for (int i = 0; i < inputs; i++) {
        tables.create("t" + i, keys);
        call.add("ON t%s PARTITION BY %s".formatted(i, by));
        union.add("SELECT %s AS side, * FROM t%s".formatted(i, i));
        names.add("t" + i);
        counts.add("count(*) FILTER (side = " + i + ")");
      }

      assertThat(client.run("SELECT " + names + " FROM " + call + " ORDER BY ALL"))
          .as("keys %s", keys)
          .isEqualTo(
              client.run(
                  "SELECT %s FROM (%s) GROUP BY %s ORDER BY ALL".formatted(counts, union, by)));
    }
  }

  @Property(tries = 60, seed = "20270103", shrinking = ShrinkingMode.OFF)
  void valuesSurviveEveryRouteThroughAFunction(
      @ForAll long seed,
      @ForAll @IntRange(min = 1, max = 7) int vworkers,
      @ForAll @IntRange(max = 4) int batch) {
    try (Client client = new Client("vworkers", vworkers, "batch_rows", BATCH_ROWS[batch])) {
      RandomTables tables = new RandomTables(client, seed);
      List<String> keys = Stream.concat(tables.keys().stream(), tables.keys().stream()).toList();
      tables.create("t", keys);
      String asText = "SELECT COLUMNS(*)::VARCHAR FROM %s AS t ORDER BY t.id";

      assertThat(
              client.run(
                  asText.formatted(
                      "echo_held(ON echo_decoded(ON echo_copied(ON echo(ON t) PARTITION BY o)))")))
          .as("columns %s", keys)
          .isEqualTo(client.run(asText.formatted("t")));
      // The sign of a NaN means nothing, so results do not show it.
      assertThat(client.run("SELECT * FROM t ORDER BY id"))
          .isEqualTo(
              client.run(asText.formatted("t")).stream()
                  .map(row -> row.replace("-nan", "nan"))
                  .toList());
    }
  }
}
