package io.asterism.duckdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.asterism.duckdb.testing.ChildJvm;
import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.StoreException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * After a fault of the machine there is a clear error, nothing is lost, and the session goes on.
 */
@Timeout(300)
class FaultsTest {
  @TempDir Path folder;

  /** A limit on the size of files stands in for a full disk: writes fail in the same way. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDisk() throws Exception {
    byte[] noise = new byte[6 << 20];
    new Random(1).nextBytes(noise);
    Files.write(folder.resolve("large.bin"), noise);

    assertThat(run("disk"))
        .satisfiesExactly(
            sort -> assertThat(sort).startsWith("IO_FAILED").contains("File too large"),
            dimension ->
                assertThat(dimension)
                    .startsWith("IO_FAILED")
                    .contains("cannot spill rows", "File too large"),
            install -> assertThat(install).contains("large.bin", "File too large"),
            after -> assertThat(after).isEqualTo("kept | 0"));
  }

  @Test
  void aFunctionThatExhaustsTheHeap() throws Exception {
    assertThat(run("heap"))
        .satisfiesExactly(
            hoarding -> assertThat(hoarding).startsWith("OUT_OF_MEMORY").contains("echo_held"),
            after -> assertThat(after).isEqualTo("kept | 0"));
  }

  @Test
  void anEngineThatStopsSaysSoAndLosesNothing() {
    // This version of the engine takes the function's refusal for a fault of its own.
    String fault =
        "SELECT strlen(json_structure(j)::VARCHAR) FROM (SELECT (repeat('[', 200 + range::INT) || repeat(']', 200))::JSON AS j FROM range(1))";
    try (Client client = new Client("home", folder, "database", "main")) {
      client.run("CREATE TABLE t AS SELECT 'kept' AS s");
      String first =
          catchThrowable(() -> client.run("FROM echo(ON (" + fault + ")), echo(ON t)"))
              .getMessage();

      assertThat(first).contains("the engine has stopped", "maximum recursion depth");
      assertThatThrownBy(() -> client.run("FROM t")).hasMessage(first);
    }
    try (Client reopened = new Client("home", folder, "database", "main")) {
      assertThat(reopened.run("FROM echo(ON t)")).containsExactly("kept");
    }
  }

  @ParameterizedTest
  @CsvSource({"throw_unreadable, message cannot be read", "throw_without_heap, heap is full"})
  void aFailureThatCannotBeDescribedStillFails(String mistake, String message) {
    try (Client client = new Client()) {
      String call = "misbehave(ON range(3) Mistake(" + mistake + "))";

      assertThatThrownBy(() -> client.run("CREATE TABLE lost AS FROM " + call))
          .hasMessageContaining(message);
      assertThat(client.run("SHOW TABLES")).isEmpty();
    }
  }

  private List<String> run(String fault) throws Exception {
    Path temp = Files.createDirectory(folder.resolve("temp"));
    String output =
        ChildJvm.run(
            Victim.class, List.of("-Xmx128m", "-XX:+UseParallelGC"), fault, folder.toString());
    assertThat(temp).isEmptyDirectory();
    try (Client reopened = new Client("home", folder.resolve("home"), "database", "main")) {
      assertThat(reopened.run("SELECT table_name FROM information_schema.tables"))
          .as(output)
          .containsExactly("t");
      assertThat(reopened.run("FROM t")).containsExactly("kept");
    }
    return output.lines().toList();
  }

  @Test
  void aHomeThatCannotBeWritten() throws Exception {
    // No permission keeps root out, but a file in the way does.
    Path home = Files.writeString(folder.resolve("file"), "").resolve("home");

    assertThatThrownBy(() -> new Client("home", home, "database", "main").close())
        .isInstanceOf(QueryException.class)
        .hasMessageContaining(home.toString());
    try (FunctionStore store = new FunctionStore(home)) {
      assertThatThrownBy(() -> store.install(folder.resolve("file")))
          .isInstanceOf(StoreException.class)
          .hasMessageContaining(home.toString());
    }
  }

  @Test
  void theSpillFilesOfAKilledProcessGoAtTheNextStart() throws Exception {
    Process spiller = ChildJvm.start(Spiller.class, List.of(), folder.toString());
    try {
      Path spilled =
          Path.of(
              spiller
                  .inputReader(UTF_8)
                  .lines()
                  .filter(line -> line.startsWith(folder.toString()))
                  .findFirst()
                  .orElseThrow());
      new Client("temp_directory", folder).close();
      assertThat(spilled).as("while its process lives").isDirectoryContaining("glob:**.tmp");
    } finally {
      spiller.destroyForcibly().waitFor();
    }
    assertThat(folder).isNotEmptyDirectory();

    new Client("temp_directory", folder).close();

    assertThat(folder).isEmptyDirectory();
  }

  /** Prints the folder that it has spilled into, and waits for its input to end. */
  static final class Spiller {
    private Spiller() {}

    public static void main(String[] arguments) throws Exception {
      try (Client client = new Client("temp_directory", arguments[0])) {
        client.run(
            "SET memory_limit = '20MB'; CREATE TEMP TABLE t AS SELECT hash(range) FROM range(4000000)");
        // A second database in the process must not cost the first its lock.
        new Client("temp_directory", arguments[0]).close();
        System.out.println(client.value("SELECT current_setting('temp_directory')"));
        var unused = System.in.readAllBytes();
      }
    }
  }

  /** Prints a line for each thing that fails, and then what its session still gives. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) throws Exception {
      // With the heap full, any thread of the JVM may die of it, and would say so among the lines.
      Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> {});
      Thread.currentThread()
          .setUncaughtExceptionHandler((thread, thrown) -> System.out.println(thrown));
      Path folder = Path.of(arguments[1]);
      Path home = folder.resolve("home");
      try (Client client =
              new Client(
                  "home",
                  home,
                  "database",
                  "main",
                  "memory",
                  "256M",
                  "vworkers",
                  2,
                  "temp_directory",
                  folder.resolve("temp"));
          FunctionStore store = new FunctionStore(home)) {
        client.run("CREATE TABLE t AS SELECT 'kept' AS s");
        if (arguments[0].equals("heap")) {
          fail(
              client,
              "CREATE TABLE lost AS FROM echo_held(ON (SELECT repeat('x', 1000) || range FROM range(10000000)))");
        } else {
          new ProcessBuilder(
                  "prlimit", "--fsize=4000000", "--pid", "" + ProcessHandle.current().pid())
              .inheritIO()
              .start()
              .waitFor();
          fail(
              client,
              "CREATE TABLE lost AS FROM first_row(ON (SELECT hash(range) AS h FROM range(40000000)) PARTITION BY 1 ORDER BY h)");
          fail(
              client,
              "FROM add_dimension(ON range(1) AS facts ON range(20000000) AS dim DIMENSION)");
          try {
            store.install(folder.resolve("large.bin"));
          } catch (StoreException e) {
            System.out.println(e.getMessage());
          }
        }
        System.out.println(
            client.value("SELECT s, (SELECT count(*) FROM asterism_files) FROM echo(ON t)"));
      }
    }

    private static void fail(Client client, String sql) {
      try {
        System.out.println("it gave " + client.run(sql));
      } catch (QueryException e) {
        System.out.println(e.state() + " " + e.getMessage().replace('\n', ' '));
      }
    }
  }
}
