package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.data.Values;
import io.asterism.duckdb.testing.ChildJvm;
import io.asterism.duckdb.testing.Client;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.run.Execution;
import io.asterism.loader.BundleBuilder;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.StoreException;
import io.asterism.loader.testing.TestJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Bundles as queries meet them: replaced midway, side by side, and many times over. */
@Timeout(180)
class InstalledFunctionsTest {
  @TempDir Path folder;
  private Path home;
  private FunctionStore store;

  @BeforeEach
  void openStore() {
    home = folder.resolve("home");
    store = new FunctionStore(home);
  }

  @AfterEach
  void closeStore() {
    store.close();
  }

  /** Returns the source of a row function that emits one text for each row. */
  private static String function(String name, String members, String text) {
    return """
        import io.asterism.api.*;
        public final class %1$s implements RowFunction {
          private final RuntimeContract contract;
          public %1$s(RuntimeContract contract) {
            this.contract = contract;
            contract.setOutputInfo(OutputInfo.builder().add("text", SqlType.varchar()).build());
            contract.complete();
          }
          public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
            while (rows.advanceToNextRow()) {
              try { out.addString(%3$s); } catch (java.io.IOException e) { throw new RuntimeException(e); }
              out.emitRow();
            }
          }
          private static String io(Object value) throws java.io.IOException { return String.valueOf(value); }
          %2$s
        }"""
        .formatted(name, members, "io(" + text + ")");
  }

  private Path bundle(String name, TestJar functions, Path... dependencies)
      throws IOException, StoreException {
    Path own = Files.createTempDirectory(folder, name);
    BundleBuilder builder =
        new BundleBuilder(name, "1-SNAPSHOT", functions.writeTo(own.resolve(name + ".jar")));
    Stream.of(dependencies).forEach(builder::dependency);
    Path bundle = own.resolve(name + ".zip");
    builder.writeTo(bundle);
    return bundle;
  }

  private Path version(String text) throws IOException, StoreException {
    // The nested class is first loaded after millions of rows, when its jar has been replaced.
    String members =
        "long seen; static final class Late { static String text() { return \"" + text + "\"; } }";
    return bundle(
        "tool",
        new TestJar()
            .compile(
                function("Version", members, "++seen < 4000000 ? \"" + text + "\" : Late.text()")));
  }

  @Test
  void aRunningQueryKeepsItsCodeAndTheNextGetsTheNew() throws Exception {
    store.install(version("old"));
    Path newer = version("new");
    try (Client slow = new Client("home", home, "vworkers", 1);
        Client other = new Client("home", home)) {
      other.run("CREATE VIEW v AS FROM version(ON range(1))");
      Set<String> seen = new HashSet<>();
      long rows = 0;
      try (BatchSource running =
          slow.start("FROM version(ON range(5000000))", new Execution()).rows()) {
        Batch batch = running.next();
        store.install(newer);
        assertThat(other.value("FROM v")).isEqualTo("new");

        Path truncated =
            Files.write(folder.resolve("tool.zip"), Arrays.copyOf(Files.readAllBytes(newer), 300));
        assertThatThrownBy(() -> store.install(truncated)).isInstanceOf(StoreException.class);
        assertThat(other.value("FROM v")).isEqualTo("new");

        store.rollback("version");
        assertThat(other.value("FROM v")).isEqualTo("old");

        store.remove("tool");
        assertThatThrownBy(() -> other.run("FROM v"))
            .hasMessageStartingWith("in the view v: no function named version is installed");
        for (; batch != null; batch = running.next()) {
          seen.add((String) Values.get(batch.column(0), batch.to() - 1));
          rows += batch.size();
        }
      }
      assertThat(seen).containsExactly("old");
      assertThat(rows).isEqualTo(5_000_000);
    }
  }

  @Test
  void eachBundleInOneQuerySeesItsOwnCopyOfALibraryThatTheHostHasToo() throws Exception {
    for (String name : List.of("First", "Second")) {
      Path library =
          new TestJar()
              .compile(
                  "package com.fasterxml.jackson.databind; public class ObjectMapper { public String version() { return \""
                      + name
                      + "\"; } }")
              .writeTo(folder.resolve("jackson-" + name + ".jar"));
      String source =
          function(
              "Uses" + name, "", "new com.fasterxml.jackson.databind.ObjectMapper().version()");
      store.install(bundle(name, new TestJar().against(library).compile(source), library));
    }
    try (Client client = new Client("home", home)) {
      assertThat(
              client.value(
                  "FROM uses_first(ON range(1)), uses_second(ON echo(ON uses_first(ON range(1))))"))
          .isEqualTo("First | Second");
      assertThat(new ObjectMapper().version().getMajorVersion()).isEqualTo(2);
    }
  }

