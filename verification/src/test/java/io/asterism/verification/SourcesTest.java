package io.asterism.verification;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.SourceContract;
import io.asterism.api.SourceFunction;
import io.asterism.api.SqlType;
import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.run.Execution;
import io.asterism.planner.engine.DataFolders;
import io.asterism.planner.engine.Settings;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.SqlStatement;
import io.asterism.session.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the SQL cases cannot show about sources. */
class SourcesTest {
  @TempDir Path folder;

  /** Has quick splits, and then two that can only end if they are read at the same time. */
  public static final class Meeting implements SourceFunction, AutoCloseable {
    static final CyclicBarrier BOTH = new CyclicBarrier(2);
    static final Semaphore WAITING = new Semaphore(0);
    static final Semaphore CLOSED = new Semaphore(0);

    private final boolean forever;

    public Meeting(SourceContract contract) {
      forever = contract.useArgumentClause("Forever").getBoolean(false);
      contract.setOutputInfo(OutputInfo.builder().add("split", SqlType.varchar()).build());
      contract.complete();
    }

    @Override
    public List<String> planSplits() {
      return forever ? List.of("wait") : List.of("a", "b", "c", "d", "e", "f", "g", "meet", "meet");
    }

    @Override
    public void readSplit(String split, RowEmitter out) throws Exception {
      if (split.equals("meet")) {
        BOTH.await(30, SECONDS);
      } else if (split.equals("wait")) {
        WAITING.release();
        Thread.sleep(60_000);
      }
      out.addString(split);
      out.emitRow();
    }

    @Override
    public void close() {
      CLOSED.release();
    }
  }

  private Settings settings() {
    return Settings.parse(
        Map.of(
            "home",
            folder.resolve("home").toString(),
            "database",
            Settings.IN_MEMORY,
            "vworkers",
            "2"));
  }

  private static Session open(Settings settings) {
    Functions functions = new Functions(settings.home());
    functions.register(Meeting.class);
    return new Session(settings, functions::snapshot);
  }

  private static List<String> run(Session session, String sql) {
    return Client.read(session.execute(sql, List.of(), new Execution()));
  }

  @Test
  void splitsAreReadInParallelAndExplained() {
    try (Session session = open(settings())) {
      assertThat(String.join("", run(session, "FROM meeting()"))).isEqualTo("abcdefgmeetmeet");
      assertThat(String.join("\n", run(session, "EXPLAIN FROM meeting()")))
          .contains("meeting (source, class path", "splits: 9");
    }
  }

  @Test
  void aCancelEndsASourceThatWaitsAndClosesIt() throws InterruptedException {
    try (Session session = open(settings())) {
      Meeting.CLOSED.drainPermits();
      Execution execution = new Execution();
      CompletableFuture<List<String>> rows =
          CompletableFuture.supplyAsync(
              () ->
                  Client.read(
                      session.execute("FROM meeting(Forever(true))", List.of(), execution)));
      assertThat(Meeting.WAITING.tryAcquire(30, SECONDS)).isTrue();
      execution.cancel("enough");
      assertThatThrownBy(rows::join).hasMessageContaining("enough");
      // One instance planned, and another read.
      assertThat(Meeting.CLOSED.tryAcquire(2, 30, SECONDS)).isTrue();
    }
  }

  @Test
  void typingParametersLeavesTheTransactionUsable() {
    try (Session session = open(settings())) {
      var unused = run(session, "BEGIN");
      assertThat(
              typesOf(
                  session,
                  "FROM show_clauses(ON range(1) Values(CAST($1 AS DATE))) WHERE shown = $2"))
          .containsEntry(2, SqlType.varchar());
      assertThat(typesOf(session, "FROM count_up() WHERE n = $1"))
          .containsEntry(1, SqlType.bigint());
      Meeting.CLOSED.drainPermits();
      assertThat(typesOf(session, "FROM meeting(Forever($1))")).isEmpty();
      assertThat(Meeting.CLOSED.availablePermits()).isZero();
      assertThat(run(session, "SELECT 1")).containsExactly("1");
    }
  }

  private static Map<Integer, SqlType> typesOf(Session session, String sql) {
    return session
        .signature(SqlStatement.split(sql, Dialect.STANDARD).get(0), new Execution())
        .parameters();
  }

  @Test
  void aConfinedSessionReadsOnlyItsDataFolders() throws IOException {
    Path data = Files.createDirectory(folder.resolve("data")).toRealPath();
    Path outside = Files.createDirectory(folder.resolve("outside"));
    Files.copy(Path.of("../examples/sales.xlsx"), data.resolve("sales.xlsx"));
    Path hidden = Files.copy(Path.of("../examples/sales.xlsx"), outside.resolve("hidden.xlsx"));
    Files.createSymbolicLink(data.resolve("link.xlsx"), hidden);
    Files.createSymbolicLink(Files.createDirectory(data.resolve("sub")).resolve("out"), outside);
    try (Session session = open(settings().confinedTo(new DataFolders(List.of(data))))) {
      String count = "SELECT count(*) FROM read_xlsx(Path('%s'))";
      assertThat(run(session, count.formatted(data + "/s*.xlsx"))).containsExactly("3");
      assertThatThrownBy(() -> run(session, "FROM read_xlsx('%s/sales.xlsx')".formatted(data)))
          .hasMessageContaining("read_xlsx is a source, which is called with clauses");
      for (String refused :
          List.of(
              count.formatted(hidden),
              count.formatted(outside + "/missing.xlsx"),
              count.formatted(data + "/../outside/hidden.xlsx"),
              count.formatted(data + "/link.xlsx"),
              count.formatted(data + "/*.xlsx"),
              count.formatted(data + "/sub/*/hidden.xlsx"),
              "FROM count_up(Count((SELECT size FROM read_blob('%s'))))".formatted(hidden))) {
        assertThatThrownBy(() -> run(session, refused), refused)
            .isInstanceOf(QueryException.class)
            .hasMessageMatching("(?is).*permission.*");
      }
    }
  }
}
