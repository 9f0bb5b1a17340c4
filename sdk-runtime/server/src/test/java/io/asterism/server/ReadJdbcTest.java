package io.asterism.server;

import static io.asterism.server.TestServer.failure;
import static io.asterism.server.TestServer.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.asterism.exec.environment.SecretFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user who may only query reads a real PostgreSQL through the server. */
class ReadJdbcTest extends SharedServer {
  private static final String PASSWORD = "c0rrect horse&staple";
  private static final String CALL = "read_jdbc(Connection('shop') ";

  @TempDir static Path clusterFolder;
  private static PostgresCluster postgres;
  private static Connection theirs;
  private static SecretFolder secrets;
  private static String url;

  @BeforeAll
  static void startPostgres() throws Exception {
    assumeTrue(Boolean.getBoolean("tools.required") || PostgresCluster.programs().isPresent());
    postgres = new PostgresCluster(PostgresCluster.programs().orElseThrow(), clusterFolder);
    theirs = postgres.connect("ApplicationName=test");
    run(
        theirs,
        """
        CREATE TABLE orders AS SELECT i AS id, nullif(i * i % 97 - 40, 0) AS n, (i / 7.0)::numeric(9, 3) AS total,
          CASE WHEN i % 50 = 1 THEN 9223372036854775807 WHEN i % 50 = 2 THEN -9223372036854775808 ELSE i END AS wide,
          CASE WHEN i = 3 THEN 'infinity' WHEN i > 9 THEN DATE '2024-01-01' + i END AS day,
          TIMESTAMP '2025-03-30 00:00:00' + i * INTERVAL '13.7 s' AS seen,
          TIMESTAMPTZ '2025-03-30 00:00:00Z' + i * INTERVAL '13.7 s' AS paid,
          NULL::int AS nothing, 7 AS same, 'o' || i AS label
        FROM generate_series(1, 1000) i;
        CREATE TABLE "Odd"".; name" AS SELECT 1 AS "a"" b";
        CREATE SEQUENCE tickets""");
    url = "jdbc:postgresql://127.0.0.1:" + postgres.port + "/postgres";
    secrets = new SecretFolder(server.home);
    secrets.set("jdbc.shop", url + "\nuser=postgres\nApplicationName=reader\npassword=" + PASSWORD);
  }

  @AfterAll
  static void stopPostgres() throws Exception {
    if (postgres != null) {
      theirs.close();
      postgres.stop();
    }
  }

  private static String query(String sql) {
    return CALL + "Query('" + sql.replace("'", "''") + "'))";
  }

  private static int readers(String condition) throws SQLException {
    String sql = "SELECT 1 FROM pg_stat_activity WHERE application_name = 'reader' AND ";
    return run(theirs, sql + condition).size();
  }

  @Test
  void splitsNeitherLoseNorRepeatARow() throws SQLException {
    String rows = "SELECT id, n, total, wide, label FROM %s ORDER BY id";
    List<String> expected = run(theirs, rows.formatted("orders"));
    Random random = new Random(1);
    for (String column : "id n total wide day seen paid nothing same".split(" ", -1)) {
      String call =
          CALL
              + "Table('public.orders') SplitBy('%s') Splits(%d) FetchSize(%d))"
                  .formatted(column, 2 + random.nextInt(40), 1 + random.nextInt(200));
      assertThat(run(connection, rows.formatted(call))).as(call).isEqualTo(expected);
    }
    assertThat(run(connection, "SELECT count(*) FROM " + CALL + "Table('orders') SplitBy('n'))"))
        .containsExactly("1000");
  }

  @Test
  void splitsRunSideBySideAndACancelEndsThemOnTheOtherDatabase() throws Exception {
    // The bounds are found without the column that sleeps.
    run(
        theirs,
        "CREATE FUNCTION nap(int) RETURNS text STABLE AS 'SELECT pg_sleep(600)::text' LANGUAGE sql");
    String sql = "FROM " + CALL + "Query('SELECT id, nap(id) FROM orders') SplitBy('id'))";
    try (Statement statement = connection.createStatement()) {
      CompletableFuture<String> state =
          CompletableFuture.supplyAsync(
              () -> {
                try {
                  return TestServer.rows(statement.executeQuery(sql)).toString();
                } catch (SQLException e) {
                  return e.getSQLState();
                }
              });
      TestServer.await(() -> readers("wait_event = 'PgSleep'") == 2);
      statement.cancel();
      assertThat(state.get()).isEqualTo("57014");
    }
    TestServer.await(() -> readers("true") == 0);
  }

