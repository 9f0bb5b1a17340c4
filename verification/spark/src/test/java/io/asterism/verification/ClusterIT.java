package io.asterism.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.asterism.loader.testing.TestJar;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The distribution on executor processes of their own, which end with their driver. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("long")
class ClusterIT {
  private static final Path ACT = Path.of(System.getProperty("act.folder")).normalize();
  private static final Path SPARK = Path.of(System.getProperty("test.spark.home"));
  private static final String TWO_EXECUTORS = "local-cluster[2,1,600]";

  @TempDir Path folder;
  private final Set<ProcessHandle> executors = new HashSet<>();
  private Process driver;
  private BufferedReader output;
  private Writer input;

  @BeforeEach
  void configureSpark() throws IOException {
    // It marks an installation, whose executors find their jars in it.
    Files.writeString(SPARK.resolve("RELEASE"), "");
    Files.writeString(
        folder.resolve("spark-defaults.conf"),
        """
        spark.executor.memory 600m
        spark.executor.extraJavaOptions -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
        spark.scheduler.minRegisteredResourcesRatio 1
        spark.cores.max 2
        spark.sql.shuffle.partitions 4
        spark.ui.enabled false
        spark.serializer org.apache.spark.serializer.KryoSerializer
        """);
  }

  @AfterEach
  void stop() throws Exception {
    if (driver != null) {
      noteExecutors();
      driver.destroyForcibly().waitFor();
      executors.forEach(ProcessHandle::destroyForcibly);
      // Until then they may write in the folder. One that has died has no command.
      Waiting.until(() -> executors.stream().allMatch(each -> each.info().command().isEmpty()));
    }
  }

  /** They cannot be found once the driver has ended. */
  private void noteExecutors() {
    driver.descendants().forEach(executors::add);
  }

