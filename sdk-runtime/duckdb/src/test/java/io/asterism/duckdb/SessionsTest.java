package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.planner.sql.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What calls see across sessions, restarts, files and time zones. */
@Timeout(120)
class SessionsTest {
  @TempDir Path home;

  private Client connect() {
    return new Client("home", home, "database", "main");
  }

  @Test
  void viewsOverCallsSurviveARestart() {
    try (Client client = connect()) {
      client.run(
          """
          CREATE TABLE t AS SELECT i % 2 AS k, i AS v FROM range(4) n(i);
          CREATE VIEW sums AS FROM running_sum(ON t PARTITION BY k ORDER BY v Value('v'));
          CREATE VIEW finals AS FROM first_row(ON sums PARTITION BY k ORDER BY v DESC)""");
    }
    try (Client client = connect()) {
      assertThat(client.run("FROM finals ORDER BY k")).containsExactly("0 | 2 | 2", "1 | 3 | 4");
    }
  }

  @Test
  void anotherSessionSeesAViewOnceItIsCommitted() {
    try (Client writer = connect();
        Client reader = connect()) {
      writer.run("CREATE VIEW v AS FROM generate(ON range(1) Rows(1))");
      assertThat(reader.run("FROM v")).hasSize(1);
      writer.run("BEGIN; CREATE OR REPLACE VIEW v AS FROM generate(ON range(1) Rows(2))");
      assertThat(reader.run("FROM v")).hasSize(1);
      writer.run("COMMIT");
      assertThat(reader.run("FROM v")).hasSize(2);
    }
  }

  @Test
  void aTransactionsInputsKeepItsSnapshot() {
    try (Client writer = connect();
        Client reader = connect()) {
      writer.run("CREATE TABLE t AS SELECT 1 AS n");
      assertThat(reader.value("BEGIN; SELECT count(*) FROM echo(ON t)")).isEqualTo("1");
      writer.run("INSERT INTO t VALUES (2)");
      assertThat(reader.value("SELECT count(*) FROM echo(ON t)")).isEqualTo("1");
      assertThat(reader.value("COMMIT; SELECT count(*) FROM echo(ON t)")).isEqualTo("2");
    }
  }

  @Test
  void aStatementsInputsAgreeWhileAnotherSessionCommits() {
    try (Client writer = connect();
        Client reader = connect()) {
      writer.run("ATTACH ':memory:' AS other; CREATE TABLE other.t AS SELECT 1 AS n");
      AtomicBoolean done = new AtomicBoolean();
      CompletableFuture<Void> writes =
          CompletableFuture.runAsync(
              () -> {
                Random pauses = new Random(1);
                while (!done.get()) {
                  writer.run("INSERT INTO other.t VALUES (1)");
                  java.util.concurrent.locks.LockSupport.parkNanos(pauses.nextInt(12_000_000));
                }
              });
      Set<String> counts = new HashSet<>();
      try {
        for (int i = 0; i < 150; i++) {
          String[] seen =
              reader
                  .value(
                      "SELECT a, b, (SELECT count(*) FROM other.t) FROM count_rows(ON other.t AS a PARTITION BY 1 ON echo(ON other.t) AS b PARTITION BY 1)")
                  .split(" \\| ", -1);
          assertThat(seen).containsOnly(seen[0]);
          counts.add(seen[0]);
        }
      } finally {
        done.set(true);
        writes.join();
      }
      assertThat(counts).hasSizeGreaterThan(10);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Europe/Berlin", "America/St_Johns"})
  void theJvmsZoneChangesNoValue(String zone) {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try (Client client = new Client()) {
      client.run(
          """
          SET TimeZone = 'Europe/Berlin';
          CREATE TABLE t AS SELECT
            TIMESTAMP '2025-03-30 02:30:00.123456' + to_hours(i - 4) AS wall,
            TIMESTAMPTZ '2025-03-30 00:59:59.999999+00' + to_minutes(30 * (i - 4)) AS spring,
            TIMESTAMPTZ '2025-10-26 00:30:00+00' + to_minutes(30 * (i - 4)) AS autumn,
            DATE '2025-03-30' AS day
          FROM range(9) r(i)""");

      assertThat(
              client.value("SELECT count(*) FROM (FROM echo_decoded(ON t) INTERSECT ALL FROM t)"))
          .isEqualTo("9");
      assertThat(client.run("FROM t")).isEqualTo(client.run("SELECT COLUMNS(*)::VARCHAR FROM t"));
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void filesAreInputsAndCallsCanBeCopiedToThem() throws IOException {
    Path folder = Files.createDirectory(home.resolve("it's a folder"));
    String csv = folder.resolve("rows.csv").toString();
    try (Client client = new Client()) {
      client.run("COPY (FROM generate(ON range(1) Rows(4))) TO " + Quoting.string(csv));
      for (String part : List.of("a", "b")) {
        client.run(
            "COPY (FROM echo(ON ?)) TO "
                + Quoting.string(folder.resolve(part + ".parquet").toString()),
            csv);
      }

      assertThat(
              client.run(
                  "SELECT n, rows, parts FROM count_rows(ON ? PARTITION BY rows.n ON ? AS parts PARTITION BY n) WHERE n = ?",
                  csv,
                  folder.resolve("*.parquet").toString(),
                  3))
          .containsExactly("3 | 1 | 2");
    }
  }

  @Test
  void parametersStayValues() {
    String hostile = "'); DROP TABLE t; --\0";
    try (Client client = new Client()) {
      assertThat(
              client.value(
                  "SELECT a, b, c, d FROM echo(ON (SELECT ? AS a, 1-? AS b, ? AS c, ? AS d))",
                  hostile,
                  -1,
                  List.of(1.5, 2.0),
                  null))
          .isEqualTo(hostile + " | 2 | [1.5, 2.0] | NULL");
      assertThat(
              client.value("FROM show_clauses(ON range($2) TextValue($1) Count($2))", hostile, 1))
          .isEqualTo("TextValue=" + hostile + " Count=1");
      assertThat(client.value("SELECT ? + 1, ?, CAST('a' AS ENUM('a'))", 1.5, hostile))
          .isEqualTo("2.5 | " + hostile + " | a");
    }
  }
}