  @Test
  void aLimitStopsAQueryThatHasNoEnd() throws Exception {
    String endless = query("SELECT generate_series(1, 1e18::bigint) AS i -- on and on");
    assertThat(run(connection, "FROM " + endless + " LIMIT 2")).containsExactly("1", "2");
    TestServer.await(() -> readers("true") == 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          true                                 | BOOLEAN       | true
          (-32768)::int2                       | SMALLINT      | -32768
          0.1::float4                          | FLOAT         | 0.1
          0.1::float8 + 0.2                    | DOUBLE        | 0.30000000000000004
          (1e27 + 1e-10)::numeric(38, 10)      | DECIMAL(38,10) | 1000000000000000000000000000.0000000001
          sum(6 / 4.0)                         | DECIMAL(38,10) | 1.5000000000
          1.5::numeric(50, 2)                  | VARCHAR       | 1.50
          ARRAY[1, NULL]                       | VARCHAR       | {1,NULL}
          '10.0.0.0/8'::cidr                   | VARCHAR       | 10.0.0.0/8
          INTERVAL '1 month 2 s'               | VARCHAR       | 1 mon 00:00:02
          'é😀?'::text                         | VARCHAR       | é😀?
          '{}'::jsonb ? 'a'                    | BOOLEAN       | false
          '\\x00ff'::bytea                     | BLOB          | \\x00\\xFF
          DATE '1582-10-10'                    | DATE          | 1582-10-10
          DATE '0044-03-15 BC'                 | DATE          | 0044-03-15 (BC)
          TIME '24:00:00'                      | TIME          | 24:00:00
          'infinity'::timestamp                | TIMESTAMP     | infinity
          '-infinity'::timestamptz             | TIMESTAMP WITH TIME ZONE | -infinity
          'infinity'::date                     | DATE          | infinity
          TIME '23:59:59.999999'               | TIME          | 23:59:59.999999
          TIMESTAMP '1582-10-10 02:30:00.123456' | TIMESTAMP   | 1582-10-10 02:30:00.123456
          TIMESTAMPTZ '2025-01-01 02:00:00+02' | TIMESTAMP WITH TIME ZONE | 2025-01-01 00:00:00+00
          'ffffffff-0000-0000-0000-000000000001'::uuid | UUID  | ffffffff-0000-0000-0000-000000000001""")
  void valuesArriveExactly(String value, String type, String text) throws SQLException {
    run(connection, "SET TimeZone = 'UTC'");
    String call = query("SELECT " + value + " AS v");
    assertThat(run(connection, "SELECT typeof(v), concat(v) FROM " + call))
        .containsExactly(type + "|" + text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1 / 3.0                   | more than 10 decimal places; round it
          1e28                      | column v
          'NaN'::numeric(5, 1)      | column v
          nextval('tickets')        | read-only transaction
          1) t; COMMIT; SELECT (1   | no semicolon
          1 / (5 - generate_series(1, 9)) | division by zero""")
  void whatWouldBeLostOrWrittenIsRefused(String value, String message) {
    assertThat(failure(connection, "FROM " + query("SELECT " + value + " AS v")).getMessage())
        .contains(message);
  }

  @Test
  void namesAreNeverSql() throws SQLException {
    assertThat(
            run(connection, "FROM " + CALL + "Table('public', 'Odd\".; name') SplitBy('a\" b'))"))
        .containsExactly("1");
    assertThat(failure(connection, "FROM " + CALL + "Table('orders t, orders'))").getMessage())
        .contains("relation \"orders t, orders\" does not exist");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
                                              | give either Table or Query
          Table('orders') Splits(2)           | needs SplitBy
          Table('orders') SplitBy('label')    | needs an integer, decimal, date or timestamp
          Table('orders') SplitBy('none')     | names none
          Table('orders') FetchSize(0)        | must be from 1""")
  void mistakesAreExplained(String clauses, String message) throws Exception {
    assertThat(
            failure(connection, "FROM " + CALL + (clauses == null ? "" : clauses) + ")")
                .getMessage())
        .contains(message);
    TestServer.await(() -> readers("true") == 0);
  }

  @Test
  void onlyConfiguredConnectionsCanBeUsedAndNoSecretIsShown() throws SQLException {
    secrets.set("other", url + "?user=postgres");
    secrets.set("jdbc.wrong", "the token of something else");
    secrets.set("jdbc.malformed", url + "/a/b?password=" + PASSWORD.replaceAll("\\W", ""));
    String call = "FROM read_jdbc(Connection('%s') Table('orders'))";
    assertThat(failure(connection, call.formatted("other")).getMessage())
        .contains("act secret set jdbc.other");
    for (String name : List.of(url + "?user=postgres", "../other", "wrong", "malformed")) {
      assertThat(failure(connection, call.formatted(name)).getMessage())
          .containsAnyOf("name of a connection", "the secret jdbc." + name)
          .doesNotContain("token", "horse");
    }
    assertThat(failure(connection, "FROM " + query("SELECT '" + PASSWORD + "'::int")).getMessage())
        .contains("integer: \"[secret]\"");
    assertThat(run(connection, "EXPLAIN ANALYZE " + call.formatted("shop")).toString())
        .contains("read_jdbc")
        .doesNotContain("horse", "127.0.0.1");
    Path file = server.home.resolve("secrets/jdbc.shop");
    for (String reader :
        List.of(
            "FROM read_text('%s')",
            "FROM read_csv('%s')",
            "FROM antiselect(ON '%s' (FORMAT csv) Exclude('x'))",
            "COPY (SELECT 1) TO '%s'")) {
      assertThat(failure(connection, reader.formatted(file)).getSQLState())
          .as(reader)
          .isEqualTo("42501");
    }
  }

  @Test
  void aDriverIsLoadedFromTheJarsThatTheConnectionNames() throws Exception {
    Path jar =
        Path.of(
            DriverManager.getDriver(url)
                .getClass()
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    String call = "SELECT count(*) FROM read_jdbc(Connection('own') Table('orders'))";
    secrets.set("jdbc.own", url + "\nuser=postgres\njars=" + jar);
    assertThat(run(connection, call)).containsExactly("1000");
    secrets.set("jdbc.own", url + "\njars=" + Files.createFile(folder.resolve("empty.jar")));
    assertThat(failure(connection, call).getMessage()).contains("no driver accepts");
  }
}