  private void start(Map<String, String> environment, Object... command) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.of(command).map(Object::toString).toList())
            .directory(folder.toFile())
            .redirectError(folder.resolve("errors").toFile());
    builder.environment().remove("SPARK_HOME");
    builder.environment().putAll(environment);
    driver = builder.start();
    output = driver.inputReader(UTF_8);
    input = driver.outputWriter(UTF_8);
  }

  private Map<String, String> sparkEnvironment() {
    return Map.of(
        "SPARK_HOME", SPARK.toString(),
        "SPARK_CONF_DIR", folder.toString(),
        "SPARK_LOCAL_IP", "127.0.0.1",
        "SPARK_LOCAL_DIRS", folder.toString(),
        "SPARK_SCALA_VERSION", "2.13",
        "JAVA_HOME", System.getProperty("java.home"),
        "ACT_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
  }

  private void send(String line) throws IOException {
    input.write(line + "\n");
    input.flush();
  }

  private String answer() throws IOException {
    String line = output.readLine();
    noteExecutors();
    assertThat(line).as(errors()).isNotNull();
    return line;
  }

  private String ask(String query) throws IOException {
    send(query + ";");
    return answer();
  }

  private String errors() {
    return contentOf(folder.resolve("errors").toFile(), UTF_8);
  }

  @Test
  void theShellInstallsReinstallsAndSurvivesAnExecutorsDeath() throws Exception {
    start(
        sparkEnvironment(),
        ACT.resolve("bin/act"),
        "--engine",
        "spark",
        "--master",
        TWO_EXECUTORS,
        "--home",
        "home",
        "--csv",
        "-tq");
    String versions =
        "SELECT min(version), max(version), count(DISTINCT pid), count_if(pid = %s) FROM stamp(ON range(0, 100, 1, 8) Meet('%s'))";
    for (String version : List.of("old", "new")) {
      send("\\install " + Bundles.stamp(version, folder));
      assertThat(ask(versions.formatted(driver.pid(), folder.resolve(version + " meeting"))))
          .isEqualTo(version + "," + version + ",2,0");
    }
    assertThat(
            ask(
                "SELECT round(x, 6) FROM linear_model(ON (SELECT id AS x, 3 * id AS y FROM range(9)) PARTITION BY 1 Response('y') Predictors('x'))"))
        .isEqualTo("3.0");
    assertThat(
            ask(
                "SELECT sum(cluster) FROM kmeans_predict(ON range(10) AS points ON (SELECT id AS cluster, 9 * id AS id FROM range(2)) AS model DIMENSION Features('id'))"))
        .isEqualTo("5");
    Path workbook = Path.of("../../examples/sales.xlsx").toRealPath();
    assertThat(ask("SELECT sum(sold) FROM read_xlsx(Path('%s'))".formatted(workbook)))
        .isEqualTo("31");

    send("\\install " + Bundles.total(folder));
    Path marks = Files.createDirectory(folder.resolve("marks"));
    assertThat(
            ask(
                "SELECT max(total), count(mark), count(DISTINCT mark) <= 2 FROM total(ON range(0, 100, 1, 8) Marks('%s'))"
                    .formatted(marks)))
        .isEqualTo("4950,100,true");
    Waiting.until(() -> marks.toFile().list().length == 0);

    send("\\install " + Bundles.stall(folder));
    send("\\install " + Files.writeString(folder.resolve("prefix.txt"), "row "));
    Path pid = folder.resolve("pid");
    String check = "SELECT count(*), count(DISTINCT id), sum(hash(id, place)) FROM ";
    String stall =
        "stall(ON range(0, 2000000, 1, 4) PARTITION BY %s ORDER BY id DESC File('%s') At(777))";
    send(check + stall.formatted("id % 1000", pid) + ";");
    Waiting.until(() -> !driver.isAlive() || (Files.exists(pid) && Files.size(pid) > 0));
    ProcessHandle executor = ProcessHandle.of(Long.parseLong(Files.readString(pid))).orElseThrow();
    assertThat(driver.descendants()).contains(executor);
    executor.destroyForcibly();
    assertThat(answer())
        .startsWith("2000000,2000000,")
        .isEqualTo(
            ask(
                check
                    + "(SELECT id, 'row ' || (2000 - id div 1000) AS place FROM range(2000000))"));

    send(check + stall.formatted("-1 + 0", pid) + ";");
    assertThat(driver.waitFor()).isEqualTo(1);
    // The hint ends the shell's report. After it, the workers that share its process may complain
    // of being stopped.
    assertThat(errors()).contains("HINT: --stack-trace");
    assertThat(errors().substring(0, errors().indexOf("HINT: --stack-trace")))
        .contains("stall on key -1: Stall$Own: a negative key (at Stall.java:")
        .doesNotContain("\tat ");
  }

  @Test
  void moreRowsAndKeysThanTheHeapHoldsPassThroughTheShuffle() throws Exception {
    start(
        sparkEnvironment(),
        ACT.resolve("bin/act"),
        "--engine",
        "spark",
        "--master",
        "local[2]",
        "--memory",
        "768M",
        "--home",
        "home",
        "--csv",
        "-tq");
    String rows =
        "SELECT repeat('k', 2000) || (id % 20000) AS k, id AS x, id * 2 + id % 7 AS y FROM range(0, 400000, 1, 2)";

    send("SET spark.sql.shuffle.partitions = 2;");
    answer();
    assertThat(
            ask(
                "SELECT count(*), min(n), max(n) FROM exec_by(ON (%s) PARTITION BY k Function('linear_model') Response('y') Predictors('x'))"
                    .formatted(rows)))
        .isEqualTo("20000,20,20");
  }

  @Test
  void anApplicationRunsUnderSparkSubmit() throws Exception {
    Path runtime = ACT.resolve("lib/asterism-spark-all.jar");

    Matcher example =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs/spark.md")));
    assertThat(example.find()).isTrue();
    Path[] libraries;
    try (Stream<Path> jars = Files.list(SPARK.resolve("jars"))) {
      libraries = Stream.concat(jars, Stream.of(runtime)).toArray(Path[]::new);
    }
    Path application =
        new TestJar()
            .against(libraries)
            .compile(example.group(1))
            .writeTo(folder.resolve("app.jar"));
    Files.writeString(folder.resolve("clicks.csv"), "visitor,ts\n1,0\n1,1000\n1,9000000\n2,5\n");

    start(
        sparkEnvironment(),
        Path.of(System.getProperty("java.home"), "bin/java"),
        "@" + Path.of("jvm.options").toAbsolutePath(),
        "-XX:TieredStopAtLevel=1",
        "-Dasterism.home=home",
        "-cp",
        SPARK.resolve("jars/*"),
        "org.apache.spark.deploy.SparkSubmit",
        "--master",
        TWO_EXECUTORS,
        "--jars",
        runtime,
        "--class",
        "Visits",
        application,
        folder.resolve("clicks.csv"));

    assertThat(answer()).isEqualTo("[[1,2], [2,1]]");
    assertThat(driver.waitFor()).as(errors()).isZero();
  }

  /**
   * Configures a driver in each way that spark-sql allows, and returns a script that shows them.
   */
  private String configureTheDriver() throws IOException {
    Path jdbc =
        new TestJar()
            .against(ACT.resolve("lib").resolve(duckDbJar()))
            .compile(
                """
                public class OwnDriver extends org.duckdb.DuckDBDriver {
                  public java.sql.Connection connect(String url, java.util.Properties given) throws java.sql.SQLException {
                    return super.connect("jdbc:duckdb:", new java.util.Properties());
                  }
                }""")
            .writeTo(folder.resolve("own driver.jar"));
    Path extra =
        new TestJar()
            .compile(
                "public class Extra { public static long heap() { return Runtime.getRuntime().maxMemory() >> 20; } }")
            .writeTo(folder.resolve("extra.jar"));
    new TestJar()
        .compile("public class Packaged { public static String name() { return \"packaged\"; } }")
        .writeTo(folder.resolve("repository/packaged-1.jar"));
    // With these settings Ivy asks no repository but the folder.
    Files.writeString(
        folder.resolve("ivy.xml"),
        """
        <ivysettings><settings defaultResolver="folder"/><resolvers><filesystem name="folder">
          <artifact pattern="${ivy.settings.dir}/repository/[artifact]-[revision].[ext]"/>
        </filesystem></resolvers></ivysettings>""");
    Files.writeString(
        folder.resolve("spark-defaults.conf"),
        """
        spark.driver.extraJavaOptions -Duser.timezone=Asia/Tokyo "-Dwords=two words" -XX:+UseG1GC
        spark.driver.memory 700m
        spark.driver.extraClassPath %s
        spark.driver.extraLibraryPath /own/native
        spark.jars %s
        spark.jars.packages own:packaged:1
        spark.jars.ivySettings %3$s/ivy.xml
        spark.jars.ivy %3$s/ivy
        """
            .formatted(extra, jdbc.toUri(), folder));
    Files.writeString(
        folder.resolve("spark-env.sh"), "sites=(north south); SITE=${sites[1]}; echo not a result");
    // A console appender writes to standard output unless it is told otherwise.
    Files.writeString(
        folder.resolve("log4j2.properties"),
        """
        appender.console.type = Console
        appender.console.name = console
        rootLogger.level = info
        rootLogger.appenderRef.console.ref = console
        """);
    return """
        CREATE TEMPORARY VIEW remote USING jdbc
          OPTIONS (url 'jdbc:own:', driver 'OwnDriver', query 'SELECT 42 AS answer');
        SELECT answer, current_timezone(), reflect('java.lang.System', 'getProperty', 'words'),
          reflect('Extra', 'heap'), reflect('Packaged', 'name'), reflect('java.lang.System', 'getenv', 'SITE'),
          contains(reflect('java.lang.System', 'getProperty', 'java.library.path'), '/own/native')
        FROM antiselect(ON (SELECT *, 1 AS x FROM remote) Exclude('x'))""";
  }

  private static Path duckDbJar() throws IOException {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(ACT.resolve("lib"), "duckdb_jdbc*")) {
      return jars.iterator().next();
    }
  }

  @Test
  void theShellHonoursTheDriverSettingsOfSparkSql() throws Exception {
    start(
        sparkEnvironment(),
        ACT.resolve("bin/act"),
        "--engine=spark",
        "--home=home",
        "--vworkers=3",
        "--csv",
        "-tq",
        "-c",
        configureTheDriver(),
        "-c",
        "SET spark.master; SET spark.app.name; SELECT hex('\r\n') --\r");

    assertThat(output.lines())
        .as(this::errors)
        .containsExactly(
            "42,Asia/Tokyo,two words,700,packaged,south,true",
            "spark.master,local[3]",
            "spark.app.name,act",
            "0D0A");
    assertThat(driver.waitFor()).isZero();
    assertThat(errors()).contains("not a result", "Running Spark version");
  }

  @Test
  void soDoesTheServerAndItsOwnOptionsWin() throws Exception {
    String script = configureTheDriver();
    Map<String, String> environment = new HashMap<>(sparkEnvironment());
    environment.put("ASTERISM_ADMIN_PASSWORD", "a test's password");
    environment.put("ACT_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Dwords=mine");
    start(
        environment,
        ACT.resolve("bin/act"),
        "serve",
        "--engine=spark",
        "--home=home",
        "--memory=1000M",
        "--port=0",
        "--http-port=0");
    String port =
        output
            .lines()
            .filter(line -> line.contains("is ready"))
            .findFirst()
            .orElseThrow(() -> new AssertionError(errors()))
            .replaceAll(".* port (\\d+),.*", "$1");

    ProcessBuilder client =
        new ProcessBuilder(
            ACT.resolve("bin/act").toString(),
            "--host=127.0.0.1",
            "--port=" + port,
            "--password=a test's password",
            "--home=" + folder.resolve("client"),
            "--csv",
            "-tq",
            "-c",
            script);
    // A session on a server is in its client's time zone.
    client.environment().put("ACT_JAVA_OPTS", "-Duser.timezone=Europe/Paris");

    assertThat(client.redirectErrorStream(true).start().inputReader(UTF_8).lines())
        .containsExactly("42,Europe/Paris,mine,800,packaged,south,true");
    driver.toHandle().destroy();
    assertThat(driver.waitFor()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "spark.driver.extraJavaOptions -Xmx1g, Not allowed to specify max heap",
    "spark.master nowhere, ERROR: cannot start Spark: org.apache.spark.SparkException: Master must"
  })
  void aSettingThatSparkRefusesStopsTheShell(String setting, String message) throws Exception {
    Files.writeString(folder.resolve("spark-defaults.conf"), setting);
    start(
        sparkEnvironment(),
        ACT.resolve("bin/act"),
        "--engine=spark",
        "--home=home",
        "-c",
        "SELECT 1");

    assertThat(output.lines()).isEmpty();
    assertThat(driver.waitFor()).isEqualTo(1);
    assertThat(errors()).contains(message);
  }

  @Test
  void withoutSparkTheShellSaysWhatItNeeds() throws Exception {
    start(Map.of(), ACT.resolve("bin/act"), "--engine", "spark", "-c", "SELECT 1");

    assertThat(driver.waitFor()).isEqualTo(1);
    assertThat(errors()).contains("needs SPARK_HOME", "not set");
  }
}
