package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the query around a call does with it is learned from the engine, not from its words. */
@Timeout(60)
class CallPlanningTest {
  private static final String NULLS = "(SELECT 1 AS k, NULL AS a, [NULL] AS l)";

  /** It would never end if it were read into a table first. */
  private static final String ENDLESS = "echo(ON (SELECT range AS n FROM range(1000000000000000)))";

  private final Client client = new Client();

  @AfterEach
  void close() {
    client.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo(ON %s)",
        "echo(ON %s PARTITION BY k)",
        "echo(ON %s PARTITION BY a ORDER BY a)",
        "echo(ON echo(ON %s PARTITION BY k) PARTITION BY k)",
        "exec_by(ON %s PARTITION BY k Function('echo'))",
        "(WITH c AS NOT MATERIALIZED (FROM echo(ON %s)) SELECT c.* FROM c, c AS d)"
      })
  void anUntypedNullThatIsPassedThroughTakesOnAnyType(String call) {
    assertThat(
            client.run(
                "SELECT coalesce(a, 'x'), coalesce(l[1], 'y') FROM " + call.formatted(NULLS)))
        .containsExactly("x | y");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT unnest([[n]], recursive := true) FROM %s LIMIT 1",
        "SELECT n AS recursive FROM %s LIMIT 1",
        "WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL FROM r WHERE false) SELECT n FROM %s LIMIT 1",
        "SELECT t.pivot FROM (SELECT n AS pivot FROM %s) t LIMIT 1"
      })
  void aKeywordDoesNotKeepACallFromStoppingEarly(String query) {
    assertThat(client.run(query.formatted(ENDLESS))).containsExactly("0");
  }

  @Test
  void aColumnNamedLikeAFunctionOfTheSessionDoesNotKeepACallFromStoppingEarly() {
    client.run("CREATE VIEW v AS SELECT range AS age, 1 AS today FROM range(1000000000000000)");

    assertThat(client.run("FROM echo(ON v) LIMIT 1")).containsExactly("0 | 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "USING KEY (n)"})
  void eachRoundOfARecursiveCteSeesAllOfACall(String key) {
    assertThat(
            client.value(
                """
                WITH RECURSIVE r(n) %s AS (
                  SELECT 0 UNION ALL SELECT range + 1 FROM echo(ON range(5)) JOIN r ON range = n)
                SELECT max(n) FROM r"""
                    .formatted(key)))
        .isEqualTo("5");
  }

  @Test
  void aKeyedInputIsReadInTheSessionsOwnTransaction() {
    client.run("BEGIN; CREATE TEMP TABLE t AS FROM range(300000)");

    assertThat(
            client.value(
                """
                SELECT count(*), bool_and(id = txid_current())
                FROM echo(ON (SELECT range, txid_current() AS id FROM t) PARTITION BY range % 1000)"""))
        .isEqualTo("300000 | true");
  }

  @Test
  void tiesInASmallInputKeepTheirOrder() {
    client.run("SET threads = 8");
    String input =
        "(FROM range(20000) UNION ALL FROM range(20000, 40000) UNION ALL FROM range(40000, 60000))";

    for (int run = 0; run < 5; run++) {
      assertThat(
              client.value(
                  "SELECT bool_and(number = range // 7 + 1) FROM number_rows(ON %s PARTITION BY range %% 7)"
                      .formatted(input)))
          .isEqualTo("true");
    }
  }

  @Test
  void noQueryCanUseTheSinkOfACall() {
    assertThatThrownBy(() -> client.run("SELECT asterism_sink('a', 1)"))
        .hasMessageContaining("for Asterism's own use");
  }
}
