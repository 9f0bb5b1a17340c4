package io.asterism.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.asterism.loader.testing.TestJar;
import java.io.File;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class UnloadingTest extends StoreFixture {
  private static final Path MAPPINGS = Path.of("/proc/self/maps");

  private WeakReference<ClassLoader> loaderOfTool() throws Exception {
    try (Snapshot now = store.snapshot()) {
      return new WeakReference<>(now.load(now.functions().get(0)).getClassLoader());
    }
  }

  private static void await(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; tries < 600 && !condition.call(); tries++) {
      Thread.sleep(50);
    }
    assertThat(condition.call()).isTrue();
  }

  private static void assertCollected(WeakReference<?> loader) throws Exception {
    await(
        () -> {
          System.gc();
          return loader.refersTo(null);
        });
  }

  @Test
  void eachReinstallOfABundleWithARealDriverReleasesTheLast() throws Exception {
    Path h2 =
        Path.of(org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    TestJar tool =
        new TestJar()
            .compile(
                function(
                    "Tool",
                    "ask()",
                    """
                    static final byte[] BALLAST = new byte[4 << 20];
                    int ask() throws Exception {
                      Class.forName("org.h2.Driver");
                      try (var connection = java.sql.DriverManager.getConnection("jdbc:h2:mem:");
                          var rows = connection.createStatement().executeQuery("SELECT 6 * 7")) {
                        return rows.next() ? rows.getInt(1) : 0;
                      }
                    }"""));
    org.h2.Driver.load();
    WeakReference<ClassLoader> last = new WeakReference<>(null);
    for (String version : List.of("1", "2", "3")) {
      Path bundle = dir.resolve("tool.zip");
      new BundleBuilder("tool", version, tool.writeTo(dir.resolve("tool.jar")))
          .dependency(h2)
          .writeTo(bundle);
      assertThat(store.install(bundle).warnings()).isEmpty();
      assertCollected(last);
      assertThat(call("tool")).isEqualTo(42);
      last = loaderOfTool();
    }
    assertThat(DriverManager.getDriver("jdbc:h2:mem:"))
        .as("the host's")
        .isInstanceOf(org.h2.Driver.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "new Thread(null, Tool::sleep, \"sleeper\", 0L).start()",
        "new Thread() { public void run() { Tool.sleep(); } }.start()",
        "Executors.defaultThreadFactory().newThread(Tool::sleep).start()",
        "Executors.newFixedThreadPool(2).submit(() -> 1).get()",
        "new ThreadPoolExecutor(1, 1, 1, DAYS, new LinkedBlockingQueue<>()) {}.submit(Tool::sleep)",
        "Executors.newSingleThreadScheduledExecutor().scheduleAtFixedRate(() -> {}, 0, 1, DAYS)",
        "new Timer().schedule(new TimerTask() { public void run() {} }, 0, 86_400_000)",
        "kept = java.net.http.HttpClient.newHttpClient()",
        "Runtime.getRuntime().addShutdownHook(new Thread(() -> {}))"
      })
  void whatABundleLeavesRunningIsStopped(String start) throws Exception {

    String members =
        """
        static Object kept;
        static void sleep() { try { Thread.sleep(120_000); } catch (InterruptedException e) {} }
        int start() throws Exception { %s; return 1; }"""
            .formatted(start);
    String source =
        function("Tool", "start()", members)
            .replace(
                "import java.util.*;",
                "import java.util.*; import java.util.concurrent.*; import static java.util.concurrent.TimeUnit.*;");
    store.install(new TestJar().compile(source).writeTo(dir.resolve("tool.jar")));
    assertThat(call("tool")).isEqualTo(1);
    WeakReference<ClassLoader> loader = loaderOfTool();
    System.gc();

    store.remove("tool");
    assertCollected(loader);
  }

  @Test
  void threadsRunUntilTheLastQueryEndsAndOthersAreLeftAlone() throws Exception {
    String members =
        "static Thread start() { Thread t = new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(120_000_000_000L)); t.start(); return t; }";
    store.install(
        new TestJar()
            .compile(function("Tool", "start()", members))
            .writeTo(dir.resolve("tool.jar")));
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    Thread own;
    try (Snapshot query = store.snapshot()) {
      own = (Thread) call(query, "tool");
      Thread.currentThread().setContextClassLoader(own.getContextClassLoader());
      store.remove("tool");
      assertThat(own.isInterrupted()).isFalse();
      assertThat(own.isAlive()).isTrue();
    } finally {
      Thread.currentThread().setContextClassLoader(context);
    }
    assertThat(own.isAlive()).isFalse();
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void twoVersionsLoadOneNativeLibraryAndNeitherStaysMapped() throws Exception {
    boolean hasCompiler =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> new File(folder, "gcc").canExecute());
    assumeTrue(Boolean.getBoolean("tools.required") || (hasCompiler && Files.exists(MAPPINGS)));
    Path source =
        Files.writeString(
            dir.resolve("count.c"),
            "static int n; int Java_com_acme_Tool_next(void *env, void *type) { return ++n; }");
    Path library = dir.resolve("libcount.so");
    assertThat(
            new ProcessBuilder(
                    "gcc", "-shared", "-fPIC", "-o", library.toString(), source.toString())
                .start()
                .waitFor())
        .isZero();
    String members =
        "static { System.load(\"%s\"); Runtime.getRuntime().load(\"%<s\"); } static native int next();"
            .formatted(library);
    TestJar tool = new TestJar().compile(function("Tool", "next()", members));

    store.install(tool.writeTo(dir.resolve("tool-1.jar")));
    try (Snapshot slow = store.snapshot()) {
      assertThat(call(slow, "tool")).isEqualTo(1);
      store.install(tool.with("changed", "").writeTo(dir.resolve("tool-2.jar")));
      assertThat(List.of(call("tool"), call(slow, "tool"), call("tool"))).containsExactly(1, 2, 2);
    }
    assertThat(Files.readString(MAPPINGS)).contains("libcount.so");

    store.remove("tool");
    await(() -> !Files.readString(MAPPINGS).contains("libcount.so"));
  }
}
