package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A call over another with the same keys and order does not sort again, and no other skips it. */
@Timeout(120)
class ChainedCallsTest {
  private static final String INNER = "echo(ON t PARTITION BY k, s ORDER BY o DESC, id)";
  private static final String NOT_SORTED_AGAIN = "sorted: already";

  private static Client connect(int vworkers, int batchRows) {
    Client client = new Client("vworkers", vworkers, "batch_rows", batchRows);
    client.run(
        """
        CREATE TABLE t AS
        SELECT range AS id, nullif(CAST(hash(id) % 40 AS INTEGER), 7) AS k,
          ['a', 'A', NULL][1 + id % 3] AS s, nullif(CAST(hash(id, 1) % 9 AS INTEGER), 0) AS o
        FROM range(3000)""");
    client.run("CREATE VIEW echoed AS FROM " + INNER);
    return client;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          true  | %s                                               | k, s           | o DESC, id
          true  | (SELECT id, s AS u, o, k FROM %s)                | k, u           | o DESC, id
          true  | (WITH c AS (FROM %s) FROM c)                     | k, s           | o DESC, id
          true  | echo(ON %s PARTITION BY k, s ORDER BY o DESC, id) | k, s          | o DESC, id
          false | %s                                               | k              | o DESC, id
          false | %s                                               | s, k           | o DESC, id
          false | %s                                               | k, s           | o, id
          false | %s                                               | k, s           | o DESC NULLS LAST, id
          false | %s                                               | k, s           | id
          false | %s                                               | k, lower(s)    | o DESC, id
          false | (SELECT id, o AS k, s, k AS o FROM %s)           | k, s           | o DESC, id
          false | (SELECT * REPLACE (k // 2 AS k) FROM %s)         | k, s           | o DESC, id
          false | (SELECT * REPLACE (s COLLATE nocase AS s) FROM %s) | k, s         | o DESC, id
          false | (FROM %s WHERE o > 3)                            | k, s           | o DESC, id
          false | (FROM %s ORDER BY id LIMIT 2000)                 | k, s           | o DESC, id
          false | (SELECT e.* FROM %s e JOIN range(2000) ON id = range) | k, s      | o DESC, id
          false | echo_copied(ON %s PARTITION BY k, s ORDER BY id) | k, s           | o DESC, id
          """)
  void givesWhatTheSameCallGivesOverATable(
      boolean chained, String source, String keys, String order) {
    String query =
        "SELECT id, total FROM running_sum(ON %s PARTITION BY %s ORDER BY %s Value('id')) ORDER BY id";
    for (int batchRows : new int[] {100, 32_768}) {
      try (Client client = connect(3, batchRows)) {
        client.run("CREATE TABLE stored AS FROM " + source.formatted("t"));
        List<String> expected = client.run(query.formatted("stored", keys, order));
        for (String inner : List.of(INNER, "echoed")) {
          String sql = query.formatted(source.formatted(inner), keys, order);
          assertThat(client.run(sql)).isEqualTo(expected);
          assertThat(client.run("EXPLAIN " + sql).toString().contains(NOT_SORTED_AGAIN))
              .isEqualTo(chained);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 7})
  void agreesWithWindowsWhenEveryQueueIsFull(int vworkers) {
    try (Client client = connect(vworkers, 64)) {
      client.run(
          "CREATE TABLE big AS SELECT range AS id, id * id % 1009 % 50 AS k FROM range(200000)");

      assertThat(
              client.run(
                  """
                  SELECT count(*), sum(hash(id, total))
                  FROM running_sum(ON echo(ON big PARTITION BY k ORDER BY id) PARTITION BY k ORDER BY id Value('id'))"""))
          .isEqualTo(
              client.run(
                  """
                  SELECT count(*), sum(hash(id, total))
                  FROM (SELECT id, CAST(sum(id) OVER (PARTITION BY k ORDER BY id) AS BIGINT) AS total FROM big)"""));
    }
  }

  @Test
  void aBrokenPromiseOfOrderIsAnError() {
    try (Client client = connect(2, 100)) {
      assertThatThrownBy(
              () ->
                  client.run(
                      "FROM first_row(ON backwards(ON t PARTITION BY k ORDER BY id) PARTITION BY k ORDER BY id)"))
          .hasMessageContaining("backwards: it declares keepKeysAndOrder");
    }
  }

  @Test
  void aFailureOfTheInnerCallIsTheStatements() {
    try (Client client = connect(2, 100)) {
      assertThatThrownBy(
              () ->
                  client.run(
                      """
                      FROM first_row(
                        ON echo(ON (SELECT k, CAST(if(id = 2999, 'x', '1') AS INTEGER) AS v FROM t) PARTITION BY k)
                        PARTITION BY k)"""))
          .hasMessageContaining("Could not convert string 'x'");
    }
  }
}
