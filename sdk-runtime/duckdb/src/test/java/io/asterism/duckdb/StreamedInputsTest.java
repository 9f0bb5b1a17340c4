package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An input streams unless it really uses something of the session's own, whatever its names. */
class StreamedInputsTest {
  /** Reading this to its end fails, as staging it would. */
  private static final String LONG =
      "SELECT if(i < 20000000, i, error('read too far')) AS n FROM range(30000000) r(i)";

  @TempDir Path folder;
  private final Client client = new Client();

  @AfterEach
  void close() {
    client.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n AS age",
        "n, (SELECT asterism.product(1)) AS one",
        "n AS now, 'today' AS mine",
        "n AS query, 1 AS pg_rating, 2 AS random",
        "n, age(TIMESTAMP '2025-01-02', to_timestamp(n)::TIMESTAMP)",
        "n, (SELECT a FROM 'FOLDER/small.csv')"
      })
  void aLimitStopsItEarly(String columns) throws IOException {
    Files.writeString(folder.resolve("small.csv"), "a\n1\n");
    client.run("CREATE TEMP TABLE mine (n INT); SELECT setseed(0.5)");
    client.run(
        "CREATE VIEW v AS SELECT %s FROM (%s)"
            .formatted(columns.replace("FOLDER", folder.toString()), LONG));

    assertThat(client.run("FROM echo(ON v) LIMIT 1")).hasSize(1);
  }

  @Test
  void aTemporaryTableThatHidesAnotherHoldsUpOnlyItsOwnReaders() {
    client.run("CREATE TABLE t AS SELECT 1 AS n; CREATE TEMP TABLE t AS SELECT 2 AS n");

    assertThat(client.value("FROM echo(ON t)")).isEqualTo("2");
    assertThat(client.run("FROM echo(ON (FROM (" + LONG + ") t)) LIMIT 1")).hasSize(1);
  }

  /** The engine's list lacks the first three, and would show a new function of this kind. */
  @Test
  void everyFunctionThatIsFixedForATransactionGivesTheSessionsValue() {
    List<String> listed =
        client.run(
            """
            SELECT DISTINCT '"' || function_name || '"()' FROM duckdb_functions()
            WHERE stability = 'CONSISTENT_WITHIN_QUERY' AND parameters = []""");
    assertThat(listed).contains("\"now\"()");
    for (List<String> calls :
        List.of(
            List.of("age(TIMESTAMP '2020-01-01')", "localtime", "localtimestamp"),
            List.of("current_timestamp", "ago(INTERVAL 1 DAY)", "system.main.now()"),
            listed)) {
      for (String call : calls) {
        assertThat(client.value("SELECT x = %1$s FROM echo(ON (SELECT %1$s AS x))".formatted(call)))
            .as(call)
            .isEqualTo("true");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TEMP MACRO f(x) AS -x; SELECT f(1)",
        "CREATE TEMP MACRO lower(x) AS upper(x); SELECT lower('a')",
        "CREATE TEMP MACRO g() AS TABLE SELECT 2; FROM g()",
        "CREATE TEMP VIEW t AS SELECT 2; FROM query_table('t')",
        "CREATE TEMP TYPE kind AS ENUM ('b', 'a'); SELECT enum_code('a'::kind)",
        "CREATE TEMP TABLE u (n INT); SELECT count(*) FROM information_schema.tables",
        "CREATE TEMP TABLE t (a INT, b INT); SELECT count(*) FROM pragma_table_info('t')",
        "CREATE TEMP TABLE t (a INT, b INT); SELECT count(*) FROM (DESCRIBE t)"
      })
  void itSeesTheSessionsTemporaryObjects(String script) {
    client.run(
        """
        CREATE TABLE t AS SELECT 1; CREATE MACRO f(x) AS x; CREATE MACRO g() AS TABLE SELECT 1;
        CREATE TYPE kind AS ENUM ('a', 'b')""");
    String query = script.substring(script.indexOf(';') + 1);
    String before = client.value("FROM echo(ON (" + query + "))");
    String plain = client.value(script);

    assertThat(client.value("FROM echo(ON (" + query + "))")).isEqualTo(plain).isNotEqualTo(before);
  }
}
