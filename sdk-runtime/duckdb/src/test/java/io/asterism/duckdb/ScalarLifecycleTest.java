package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.FunctionContract;
import io.asterism.api.FunctionName;
import io.asterism.api.Nondeterministic;
import io.asterism.api.SqlFunction;
import io.asterism.data.BatchSource;
import io.asterism.duckdb.capi.Callbacks;
import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.exec.contract.ScalarSite;
import io.asterism.exec.plan.BoundTask;
import io.asterism.exec.run.CallInterceptor;
import io.asterism.exec.run.Execution;
import io.asterism.exec.run.RunningCall;
import io.asterism.exec.run.VworkerPool;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a scalar runs, which version of it a statement sees, and how it ends. */
@Timeout(120)
class ScalarLifecycleTest {
  private static final String MANY_ROWS = "CREATE TABLE t AS SELECT i FROM range(300000) r(i)";
  private static final Set<Object> OPEN = ConcurrentHashMap.newKeySet();
  private static final Set<Thread> THREADS = ConcurrentHashMap.newKeySet();
  private static final Semaphore STUCK = new Semaphore(0);
  private static final Semaphore RELEASED = new Semaphore(0);

  /** Gives its argument back. It gets stuck on -1, throws on -2, and has no heap left on -3. */
  public static final class Watched implements AutoCloseable {
    private final FunctionContract contract;

    public Watched(FunctionContract contract) {
      this.contract = contract;
      OPEN.add(this);
    }

    @SqlFunction
    public long watched(long value) {
      THREADS.add(Thread.currentThread());
      if (value == -1) {
        STUCK.release();
        RELEASED.acquireUninterruptibly();
      } else if (value == -2) {
        throw new IllegalStateException("not this one");
      } else if (value == -3) {
        throw new OutOfMemoryError("Java heap space");
      } else if (value == 7) {
        contract.warn("seven again");
      }
      return value;
    }

    @SqlFunction
    public Stream<Long> watchedRows(long value) {
      Object stream = new Object();
      OPEN.add(stream);
      return Stream.iterate(value, next -> next + 1)
          .limit(value == 0 ? Long.MAX_VALUE : 2)
          .map(this::watched)
          .onClose(() -> OPEN.remove(stream));
    }

    @Override
    public void close() {
      OPEN.remove(this);
    }
  }

  /** One version of a scalar. */
  public static final class Once {
    @SqlFunction
    public long versioned(long value) {
      return value;
    }
  }

  /** Its next version, with other types. */
  public static final class Twice {
    @SqlFunction
    public String versioned(double value) {
      return "twice " + value;
    }
  }

  /** A version that the engine must call for each row. */
  public static final class Counting {
    private static final AtomicLong CALLS = new AtomicLong();

    @SqlFunction
    @Nondeterministic
    @FunctionName("versioned")
    public long count(long ignored) {
      return CALLS.incrementAndGet();
    }
  }

  /** Scalars whose results for one vector take far more room than their arguments. */
  public static final class Large {
    private static final AtomicLong CALLS = new AtomicLong();

    public record Part(@Nullable Long number, List<@Nullable String> texts) {}

    @SqlFunction
    public static @Nullable List<Part> parts(long n) {
      CALLS.incrementAndGet();
      String text = n + "x".repeat(12_000);
      return n % 7 == 0
          ? null
          : List.of(
              new Part(n % 3 == 0 ? null : n, Arrays.asList(n % 5 == 0 ? null : "a", text)),
              new Part(-n, List.of()));
    }

    @SqlFunction(concurrency = 8)
    public static @Nullable List<Part> partsAtOnce(long n) {
      return parts(n);
    }
  }

  /** Notes how many rows a scalar evaluates at a time. */
  private static final class Pieces implements CallInterceptor {
    final List<Integer> rows = new CopyOnWriteArrayList<>();

    @Override
    public RunningCall intercept(
        BoundTask task, List<BatchSource> inputs, Function<List<BatchSource>, RunningCall> run) {
      return run.apply(inputs);
    }

    @Override
    public ScalarObserver observe(ScalarSite use, ScalarSite.Terms terms) {
      return (arguments, results) -> rows.add(arguments.size());
    }
  }