  @Test
  void aFunctionFindsTheServicesOfAllItsDependencies() throws Exception {
    List<Path> providers = new ArrayList<>();
    for (String name : List.of("Alpha", "Beta")) {
      providers.add(
          new TestJar()
              .compile(
                  "package lib; public class "
                      + name
                      + " implements Runnable { public void run() {} }")
              .with("META-INF/services/java.lang.Runnable", "lib." + name)
              .writeTo(folder.resolve(name + ".jar")));
    }
    String names =
        "java.util.ServiceLoader.load(Runnable.class).stream().map(p -> p.type().getName()).sorted().toList()";
    store.install(
        bundle(
            "services",
            new TestJar().compile(function("Services", "", names)),
            providers.toArray(Path[]::new)));
    try (Client client = new Client("home", home)) {
      assertThat(client.value("FROM services(ON range(1))")).isEqualTo("[lib.Alpha, lib.Beta]");
    }
  }

  @Test
  void anInstalledFunctionHidesABuiltInOneAndReadsInstalledFiles() throws Exception {
    String content = "new String(contract.openInstalledFile(\"words.txt\").readAllBytes())";
    store.install(bundle("mine", new TestJar().compile(function("Echo", "", content))));
    try (Client client = new Client("home", home)) {
      assertThatThrownBy(() -> client.run("FROM echo(ON range(1))"))
          .hasMessageContaining("No file named 'words.txt' is installed");
      store.install(Files.writeString(folder.resolve("words.txt"), "hello"));

      assertThat(client.value("FROM echo(ON range(1))")).isEqualTo("hello");
      assertThat(client.value("SELECT bundle, version FROM asterism_functions WHERE name = 'echo'"))
          .isEqualTo("mine | 1-SNAPSHOT");
      assertThat(client.value("SELECT name, bytes FROM asterism_files")).isEqualTo("words.txt | 5");
      assertThat(client.run("EXPLAIN FROM echo(ON range(1))"))
          .last()
          .asString()
          .contains("echo (row, mine 1-SNAPSHOT)");
    }
  }

  @Test
  void anAggregateInstallsAndIsCalledLikeABuiltIn() throws Exception {
    String source =
        """
        import io.asterism.api.*;
        public final class Squares extends MapReduceFormula {
          public Squares(AggregateContract contract) { super(contract, 1, t -> t[0], sum(x -> x[0] * x[0])); }
        }""";
    store.install(new TestJar().compile(source).writeTo(folder.resolve("squares.jar")));
    try (Client client = new Client("home", home)) {
      assertThat(client.value("SELECT squares(range), my_sum(range) FROM range(4)"))
          .isEqualTo("14.0 | 6");
    }
  }

  @Test
  void twoHundredRoundsOfInstallQueryAndRemoveFitASmallHeap() throws Exception {
    String members =
        """
        static final byte[] BALLAST = new byte[5 << 20];
        static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
        { LOCAL.set(this); }""";
    Path bundle =
        bundle("heavy", new TestJar().compile(function("Heavy", members, "BALLAST.length")));

    assertThat(ChildJvm.run(Rounds.class, List.of("-Xmx256m"), home.toString(), bundle.toString()))
        .isEqualTo("200 rounds; open files stayed flat");
  }

  /** Runs in a JVM of its own. */
  static final class Rounds {
    private Rounds() {}

    public static void main(String[] arguments) throws Exception {
      FunctionStore store = new Functions(Path.of(arguments[0])).store();
      var system =
          (com.sun.management.UnixOperatingSystemMXBean)
              java.lang.management.ManagementFactory.getOperatingSystemMXBean();
      long early = 0;
      int answers = 0;
      try (Client client = new Client("home", arguments[0])) {
        for (int round = 0; round < 200; round++) {
          store.install(Path.of(arguments[1]));
          answers += client.value("FROM heavy(ON range(1))").equals("5242880") ? 1 : 0;
          store.remove("heavy");
          early = round == 20 ? system.getOpenFileDescriptorCount() : early;
        }
        long growth = system.getOpenFileDescriptorCount() - early;
        System.out.print(
            answers + " rounds; open files " + (growth < 10 ? "stayed flat" : "grew by " + growth));
      }
    }
  }
}
