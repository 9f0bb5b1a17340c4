package io.asterism.verification;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.jna.Native;
import io.asterism.data.BatchSource;
import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.exec.run.Execution;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.StoreException;
import io.asterism.planner.engine.Result;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** The process of {@link SoakTest}: two sessions that end statements in every way but the usual. */
final class Soak {
  static final String NOTHING_GREW = "nothing grew";

  /** Each runs for far longer than it is given. */
  private static final List<String> CANCELLED =
      List.of(
          "SELECT max(s) FROM echo_decoded(ON endless)",
          "SELECT sum(total) FROM running_sum(ON endless PARTITION BY k ORDER BY s Value('id'))",
          "FROM count_rows(ON echo(ON endless) AS a PARTITION BY k ON t PARTITION BY k)",
          "SELECT max(n) FROM generate(ON t PARTITION BY ANY Rows(1000000000))",
          "SELECT my_sum(id), my_list(s) FROM endless GROUP BY ROLLUP (k)",
          "SELECT mean_stamp(id) FROM echo(ON endless) GROUP BY id",
          "SELECT max(len(l)) FROM (SELECT my_list(s) OVER (ORDER BY id ROWS 5000 PRECEDING) AS l FROM t)");

  /** Statements, and a part of the message that each fails with. */
  private static final Map<String, String> FAILING =
      Map.of(
          "FROM misbehave(ON t Mistake('WRONG_TYPE'))", "misbehave",
          "SELECT count(*) FROM misbehave(ON t Mistake('FAIL_CLOSING'))", "could not flush",
          "SELECT max(s) FROM echo(ON fail_on_key(ON t PARTITION BY k Key('13')))", "no model fits",
          "FROM first_row(ON (SELECT k, if(id < 11000, s, error('bad row')) FROM t) PARTITION BY k)",
              "bad row",
          "SELECT sum(CAST(s AS INTEGER)) FROM echo(ON many)", "Could not convert",
          "SELECT my_list(s), my_sum(11000 - id, 'map') FROM t GROUP BY k", "unlucky",
          "SELECT my_list(s), my_sum(id, 'finish') FROM t WHERE id < 3000 GROUP BY CUBE (id)",
              "unlucky",
          "SELECT my_sum(id, 'finish') OVER (ORDER BY id ROWS 1 PRECEDING) FROM t", "unlucky",
          "SELECT my_sum(s) FROM t", "my_sum");

  private final Path folder;
  private final FunctionStore store;
  private final int bytesLeakedInAStep;
  private final AtomicLong steps = new AtomicLong();
  private int version = 1;

  private Soak(Path folder, int bytesLeakedInAStep) {
    this.folder = folder;
    this.bytesLeakedInAStep = bytesLeakedInAStep;
    store = new FunctionStore(folder.resolve("home"));
  }

  /**
   * Takes the folder with the two versions of the jar, the number of rounds, and a leak to make.
   */
  public static void main(String[] arguments) throws Exception {
    new Soak(Path.of(arguments[0]), Integer.parseInt(arguments[2]))
        .run(Integer.parseInt(arguments[1]));
  }

  /** With batches this small, the shuffle starts after a few thousand rows. */
  private Client connect() {
    return new Client(
        "home",
        folder.resolve("home"),
        "database",
        "soak",
        "memory",
        "1G",
        "batch_rows",
        500,
        "vworkers",
        2,
        "temp_directory",
        folder);
  }

  /** Each round takes every step in both sessions, and then measures the process at rest. */
  private void run(int rounds) throws Exception {
    store.install(folder.resolve("v1/stamps.jar"));
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try (Client first = connect();
        Client second = connect()) {
      // Another session's commit can make a statement read an input whole, so only a cancel may end
      // one that is endless.
      first.run(
          """
          CREATE VIEW endless AS SELECT range AS id, id % 1000 AS k, 'the text of row ' || id AS s FROM range(1000000000000);
          CREATE VIEW many AS FROM endless LIMIT 300000;
          CREATE TABLE t AS FROM endless LIMIT 12000;
          CHECKPOINT""");
      Random random = new Random(1);
      List<Footprint> footprints = new ArrayList<>();
      while (footprints.size() < rounds) {
        List<Future<?>> sessions = new ArrayList<>();
        for (Client client : List.of(first, second)) {
          Random own = new Random(random.nextLong());
          sessions.add(threads.submit(() -> round(client, own)));
        }
        for (Future<?> session : sessions) {
          await(session);
        }
        footprints.add(Footprint.now());
      }
      System.out.println(steps + " steps in " + footprints.size() + " rounds");
      List<String> grown = Footprint.growth(footprints, System.out::println);
      System.out.println(grown.isEmpty() ? NOTHING_GREW : "grew: " + String.join(", ", grown));
    } finally {
      threads.shutdown();
    }
  }

