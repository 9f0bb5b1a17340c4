package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Statements that are too large, or mangled, get an error rather than a hang or a crash. */
class LimitsTest {
  private static void assertTooComplex(Client client, String sql) {
    assertThatThrownBy(() -> client.run(sql))
        .isInstanceOfSatisfying(
            QueryException.class,
            e -> assertThat(e.state()).as(e.getMessage()).isEqualTo(SqlState.TOO_COMPLEX));
  }

  @Test
  void callsNestDeeplyButNotWithoutEnd() {
    try (Client client = new Client()) {
      assertThat(
              client.value(
                  "SELECT count(*) FROM " + "echo(ON ".repeat(30) + "range(3)" + ")".repeat(30)))
          .isEqualTo("3");
      assertTooComplex(client, "FROM " + "echo(ON ".repeat(100) + "range(3)" + ")".repeat(100));
      assertTooComplex(
          client, "FROM " + "echo(ON ".repeat(100_000) + "range(3)" + ")".repeat(100_000));
    }
  }

  @Test
  void viewsThatDoubleAreRefused() {
    try (Client client = new Client()) {
      client.run("CREATE VIEW v0 AS SELECT 1 AS n");
      for (int i = 1; i <= 11; i++) {
        client.run("CREATE VIEW v%s AS FROM v%s UNION ALL FROM v%s".formatted(i, i - 1, i - 1));
      }
      client.run("CREATE OR REPLACE VIEW v0 AS FROM echo(ON (SELECT 1 AS n))");

      assertThat(client.value("SELECT count(*) FROM v4")).isEqualTo("16");
      assertTooComplex(client, "FROM v11");
    }
  }

  @Test
  void aLongChainOfCtesFeedsACall() {
    String chain =
        IntStream.range(1, 150)
            .mapToObj(i -> "c%s AS (SELECT n + 1 AS n FROM c%s)".formatted(i, i - 1))
            .collect(joining(", "));
    try (Client client = new Client()) {
      assertThat(client.value("WITH c0 AS (SELECT 1 AS n), " + chain + " FROM echo(ON c149)"))
          .isEqualTo("150");
    }
  }
}
