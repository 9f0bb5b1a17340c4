package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.duckdb.capi.Callbacks;
import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.fixtures.Generators;
import io.asterism.duckdb.transfer.RowFeed;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.run.Execution;
import io.asterism.planner.engine.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a query ends, its functions are closed and nothing of it is left. */
@Timeout(120)
class LifecycleTest {
  @TempDir Path temp;
  private Client client;
  private int heldBefore;

  @BeforeEach
  void connect() {
    heldBefore = Callbacks.objectsHeld();
    client = new Client("vworkers", 3, "temp_directory", temp);
  }

  @AfterEach
  void nothingIsLeft() throws IOException {
    assertThat(client.value("SELECT count(*) FROM echo(ON range(5))")).isEqualTo("5");
    assertThat(Generators.CLOSED).hasValue(Generators.OPENED.get());
    assertThat(RowFeed.openCount()).isZero();
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.matches("asterism-.*-(feeder|vworker-\\d+)"));
    client.close();
    assertThat(Callbacks.objectsHeld()).isEqualTo(heldBefore);
    assertThat(temp).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"range % 1000", "range // 5000000"})
  void shuffledAndChainedCallsStopUnderLimit(String key) {
    String rows = "(SELECT " + key + " AS k, range FROM range(6000000))";

    assertThat(
            client.run("FROM echo(ON echo(ON " + rows + " PARTITION BY k) PARTITION BY k) LIMIT 1"))
        .hasSize(1);
  }

  @Test
  void theInputOfAStatementThatWritesStreams() {
    client.run("CREATE TABLE made AS FROM echo(ON generate(ON range(1))) LIMIT 3");
    client.run("INSERT INTO made FROM echo(ON made)");

    assertThat(client.value("SELECT count(*), sum(n) FROM made")).isEqualTo("6 | 6");
  }

  @Test
  void anEndlessFunctionStopsUnderLimitEveryTime() {
    long opened = Generators.OPENED.get();
    for (int i = 0; i < 100; i++) {
      assertThat(client.run("SELECT * FROM generate(ON range(4)) LIMIT 1")).hasSize(1);
    }
    assertThat(Generators.OPENED.get() - opened).isGreaterThanOrEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(n) FROM generate(ON range(4))",
        "SELECT sum(n) FROM generate(ON range(4) PauseMillis(600000))",
        "SELECT count(*) FROM echo(ON echo(ON generate(ON range(4))))",
        "SELECT count(*) FROM first_row(ON generate(ON range(4) PauseMillis(1)) PARTITION BY n)",
        "SELECT count(*) FROM first_row(ON echo(ON generate(ON range(4) PauseMillis(1)) PARTITION BY n) PARTITION BY n)",
        "SELECT count(*) FROM first_row(ON (SELECT 1 AS k, range FROM range(100000000000000)) PARTITION BY k ORDER BY range)",
        "SELECT count(*) FROM echo(ON (SELECT sum(hash(i)) FROM range(100000000000000) r(i)))",
        "SELECT count(*) FROM echo(ON (SELECT now(), sum(hash(i)) FROM range(100000000000000) r(i)))",
        "SELECT sum(hash(i, range)) FROM echo(ON range(2)), range(100000000000000) r(i)",
        "CREATE TABLE made AS SELECT * FROM generate(ON range(1) PauseMillis(1))",
        "SELECT sum(hash(i)) FROM range(100000000000000) r(i)",
        "SELECT i FROM range(100000000000000) r(i) WHERE i < 3000000 OR hash(i) = 1"
      })
  void cancelEndsAQueryThatNeverWould(String sql) {
    for (int delay : new int[] {0, 3, 300}) {
      Execution execution = new Execution();
      CompletableFuture<Void> cancel =
          CompletableFuture.runAsync(
              () -> execution.cancel("stop"),
              CompletableFuture.delayedExecutor(delay, TimeUnit.MILLISECONDS));

      assertThatThrownBy(() -> drain(client.start(sql, execution)))
          .isInstanceOfSatisfying(
              QueryException.class, e -> assertThat(e.state()).isEqualTo(SqlState.CANCELLED))
          .hasMessage("stop");
      cancel.join();
    }
    assertThat(client.run("SHOW TABLES")).isEmpty();
  }

  private static void drain(Result result) {
    try (BatchSource rows = result.rows()) {
      Batch batch = rows.next();
      while (batch != null) {
        batch = rows.next();
      }
    }
  }

  @Test
  void aSlowReaderHoldsTheFunctionBackAndCanLeave() throws InterruptedException {
    long before = Generators.EMITTED.sum();
    try (BatchSource rows =
        client.start("SELECT * FROM generate(ON range(1))", new Execution()).rows()) {
      assertThat(rows.next()).isNotNull();
      assertThat(client.session.inTransaction()).isFalse();
      long seen = -1;
      while (seen != Generators.EMITTED.sum()) {
        seen = Generators.EMITTED.sum();
        Thread.sleep(300);
      }
      assertThat(seen - before).isLessThan(10_000_000);
    }
  }

  @Test
  void closingAResultEarlyKeepsTheTransaction() {
    client.run("BEGIN; CREATE TABLE kept AS SELECT 1 AS n");
    try (BatchSource rows =
        client.start("SELECT * FROM generate(ON kept)", new Execution()).rows()) {
      assertThat(rows.next()).isNotNull();
    }
    assertThat(client.run("COMMIT; FROM kept")).containsExactly("1");
  }

  @Test
  void aResultSurvivesTheNextStatement() {
    Result first =
        client.start("SELECT * FROM generate(ON range(1) Rows(5000000))", new Execution());

    assertThat(client.value("SELECT 42")).isEqualTo("42");
    long count = 0;
    try (BatchSource rows = first.rows()) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.size();
      }
    }
    assertThat(count).isEqualTo(5_000_000);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"%s", "SELECT * FROM echo(ON (%s))", "CREATE TABLE made AS FROM echo(ON (%s))"})
  void aFailureAfterMillionsOfRowsIsNeverAShortSuccess(String around) {
    for (int row : new int[] {900_000, 9_000_000}) {
      String failing =
          "SELECT CAST(CASE WHEN i = "
              + row
              + " THEN 'x' ELSE '1' END AS INTEGER) FROM range(10000000) r(i)";

      assertThatThrownBy(() -> drain(client.start(around.replace("%s", failing), new Execution())))
          .hasMessage("Conversion Error: Could not convert string 'x' to INT32");
    }
    assertThat(client.run("SHOW TABLES")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 3_000_000})
  void partitionsOfAnySizeRunAtTheSameTime(int rows) {
    String sql =
        "SELECT sum(n) FROM rendezvous(ON range(%s) PARTITION BY range %% 3 Parties(3) Name('%s'))";

    assertThat(client.value(sql.formatted(rows, UUID.randomUUID())))
        .isEqualTo(String.valueOf(rows));
  }

  @Test
  void warningsReachTheClientOnce() {
    Execution execution = new Execution();

    drain(client.start("FROM show_clauses(ON range(100) Warn('careful'))", execution));

    assertThat(execution.warnings()).containsExactly("show_clauses: careful");
  }
}
