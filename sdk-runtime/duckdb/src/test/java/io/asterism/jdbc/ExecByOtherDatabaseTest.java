package io.asterism.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExecByOtherDatabaseTest {
  private static Connection ours;
  private static Connection h2;
  private static Connection duckdb;

  @BeforeAll
  static void connect() throws SQLException {
    ours = DriverManager.getConnection(ExecByTest.URL);
    h2 = DriverManager.getConnection("jdbc:h2:mem:;LAZY_QUERY_EXECUTION=1");
    duckdb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void disconnect() throws SQLException {
    ours.close();
    h2.close();
    duckdb.close();
  }

  /** Brings a value over, and a NULL of its type. */
  private static List<KeyResult<String>> transfer(String database, String value)
      throws SQLException {
    String sql = "SELECT 1 AS k, CASE WHEN i = 1 THEN %s END AS v FROM (VALUES (1), (2)) t(i)";
    return ExecBy.query(ours, database.equals("h2") ? h2 : duckdb, sql.formatted(value))
        .partitionBy("k")
        .orderBy("v")
        .run(
            partition -> {
              List<Object> values = ExecByTest.values(partition);
              values.replaceAll(
                  v -> v instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : v);
              return partition.columns().get(1).type() + " " + values;
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          h2     | TRUE                               | BOOLEAN      | true
          h2     | CAST(-128 AS TINYINT)              | TINYINT      | -128
          h2     | 9223372036854775807                | BIGINT       | 9223372036854775807
          h2     | CAST(0.1 AS REAL)                  | FLOAT        | 0.1
          h2     | CAST(0.1 AS DOUBLE)                | DOUBLE       | 0.1
          h2     | 1234567890123456789012345678.0123456789 | DECIMAL(38,10) | 1234567890123456789012345678.0123456789
          h2     | CAST('é😀' AS CLOB)                | VARCHAR      | é😀
          h2     | CAST('b' AS ENUM('a', 'b'))        | VARCHAR      | b
          h2     | JSON '[1]'                         | VARCHAR      | [1]
          h2     | CAST(X'00ff' AS BLOB)              | BLOB         | 00ff
          h2     | DATE '1582-10-10'                  | DATE         | 1582-10-10
          h2     | TIME '23:59:59.999999'             | TIME         | 23:59:59.999999
          h2     | CAST('2025-03-30 02:30:00.123456' AS TIMESTAMP) | TIMESTAMP | 2025-03-30T02:30:00.123456
          h2     | TIMESTAMP '2025-03-30 02:30:00.123456789' | TIMESTAMP_NS | 2025-03-30T02:30:00.123456789
          h2     | TIMESTAMP WITH TIME ZONE '2025-01-01 02:00:00+02' | TIMESTAMP WITH TIME ZONE | 2025-01-01T00:00:00Z
          h2     | UUID 'ffffffff-0000-0000-0000-000000000001' | UUID | ffffffff-0000-0000-0000-000000000001
          duckdb | 4294967295::UINTEGER               | BIGINT       | 4294967295
          duckdb | 18446744073709551615::UBIGINT      | DECIMAL(38,0) | 18446744073709551615
          duckdb | -(1::HUGEINT << 100)               | DECIMAL(38,0) | -1267650600228229401496703205376
          duckdb | 0.1::FLOAT                         | FLOAT        | 0.1
          duckdb | 'nan'::DOUBLE                      | DOUBLE       | NaN
          duckdb | unhex('00ff')                      | BLOB         | 00ff
          duckdb | 'a'::ENUM('a')                     | VARCHAR      | a
          duckdb | DATE '1582-10-10'                  | DATE         | 1582-10-10
          duckdb | TIMESTAMP '1582-10-10 02:30:00.123456' | TIMESTAMP | 1582-10-10T02:30:00.123456
          duckdb | '2025-03-30 02:30:00.123456789'::TIMESTAMP_NS | TIMESTAMP_NS | 2025-03-30T02:30:00.123456789
          duckdb | TIMESTAMPTZ '2025-01-01 02:00:00+02' | TIMESTAMP WITH TIME ZONE | 2025-01-01T00:00:00Z""")
  void valuesArriveUnchanged(String database, String value, String type, String expected)
      throws SQLException {
    assertThat(transfer(database, value))
        .extracting(KeyResult::value)
        .containsExactly(type + " [" + expected + ", null]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          h2     | CAST(1 AS NUMERIC(39))            | column V has the type NUMERIC
          h2     | CAST(1.5 AS DECFLOAT(5))          | column V has the type DECFLOAT
          h2     | ARRAY[1]                          | column V has the type INTEGER ARRAY
          h2     | TIME WITH TIME ZONE '01:00:00+02' | column V has the type TIME WITH TIME ZONE
          h2     | TIME '01:00:00.123456789'         | column V
          duckdb | INTERVAL 1 DAY                    | column v has the type INTERVAL
          duckdb | '101'::BIT                        | column v has the type BIT
          duckdb | 170141183460469231731687303715884105727 | column v
          duckdb | TIME '24:00:00'                   | a value of v""")
  void whatWouldBeLostIsRefusedByName(String database, String value, String message) {
    assertThatThrownBy(() -> transfer(database, value))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(message);
  }

  @Test
  void filteredResultsAreThoseOfTheOtherDatabasesOwnSql() throws SQLException {
    String rows = "SELECT NULLIF(MOD(X * X, 37), 0) AS k, X AS v FROM SYSTEM_RANGE(1, 5000)";
    ExecBy sums =
        ExecBy.query(ours, h2, rows + " WHERE X > ?", 100)
            .partitionBy("k")
            .keyFilter("FROM keys ORDER BY k NULLS FIRST LIMIT ?", 5);
    for (int run = 0; run < 2; run++) {
      List<KeyResult<Long>> results =
          sums.run(
              rowsOfKey -> ExecByTest.values(rowsOfKey).stream().mapToLong(v -> (Long) v).sum());
      String plain =
          "SELECT k, SUM(v) FROM (%s) WHERE v > 100 GROUP BY k ORDER BY k NULLS FIRST LIMIT 5";
      assertThat(results).hasSize(5);
      try (Statement statement = h2.createStatement();
          ResultSet expected = statement.executeQuery(plain.formatted(rows))) {
        while (expected.next()) {
          assertThat(ExecByTest.shown(results))
              .contains("[" + expected.getObject(1) + "] OK: " + expected.getLong(2));
        }
      }
    }
  }

  @Test
  void aLateFailureIsNeverAShortResult() {
    String sql = "SELECT MOD(X, 3) AS k, 1 / (20000 - X) AS v FROM SYSTEM_RANGE(1, 30000)";
    assertThatThrownBy(() -> ExecBy.query(ours, h2, sql).partitionBy("k").run(ExecByTest::values))
        .hasMessageContaining("the query on the other database failed: Division by zero");
  }

  @Test
  void noRowsGiveNoKeys() throws SQLException {
    assertThat(
            ExecBy.query(ours, h2, "SELECT 1 AS k WHERE FALSE").partitionBy("k").run(unused -> 1))
        .isEmpty();
  }

  @Test
  void theOtherConnectionMayBeOneOfOursButNotTheSameOne() throws SQLException {
    String sql = "SELECT range % 2 AS k, range AS v FROM range(100)";
    try (Connection other = DriverManager.getConnection(ExecByTest.URL)) {
      assertThat(
              ExecBy.query(ours, other, sql)
                  .partitionBy("k")
                  .run(partition -> ExecByTest.values(partition).size()))
          .extracting(KeyResult::value)
          .containsExactly(50, 50);
    }
    assertThatThrownBy(() -> ExecBy.query(ours, ours, sql)).hasMessageContaining("the same");
  }
}
