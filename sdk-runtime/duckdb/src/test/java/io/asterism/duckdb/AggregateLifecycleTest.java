package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.AggregateContract;
import io.asterism.api.FunctionName;
import io.asterism.api.MapReduceAggregate;
import io.asterism.api.MapReduceFormula;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowView;
import io.asterism.api.SqlType;
import io.asterism.duckdb.capi.Callbacks;
import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.exec.run.Execution;
import io.asterism.exec.run.VworkerPool;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where an aggregate that the engine calls runs and keeps its states, and how it ends. */
@Timeout(120)
class AggregateLifecycleTest {
  private static final String MANY_ROWS =
      "CREATE TABLE t AS SELECT i, (hash(i) % 20000)::BIGINT AS k FROM range(300000) r(i)";

  private static final Set<Watched> OPEN = ConcurrentHashMap.newKeySet();
  private static final Set<Thread> THREADS = ConcurrentHashMap.newKeySet();
  private static final Semaphore STUCK = new Semaphore(0);
  private static final Semaphore RELEASED = new Semaphore(0);

  /** Counts rows, and fails if it meets another instance's state. It gets stuck on the value -1. */
  public static final class Watched implements MapReduceAggregate<Watched.Count>, AutoCloseable {
    private final Thread thread = Thread.currentThread();

    /** The rows so far. */
    public static final class Count {
      final Watched maker;
      long rows;

      Count(Watched maker) {
        this.maker = maker;
      }
    }

    public Watched(AggregateContract contract) {
      contract.addStateColumn("rows", SqlType.bigint());
      contract.setResultType(SqlType.bigint());
      contract.complete();
      OPEN.add(this);
      if (contract.isExecutionMode()) {
        THREADS.add(thread);
      }
    }

    private Count own(Count count) {
      if (!count.maker.equals(this) || !thread.equals(Thread.currentThread())) {
        throw new IllegalStateException("a state has left its instance or its thread");
      }
      return count;
    }

    @Override
    public Count newState() {
      return new Count(this);
    }

    @Override
    public void map(Count count, RowView arguments) {
      if (arguments.getLongAt(0) == -1) {
        STUCK.release();
        RELEASED.acquireUninterruptibly();
      }
      own(count).rows++;
    }

    @Override
    public void save(Count count, RowEmitter out) {
      out.addLong(own(count).rows);
    }

    @Override
    public void reduce(Count count, RowView saved) {
      own(count).rows += saved.getLongAt(0);
    }

    @Override
    public void finish(Count count, RowEmitter out) {
      save(count, out);
    }

    @Override
    public void close() {
      OPEN.remove(this);
    }
  }

  /** One version of an aggregate. */
  @FunctionName("versioned")
  public static final class Once extends MapReduceFormula {
    public Once(AggregateContract contract) {
      super(contract, 1, totals -> totals[0], sum(x -> x[0]));
    }
  }

  /** Its next version. */
  @FunctionName("versioned")
  public static final class Twice extends MapReduceFormula {
    public Twice(AggregateContract contract) {
      super(contract, 1, totals -> 2 * totals[0], sum(x -> x[0]));
    }
  }

  @BeforeEach
  void forgetEarlierTests() {
    OPEN.clear();
    THREADS.clear();
  }