  /** Ends the process at the first failure, because closing a session that hangs would hang too. */
  private static void await(Future<?> session) throws InterruptedException {
    try {
      session.get(60, SECONDS);
      return;
    } catch (ExecutionException e) {
      System.out.println("a step failed");
      e.printStackTrace(System.out);
    } catch (TimeoutException e) {
      Thread.getAllStackTraces()
          .forEach((thread, stack) -> System.out.println(thread + " " + Arrays.toString(stack)));
    }
    Runtime.getRuntime().halt(1);
  }

  private void round(Client client, Random random) {
    List<Runnable> round = new ArrayList<>();
    CANCELLED.forEach(sql -> round.add(() -> cancel(client, sql, random)));
    FAILING.keySet().stream().sorted().forEach(sql -> round.add(() -> fail(client, sql)));
    round.add(() -> abandon(client));
    round.add(this::closeMidway);
    round.add(() -> reinstallUnder(client, "FROM stamp(ON range(20000))"));
    round.add(() -> reinstallUnder(client, "SELECT mean_stamp(id)::INT FROM t GROUP BY id // 2"));
    Collections.shuffle(round, random);
    for (Runnable step : round) {
      step.run();
      assertThat(client.value("SELECT my_sum(range) FROM echo(ON range(100) PARTITION BY range)"))
          .isEqualTo("4950");
      if (bytesLeakedInAStep > 0) {
        assertThat(Native.malloc(bytesLeakedInAStep)).isNotZero();
      }
      steps.incrementAndGet();
    }
  }

  /** The short delays reach planning and the start of the calls. */
  private static void cancel(Client client, String sql, Random random) {
    Execution execution = new Execution();
    int micros = random.nextInt(random.nextBoolean() ? 4_000 : 40_000);
    CompletableFuture.delayedExecutor(micros, MICROSECONDS, task -> new Thread(task).start())
        .execute(() -> execution.cancel("stop"));
    assertThatThrownBy(() -> Client.read(client.start(sql, execution)), sql.replace("%", "%%"))
        .isInstanceOf(QueryException.class)
        .hasMessage("stop");
  }

  private static void fail(Client client, String sql) {
    assertThatThrownBy(() -> client.run(sql), sql)
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(FAILING.get(sql));
  }

  private static void abandon(Client client) {
    client.run("CREATE OR REPLACE TEMP VIEW mine AS FROM echo_copied(ON many)");
    assertThat(client.run("FROM mine LIMIT 2")).hasSize(2);
    try (BatchSource rows =
        client.start("FROM echo(ON t PARTITION BY k)", new Execution()).rows()) {
      assertThat(rows.next()).isNotNull();
    }
  }

  private void closeMidway() {
    try (Client brief = connect()) {
      assertThat(brief.start("FROM echo(ON many)", new Execution()).rows().next()).isNotNull();
    }
  }

  /** A statement keeps the version that it started with, and the next one gets the new version. */
  private synchronized void reinstallUnder(Client client, String sql) {
    Result running = client.start(sql, new Execution());
    int old = version;
    version = 3 - old;
    try {
      store.install(folder.resolve("v" + version).resolve("stamps.jar"));
    } catch (StoreException e) {
      throw new IllegalStateException(e);
    }
    assertThat(Set.copyOf(Client.read(running))).containsExactly(String.valueOf(old));
    assertThat(client.value(sql + " LIMIT 1")).isEqualTo(String.valueOf(version));
  }
}
