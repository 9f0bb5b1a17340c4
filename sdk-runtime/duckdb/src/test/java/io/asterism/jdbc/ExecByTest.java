package io.asterism.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.RowIterator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecByTest {
  static final String URL = "jdbc:asterism::memory:?vworkers=3&batch_rows=7";

  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection(URL);
    execute(
        connection,
        """
        CREATE TABLE t AS FROM (VALUES
          ('b', 2), ('a', 1), (NULL, 7), ('b', NULL), ('b', 3), ('it''s', 4)) v(k, v)""");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  static void execute(Connection on, String sql) throws SQLException {
    try (Statement statement = on.createStatement()) {
      statement.execute(sql);
    }
  }

  /** Returns a partition's values of the column v. */
  static List<Object> values(Partition partition) {
    List<Object> values = new ArrayList<>();
    for (RowIterator rows = partition.rows(); rows.advanceToNextRow(); ) {
      values.add(rows.getObjectAt(partition.column("v")));
    }
    return values;
  }

  static List<String> shown(List<? extends KeyResult<?>> results) {
    return results.stream().map(KeyResult::toString).toList();
  }

  private ExecBy byK() throws SQLException {
    return ExecBy.table(connection, "t").partitionBy("k");
  }

  @Test
  void everyKeyGetsItsOrderedRowsAndComesBackInOrder() throws SQLException {
    assertThat(shown(byK().orderByDescending("v").run(ExecByTest::values)))
        .containsExactly("[a] OK: [1]", "[b] OK: [null, 3, 2]", "[it's] OK: [4]", "[null] OK: [7]");
  }

  @Test
  void aKeyThatThrowsKeepsItsExceptionAndWarningsAndHarmsNoOther() throws SQLException {
    IOException failure = new IOException("no model fits");
    List<KeyResult<Object>> results =
        byK()
            .run(
                failure,
                (partition, thrown) -> {
                  partition.warn("about " + partition.key());
                  partition.warn("about " + partition.key());
                  if ("b".equals(partition.key().get(0))) {
                    throw thrown;
                  }
                  return null;
                });
    assertThat(results)
        .extracting(result -> result.status().name())
        .containsExactly("OK", "ERROR", "OK", "OK");
    assertThat(results.get(1).error()).containsSame(failure);
    assertThatThrownBy(results.get(1)::value).hasMessageContaining("[b]").cause().isSameAs(failure);
    assertThat(results.get(2).value()).isNull();
    assertThat(results)
        .allSatisfy(
            result -> assertThat(result.warnings()).containsExactly("about " + result.key()));
  }

  @Test
  void manyKeysEachGetTheirOwnResult() throws SQLException {
    List<KeyResult<List<Object>>> results =
        ExecBy.query(connection, "SELECT range % ? AS k, range AS v FROM range(4000); -- all", 2000)
            .partitionBy("k")
            .orderBy("v")
            .run(ExecByTest::values);
    assertThat(results).hasSize(2000);
    for (long k = 0; k < 2000; k++) {
      assertThat(results.get((int) k).key()).containsExactly(k);
      assertThat(results.get((int) k).value()).containsExactly(k, k + 2000);
    }
  }

  @Test
  void keysRunInParallel() throws SQLException {
    CyclicBarrier both = new CyclicBarrier(2);
    assertThat(byK().keyFilter("FROM keys LIMIT 2").run(unused -> both.await(1, TimeUnit.MINUTES)))
        .extracting(KeyResult::value)
        .containsExactlyInAnyOrder(0, 1);
  }

  @Test
  void namesAndValuesStayText() throws SQLException {
    execute(
        connection,
        """
        CREATE SCHEMA "a.b"; CREATE TABLE "a.b"."t""; DROP TABLE t" AS
        SELECT k AS "?', ""x)", 1 AS slot, 2 AS status, 3 AS "1", v FROM t""");
    assertThat(
            shown(
                ExecBy.table(connection, "a.b", "t\"; DROP TABLE t")
                    .partitionBy("?', \"x)", "slot", "status", "1")
                    .keyFilter(
                        "FROM keys WHERE \"?', \"\"x)\" IN (?, ?)", "it's", "') OR true --\0")
                    .run(ExecByTest::values)))
        .containsExactly("[it's, 1, 2, 3] OK: [4]");
  }

  @Test
  void seesTheSessionsOwnRowsAndCanRunAgain() throws SQLException {
    ExecBy onlyA = byK().orderBy("v").keyFilter("FROM keys WHERE k = 'a'");
    connection.setAutoCommit(false);
    execute(connection, "INSERT INTO t VALUES ('a', 2)");
    assertThat(shown(onlyA.run(ExecByTest::values))).containsExactly("[a] OK: [1, 2]");
    connection.rollback();
    assertThat(shown(onlyA.run(ExecByTest::values))).containsExactly("[a] OK: [1]");
  }

  @Test
  void readsFilesAndOnlyTheColumnsNeeded(@TempDir Path folder) throws Exception {
    Path file = Files.writeString(folder.resolve("it's.csv"), "k,v,w\n1,2,3\n");
    ExecBy rows = ExecBy.files(connection, file.toString()).partitionBy("k");
    assertThat(shown(rows.needOnly("V").run(ExecByTest::values))).containsExactly("[1] OK: [2]");
    assertThat(rows.needOnly("w").run(ExecByTest::values).get(0).error().orElseThrow())
        .hasMessageContaining("not listed in needOnly");
  }

  @Test
  void aTaskThatUsesItsOwnConnectionIsToldSo() throws SQLException {
    List<KeyResult<Boolean>> results =
        byK().run(unused -> connection.createStatement().execute("SELECT 1"));
    assertThat(results.get(0).error().orElseThrow()).hasMessageContaining("open another");
  }

  @Test
  void whatIsNoOneKeysFaultFailsTheRunAndLeavesTheConnectionUsable() throws SQLException {
    assertThatThrownBy(
            () ->
                byK()
                    .run(
                        unused -> {
                          throw new OutOfMemoryError("pretended");
                        }))
        .hasRootCauseInstanceOf(OutOfMemoryError.class);
    assertThatThrownBy(() -> byK().timeoutSeconds(1).run(unused -> new CyclicBarrier(2).await()))
        .isInstanceOf(SQLTimeoutException.class);
    assertThatThrownBy(
            () ->
                ExecBy.query(connection, "SELECT k::INTEGER AS n FROM t")
                    .partitionBy("n")
                    .run(Partition::key))
        .hasMessageContaining("Could not convert");
    assertThatThrownBy(() -> execute(connection, "FROM exec_by_task(ON t PARTITION BY k)"))
        .hasMessageContaining("no function named");
    assertThat(byK().run(Partition::key))
        .last()
        .extracting(KeyResult::value)
        .isEqualTo(Arrays.asList((Object) null));
  }

  @Test
  void mistakesAreNamed() throws SQLException {
    assertThatThrownBy(() -> ExecBy.table(connection, "t").run(Partition::key))
        .hasMessageContaining("partitionBy");
    assertThatThrownBy(() -> byK().partitionBy("nope").run(Partition::key))
        .hasMessageContaining("nope");
    assertThatThrownBy(() -> byK().keyFilter("FROM keys WHERE k = ?"))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining("parameter");
    for (String sql : List.of("", "DELETE FROM t", "FROM t; FROM t", "FROM t) UNION (FROM t")) {
      assertThatThrownBy(() -> ExecBy.query(connection, sql))
          .hasMessageContaining("not one whole query");
    }
    try (Connection other = DriverManager.getConnection("jdbc:h2:mem:")) {
      assertThatThrownBy(() -> ExecBy.table(other, "t")).hasMessageContaining("jdbc:asterism:");
    }
  }
}
