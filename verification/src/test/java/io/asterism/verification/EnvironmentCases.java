package io.asterism.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.asterism.duckdb.testing.Client;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.environment.SecretFolder;
import io.asterism.exec.run.Execution;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.testing.TestJar;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.ref.WeakReference;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A bundle's shared values, files and secrets, as each engine gives them to its functions. */
@Timeout(120)
abstract class EnvironmentCases {
  private static final String TOKEN = "s3cret/t0ken +";

  /** It reports to the test through a map in the system properties, which every loader sees. */
  private static final String PROBE =
      """
      import io.asterism.api.*;
      import java.nio.file.*;
      import java.util.*;
      import java.util.concurrent.*;
      @SuppressWarnings("unchecked")
      public final class Probe implements PartitionFunction {
        static final Map<String, Object> TEST = (Map<String, Object>) System.getProperties().get("probe");
        static void note(String event) { ((List<String>) TEST.get("events")).add(event); }
        static void pause(String gate) throws InterruptedException {
          if (TEST.get(gate) instanceof CountDownLatch latch) { note(gate); latch.await(); }
        }
        record Model(String text, Path file) implements AutoCloseable {
          static Model of(String text, Path file) throws Exception {
            TEST.put("loader", new java.lang.ref.WeakReference<>(Probe.class.getClassLoader()));
            pause("building");
            if (TEST.remove("fail") != null) throw new java.io.IOException("no luck");
            note("built " + text);
            return new Model(text, file);
          }
          public void close() throws Exception { new Late(file == null ? text : Files.readString(file)); }
        }
        static final class Late { Late(String text) { note("closed " + text); } }
        private final RuntimeContract contract;
        private final String act;
        public Probe(RuntimeContract contract) {
          this.contract = contract;
          act = contract.useArgumentClause("Act").getSingleValue();
          contract.setOutputInfo(OutputInfo.builder().add("text", SqlType.varchar()).build());
          contract.complete();
        }
        public void operateOnPartition(PartitionDefinition key, RowIterator rows, RowEmitter out) {
          try { out.addString(text()); } catch (java.io.IOException | InterruptedException e) { throw new RuntimeException(e); }
          out.emitRow();
        }
        private String text() throws java.io.IOException, InterruptedException {
          if (act.equals("client")) {
            return contract.shareInBundle("client", Model.class, () -> Model.of(contract.getSecret("token"), null)).text();
          } else if (act.equals("leak")) {
            String token = contract.getSecret("token");
            contract.warn("sent " + token);
            var failure = new IllegalStateException("refused " + token, new Exception("GET /?t=" + java.net.URLEncoder.encode(token, "UTF-8")));
            failure.addSuppressed(new Exception(token));
            throw failure;
          }
          Path file = contract.getInstalledFile("model.txt");
          if (act.equals("damage")) {
            Files.delete(file);
            return file.getFileName().toString();
          }
          note("asking");
          Model model = contract.shareInBundle("model", Model.class, () -> Model.of(Files.readString(file), file));
          pause("using");
          return model.text();
        }
      }""";

  private static TestJar probe;
  private final List<String> events = new CopyOnWriteArrayList<>();
  private final Map<String, Object> shared = new ConcurrentHashMap<>(Map.of("events", events));

  @TempDir Path home;
  FunctionStore store;
  Client client;

  abstract Client connect(Path home);

  @BeforeAll
  static void compile() {
    probe = new TestJar().compile(PROBE);
  }

  @AfterAll
  static void forget() {
    System.getProperties().remove("probe");
  }

  @BeforeEach
  void install() throws Exception {
    System.getProperties().put("probe", shared);
    store = new Functions(home).store();
    store.install(probe.writeTo(home.resolve("probe.jar")));
    installModel("one");
    client = connect(home);
  }

  @AfterEach
  void disconnect() {
    client.close();
    store.close();
  }

  void installModel(String text) throws Exception {
    store.install(Files.writeString(home.resolve("model.txt"), text));
  }

  static String call(String act) {
    return "SELECT DISTINCT text FROM probe(ON range(40) PARTITION BY id Act('%s'))"
        .replace("range(40)", "(SELECT * FROM range(40) t(id))")
        .formatted(act);
  }

  /** Returns what has been built and closed so far. */
  List<String> history() {
    return events.stream().filter(event -> event.contains(" ")).toList();
  }

  CountDownLatch gate(String name) {
    CountDownLatch latch = new CountDownLatch(1);
    shared.put(name, latch);
    return latch;
  }

  void removeGate(String name) {
    shared.remove(name);
  }

  long count(String event) {
    return events.stream().filter(event::equals).count();
  }

