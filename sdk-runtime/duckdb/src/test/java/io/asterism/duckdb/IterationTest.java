package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.exec.run.Execution;
import io.asterism.exec.run.VworkerPool;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the SQL cases cannot show of iterative functions. */
class IterationTest {
  /** Adding these in another order gives other digits. */
  private static final String VALUES =
      "(SELECT range AS id, exp(mod(hash(range), 1000) / 37) * sin(range) AS x FROM range(%d))";

  @Property(tries = 10, seed = "13")
  void theAnswerIsTheSameToTheBitHoweverTheWorkIsShared(
      @ForAll @IntRange(min = 1, max = 3000) int rows,
      @ForAll @IntRange(min = 2, max = 9) int vworkers,
      @ForAll @IntRange(min = 1, max = 100) int batchRows) {
    String call = "FROM census(ON " + VALUES.formatted(rows) + " %s)";
    try (Client one = new Client("vworkers", 1);
        Client many = new Client("vworkers", vworkers, "batch_rows", batchRows)) {
      assertThat(one.value(call.formatted("")))
          .startsWith(rows + " | ")
          .endsWith("true")
          .isEqualTo(many.value(call.formatted("")))
          .isEqualTo(many.value(call.formatted("PARTITION BY 1 ORDER BY id")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PARTITION BY x < 0"})
  void rowsThatDoNotFitTheHeapAreReadFromDisk(String keys, @TempDir Path temp) {
    // With batches this small, a call holds under 1 MB.
    try (Client client = new Client("batch_rows", 100, "temp_directory", temp)) {
      assertThat(client.value("FROM census(ON (FROM range(300000) r(x)) " + keys + ")"))
          .isEqualTo(client.value("SELECT count(*), sum(range)::DOUBLE, true FROM range(300000)"));
    }
    assertThat(temp).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Mistake('endless')", "Mistake('stall')", "PARTITION BY 1 Mistake('endless')"})
  @Timeout(60)
  void cancelEndsTheLoopAndItsPasses(String clauses) {
    VworkerPool pool = new VworkerPool(2, 1);
    Execution execution = new Execution().sharing(pool);
    CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS)
        .execute(() -> execution.cancel("stop"));
    try (Client client = new Client("vworkers", 3)) {
      String sql = "FROM census(ON (FROM range(100000) r(x)) " + clauses + ")";
      assertThatThrownBy(() -> Client.read(client.start(sql, execution))).hasMessage("stop");
    }
    assertThat(pool.abandoned()).isZero();
  }

  @Test
  void theLastPassStopsUnderLimit() {
    try (Client client = new Client("batch_rows", 100)) {
      assertThat(
              client.run(
                  "FROM lloyd(ON (FROM range(200000) r(x)) Passes(1) Assign('true')) LIMIT 2"))
          .hasSize(2);
    }
  }

  @Test
  void warningsReachTheClientAndExplainCountsThePasses() {
    Execution execution = new Execution();
    try (Client client = new Client()) {
      String sql = "EXPLAIN ANALYZE FROM lloyd(ON (FROM range(1000) r(x)) Passes(3))";
      assertThat(String.join("", Client.read(client.start(sql, execution))))
          .contains(
              "lloyd (iterative, ", "iterates: over all rows", "rows in: 1000\n", "passes: 3\n");
    }
    assertThat(execution.warnings()).containsExactly("lloyd: still moving");
  }
}