  private static Execution with(Class<?> function) {
    Execution execution = new Execution();
    execution.define(FunctionDefinition.of(function, "test"));
    return execution;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void eachInstanceKeepsItsOwnThreadAndStatesAndIsClosed(int vworkers) {
    try (Client client = new Client("vworkers", vworkers)) {
      client.run("SET threads = 4; " + MANY_ROWS);
      int held = Callbacks.objectsHeld();
      String sql =
          """
          SELECT count(*) FILTER (ours <> theirs), count(*) > 300000 FROM (
            SELECT watched(i) AS ours, count(*) AS theirs FROM t GROUP BY ROLLUP (k)
            UNION ALL SELECT watched(i) OVER w, count(*) OVER w FROM t WINDOW w AS (ORDER BY i ROWS 40 PRECEDING))""";
      assertThat(Client.read(client.start(sql, with(Watched.class)))).containsExactly("0 | true");
      assertThat(OPEN).isEmpty();
      assertThat(THREADS).hasSizeBetween(1, vworkers).noneMatch(Thread::isAlive);
      // The engine keeps the aggregate's two names, and nothing of the statement.
      assertThat(Callbacks.objectsHeld()).isLessThanOrEqualTo(held + 2);
    }
  }

  @Test
  void anAggregateThatIgnoresACancelKeepsNoThreadOfTheEngine() throws Exception {
    VworkerPool pool = new VworkerPool(2, 10);
    try (Client client = new Client()) {
      Execution execution = with(Watched.class).sharing(pool);
      CompletableFuture<Void> cancelling =
          CompletableFuture.runAsync(
              () -> {
                STUCK.acquireUninterruptibly();
                execution.cancel("enough");
              });
      assertThatThrownBy(() -> Client.read(client.start("SELECT watched(-1)", execution)))
          .isInstanceOfSatisfying(
              QueryException.class, e -> assertThat(e.state()).isEqualTo(SqlState.CANCELLED));
      cancelling.join();
      assertThat(pool.abandoned()).isEqualTo(1);
      assertThat(client.value("SELECT my_sum(range) FROM range(5)")).isEqualTo("10");
    } finally {
      RELEASED.release();
    }
    for (Thread thread : THREADS) {
      thread.join();
    }
    assertThat(OPEN).isEmpty();
  }

  @Test
  void eachStatementSeesItsOwnVersionEvenThroughAViewAndAParameter() {
    try (Client client = new Client()) {
      String view = "CREATE VIEW v AS SELECT versioned(range) AS total FROM range(4)";
      Client.read(client.start(view, with(Once.class)));
      String sql = "SELECT total FROM v WHERE total > ?::DOUBLE";
      assertThat(Client.read(client.session.execute(sql, List.of(0), with(Once.class))))
          .containsExactly("6.0");
      assertThat(Client.read(client.session.execute(sql, List.of(0), with(Twice.class))))
          .containsExactly("12.0");
      assertThatThrownBy(() -> client.run(sql, 0))
          .hasMessage("no aggregate named versioned is installed");
    }
  }

  @Test
  void aStoredViewOrMacroFindsItsAggregateHoweverItIsSpelled(@TempDir Path home) {
    try (Client client = new Client("home", home, "database", "stored")) {
      client.run(
          "CREATE VIEW v AS SELECT MySum(2) a, asterism.MyCount() b; CREATE MACRO m(x) AS MyMean(x)");
    }
    try (Client client = new Client("home", home, "database", "stored")) {
      assertThat(client.value("SELECT a, b, m(a) FROM v GROUP BY ALL")).isEqualTo("2 | 1.0 | 2.0");
    }
  }

  /** Batches this small leave room on the heap for a few hundred states. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT my_sum(i) = sum(i)::BIGINT AS same FROM t GROUP BY k",
        "SELECT my_list(i ORDER BY -i) = list(i ORDER BY -i) AS same FROM t WHERE i < 30000 GROUP BY k % 2",
        "SELECT my_first(i) OVER w = first(i) OVER w AS same FROM t WHERE i < 9000 WINDOW w AS (ORDER BY i ROWS 400 PRECEDING)",
        "SELECT my_list(i) OVER w = list(i) OVER w AS same FROM t WHERE i < 2500 WINDOW w AS (ORDER BY i ROWS 40 PRECEDING)",
        "SELECT list_sort(my_list(i)) = list_sort(list(i)) AS same FROM t GROUP BY k",
        "SELECT list_sort(my_list(i::VARCHAR)) = list_sort(list(i::VARCHAR)) AS same FROM t GROUP BY k % 3",
        "SELECT my_first(k::HUGEINT)::BIGINT = k AND my_first(nullif(k % 2, 0)) IS NOT DISTINCT FROM nullif(k % 2, 0) AS same FROM t GROUP BY k",
        "SELECT my_sum(DISTINCT k % 50) OVER w = (sum(DISTINCT k % 50) OVER w)::BIGINT AS same FROM t WHERE i < 9000 WINDOW w AS (ORDER BY i ROWS 70 PRECEDING)",
        "SELECT list_sort(my_list(DISTINCT k % 9) OVER w) = list_sort(list(DISTINCT k % 9) OVER w) AS same FROM t WHERE i < 1500 WINDOW w AS (ORDER BY i ROWS 7 PRECEDING)"
      })
  void statesThatDoNotFitTheHeapGiveTheSameAnswers(String sql) {
    try (Client client = new Client("batch_rows", 32)) {
      client.run(MANY_ROWS);
      assertThat(client.value("SELECT bool_and(same IS TRUE) FROM (" + sql + ")"))
          .isEqualTo("true");
    }
  }
}