  @BeforeEach
  void forgetEarlierTests() {
    OPEN.clear();
    THREADS.clear();
  }

  private static Execution with(Class<?> functions) {
    Execution execution = new Execution();
    FunctionDefinition.allOf(functions, "test").forEach(execution::define);
    return execution;
  }

  private static List<String> run(Client client, String sql, Class<?> functions) {
    return Client.read(client.start(sql, with(functions)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void instancesStayOnVworkersAndAreClosed(int vworkers) {
    try (Client client = new Client("vworkers", vworkers)) {
      client.run("SET threads = 4; " + MANY_ROWS);
      run(client, "SELECT watched(1)", Watched.class);
      THREADS.clear();
      int held = Callbacks.objectsHeld();
      Execution execution = with(Watched.class);
      assertThat(Client.read(client.start("SELECT sum(watched(i) - i) FROM t", execution)))
          .containsExactly("0");
      assertThat(execution.warnings()).singleElement().asString().contains("seven again");
      assertThat(OPEN).isEmpty();
      assertThat(THREADS).hasSizeBetween(1, vworkers).noneMatch(Thread::isAlive);
      assertThat(Callbacks.objectsHeld()).isLessThanOrEqualTo(held);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"parts", "parts_at_once"})
  void largeResultsReachTheEngineInPiecesAndEachRowIsCalledOnce(String function) {
    String sql =
        """
        SELECT count(*) FROM range(2500) r(n) WHERE %s(n) IS NOT DISTINCT FROM if(n %% 7 = 0, NULL, [
          {number: if(n %% 3 = 0, NULL, n), texts: [if(n %% 5 = 0, NULL, 'a'), n || repeat('x', 12000)]},
          {number: -n, texts: []}])"""
            .formatted(function);
    Pieces pieces = new Pieces();
    Execution execution = new Execution(pieces);
    FunctionDefinition.allOf(Large.class, "test").forEach(execution::define);
    Large.CALLS.set(0);
    try (Client client = new Client()) {
      assertThat(Client.read(client.start(sql, execution))).containsExactly("2500");
    }
    assertThat(Large.CALLS).hasValue(2500);
    // With a concurrency, quick vworkers may have started every row before the results are large.
    if (function.equals("parts")) {
      assertThat(pieces.rows).allMatch(rows -> rows < 1000);
    }
    assertThat(pieces.rows.stream().mapToInt(rows -> rows).sum()).isEqualTo(2500);
  }

  @Test
  void streamsAndInstancesAreClosedAfterALimitAndAfterAFailure() {
    try (Client client = new Client()) {
      assertThat(run(client, "FROM watched_rows(0) LIMIT 2", Watched.class))
          .containsExactly("0", "1");
      assertThat(OPEN).isEmpty();
      String lateral = "FROM range(-2, -1), watched_rows(range)";
      assertThatThrownBy(() -> run(client, lateral, Watched.class))
          .hasMessageContaining("not this one");
      assertThat(OPEN).isEmpty();
    }
  }

  @Test
  void aScalarThatIgnoresACancelKeepsNoThreadOfTheEngineEvenUnderTry() throws Exception {
    VworkerPool pool = new VworkerPool(2, 10);
    try (Client client = new Client()) {
      Execution execution = with(Watched.class).sharing(pool);
      CompletableFuture<Void> cancelling =
          CompletableFuture.runAsync(
              () -> {
                STUCK.acquireUninterruptibly();
                execution.cancel("enough");
              });
      String sql = "SELECT TRY(watched(range)) FROM range(-1, 0)";
      assertThatThrownBy(() -> Client.read(client.start(sql, execution)))
          .isInstanceOfSatisfying(
              QueryException.class, e -> assertThat(e.state()).isEqualTo(SqlState.CANCELLED));
      cancelling.join();
      assertThat(pool.abandoned()).isEqualTo(1);
      assertThat(client.value("SELECT shout('a')")).isEqualTo("a!");
    } finally {
      RELEASED.release();
    }
    for (Thread thread : THREADS) {
      thread.join();
    }
    assertThat(OPEN).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"TRY(watched(range))", "TRY(watched(-3))"})
  void tryDoesNotMakeNullOfAFullHeap(String expression) {
    try (Client client = new Client()) {
      String sql = "SELECT " + expression + " FROM range(-3, -2)";
      assertThatThrownBy(() -> run(client, sql, Watched.class))
          .isInstanceOfSatisfying(
              QueryException.class, e -> assertThat(e.state()).isEqualTo(SqlState.OUT_OF_MEMORY));
    }
  }

  @Test
  void eachStatementSeesItsOwnVersionEvenThroughAViewOrPrepare() {
    try (Client client = new Client()) {
      run(client, "CREATE VIEW v AS SELECT versioned(range) AS n FROM range(3, 4)", Once.class);
      run(client, "PREPARE p AS SELECT versioned(3)", Once.class);
      for (String sql : List.of("FROM v", "EXECUTE p", "SELECT versioned(3)")) {
        assertThat(run(client, sql, Once.class)).containsExactly("3");
        assertThat(run(client, sql, Twice.class)).containsExactly("twice 3.0");
        assertThatThrownBy(() -> client.run(sql))
            .hasMessage("no scalar named versioned is installed");
      }
    }
  }

  @Test
  void aVersionThatIsNondeterministicIsNoLongerComputedOnce() {
    try (Client client = new Client()) {
      String sql = "SELECT count(DISTINCT versioned(1)) FROM range(5)";
      assertThat(run(client, sql, Once.class)).containsExactly("1");
      assertThat(run(client, sql, Counting.class)).containsExactly("5");
      assertThat(run(client, sql, Once.class)).containsExactly("1");
    }
  }

  @Test
  void storedViewsAndMacrosFindTheirFunctionsHoweverTheyAreSpelled(@TempDir Path home) {
    try (Client client = new Client("home", home, "database", "stored")) {
      client.run(
          """
          CREATE VIEW v AS SELECT OrElse(NULL, 'a b') AS line, asterism.TheAnswer() AS n;
          CREATE VIEW words AS SELECT t.text FROM v, tokens(line) t;
          CREATE VIEW fixed AS FROM letters('xy');
          CREATE MACRO m(x) AS DaysLater(DATE '2024-01-01', x)""");
    }
    try (Client client = new Client("home", home, "database", "stored")) {
      assertThat(client.value("SELECT m(n), (SELECT max(text) FROM words) FROM v"))
          .isEqualTo("2024-02-12 | b");
      assertThat(client.run("FROM fixed")).containsExactly("x", "y");
    }
  }

  @Test
  void aViewOverARemovedFunctionNamesIt(@TempDir Path home) {
    try (Client client = new Client("home", home, "database", "stored")) {
      run(client, "CREATE VIEW v AS FROM range(1, 2), watched_rows(range)", Watched.class);
    }
    try (Client client = new Client("home", home, "database", "stored")) {
      assertThatThrownBy(() -> client.run("FROM v"))
          .hasMessage("no function named watchedrows is installed");
    }
  }

  @Test
  void usesThatDifferOnlyInAConstantKeepTheirOwn() {
    try (Client client = new Client()) {
      client.run(MANY_ROWS);
      assertThat(client.value("SELECT sum(affine(i, 2, 0) - affine(i, 3, 1) + i + 1) FROM t"))
          .isEqualTo("0.0");
      String values =
          String.join(",", IntStream.range(0, 3000).mapToObj("(shout('%d'))"::formatted).toList());
      assertThat(client.value("SELECT count(DISTINCT s) FROM (VALUES " + values + ") v(s)"))
          .isEqualTo("3000");
    }
  }

  @Test
  void explainNamesEachFunctionWithItsVersion() {
    try (Client client = new Client()) {
      assertThat(
              client.run(
                  "EXPLAIN ANALYZE SELECT shout(t.text) FROM range(5), tokens('a ' || range) t"))
          .contains(
              "tokens | function: tokens (table, built-in unversioned)\nrows in: 5\n",
              "shout | function: shout (scalar, built-in unversioned)\nrows in: 10\n");
    }
  }
}