  boolean loaderIsGone() {
    System.gc();
    return ((WeakReference<?>) shared.get("loader")).get() == null;
  }

  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(10);
    }
  }

  static CompletableFuture<List<String>> start(Client on, String sql, Execution execution) {
    return CompletableFuture.supplyAsync(
        () -> Client.read(on.start(sql, execution)), task -> new Thread(task).start());
  }

  @Test
  void aValueIsBuiltOnceAndAgainOnlyWhenItsFileChanges() throws Exception {
    shared.put("fail", true);
    assertThatThrownBy(() -> client.run(call("model")))
        .hasMessageContaining("cannot build model: java.io.IOException: no luck");
    assertThat(client.value(call("model"))).isEqualTo("one");
    store.install(Files.writeString(home.resolve("unrelated.txt"), ""));
    assertThat(client.value(call("model"))).isEqualTo("one");
    assertThat(history()).containsExactly("built one");
    installModel("two");
    assertThat(client.value(call("model"))).isEqualTo("two");
    await(() -> history().size() == 3);
    assertThat(history()).containsExactlyInAnyOrder("built one", "closed one", "built two");
  }

  @Test
  void aFunctionThatDeletesItsFileHarmsNoOther() {
    assertThat(
            client.value(
                "SELECT text FROM probe(ON (SELECT 1 AS id) PARTITION BY id Act('damage'))"))
        .isEqualTo("model.txt");
    assertThat(client.value(call("model"))).isEqualTo("one");
  }

  @Test
  void aValueFollowsItsSecret() throws Exception {
    assertThatThrownBy(() -> client.run(call("client")))
        .hasMessageContaining("act secret set token");
    for (String token : List.of("first-token", "first-token", "second-token")) {
      new SecretFolder(home).set("token", token);
      assertThat(client.value(call("client"))).isEqualTo(token);
    }
    await(() -> history().size() == 3);
    assertThat(history())
        .containsExactlyInAnyOrder("built first-token", "closed first-token", "built second-token");
  }

  @Test
  void errorsAndWarningsShowNoSecret() {
    new SecretFolder(home).set("token", TOKEN);
    StringWriter printed = new StringWriter();
    catchThrowable(() -> client.run(call("leak"))).printStackTrace(new PrintWriter(printed));
    assertThat(printed.toString())
        .contains("refused [secret]", "GET /?t=[secret]", "Probe.java")
        .doesNotContain(TOKEN, URLEncoder.encode(TOKEN, UTF_8));
    assertThat(
            client.value(
                "SELECT error, warnings FROM exec_by(ON (SELECT 1 AS id) PARTITION BY id Function('probe') Act('leak'))"))
        .contains("refused [secret]", "sent [secret]");
  }

  @Test
  void aSourceSharesWithItsOwnBundleUntilThatIsReplaced() throws Exception {
    String source =
        """
        import io.asterism.api.*;

        public final class Edition implements SourceFunction {
          private final String text;

          public Edition(SourceContract contract) {
            text = contract.shareInBundle("text", String.class, () -> "%s");
            contract.setOutputInfo(OutputInfo.builder().add("text", SqlType.varchar()).build());
            contract.complete();
          }

          public void readSplit(String split, RowEmitter out) {
            out.addString(text);
            out.emitRow();
          }
        }""";
    for (String text : List.of("old", "new")) {
      store.install(
          new TestJar().compile(source.formatted(text)).writeTo(home.resolve("edition.jar")));
      assertThat(client.value("SELECT text FROM edition()")).isEqualTo(text);
    }
  }

  @Test
  void anInstalledConstructorCanUseTheEngine() throws Exception {
    String source =
        """
        import io.asterism.api.*;

        public final class Listing implements SourceFunction {
          private final int count;

          public Listing(SourceContract contract) {
            count = contract.findFiles(contract.useArgumentClause("Path").getSingleValue()).size();
            contract.setOutputInfo(OutputInfo.builder().add("n", SqlType.integer()).build());
            contract.complete();
          }

          public void readSplit(String split, RowEmitter out) {
            out.addInt(count);
            out.emitRow();
          }
        }""";
    store.install(new TestJar().compile(source).writeTo(home.resolve("listing.jar")));
    assertThat(client.value("SELECT n FROM listing(Path('%s' || '/*.jar'))".formatted(home)))
        .isEqualTo("2");
  }

  @Test
  void readJdbcReadsItsSplits() throws Exception {
    String url = "jdbc:duckdb:" + home.resolve("other.db");
    try (Connection other = DriverManager.getConnection(url);
        Statement statement = other.createStatement()) {
      statement.execute(
          "CREATE TABLE t AS SELECT nullif(range % 10, 0) AS k, range AS v FROM range(1000)");
    }
    new SecretFolder(home).set("jdbc.other", url + "\nduckdb.read_only=true");
    assertThat(
            client.value(
                "SELECT count(*), count(k), sum(v) FROM read_jdbc(Connection('other') Table('t') SplitBy('k') Splits(3))"))
        .isEqualTo("1000 | 900 | 499500");
  }
}
