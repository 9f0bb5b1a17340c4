package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.Nondeterministic;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowFunction;
import io.asterism.api.RowIterator;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;
import io.asterism.duckdb.testing.Client;
import io.asterism.duckdb.testing.fixtures.Generators;
import io.asterism.error.QueryException;
import io.asterism.exec.run.Execution;
import io.asterism.loader.FunctionStore;
import io.asterism.spark.AsterismSpark;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

/** What is particular to running on Spark. */
class SparkEngineTest {
  @TempDir Path folder;

  /** Gives each row a new UUID, as text or as the type that Spark lacks. */
  @Nondeterministic
  public static final class Label implements RowFunction {
    private final boolean asText;

    public Label(RuntimeContract contract) {
      asText = contract.useArgumentClause("AsText").getBoolean(false);
      contract.setOutputInfo(
          OutputInfo.builder().add("label", asText ? SqlType.varchar() : SqlType.uuid()).build());
      contract.complete();
    }

    @Override
    public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
      while (rows.advanceToNextRow()) {
        out.addObject(asText ? UUID.randomUUID().toString() : UUID.randomUUID());
        out.emitRow();
      }
    }
  }

  @Test
  void aTypeThatSparkLacksIsRefusedByNameAtPlanning() {
    AsterismSpark asterism = AsterismSpark.on(LocalSpark.session(), folder).register(Label.class);

    assertThatThrownBy(() -> asterism.sql("SELECT * FROM label(ON range(1))"))
        .isInstanceOf(QueryException.class)
        .hasMessage("label: Spark has no type UUID, for the column label");
    assertThatThrownBy(
            () -> asterism.sql("SELECT * FROM echo(ON range(1) PARTITION BY map(id, 1))"))
        .hasMessageContaining("cannot partition or order by map(id, 1), which is MAP<BIGINT, INT>");
  }

  @Test
  void aRandomFunctionThatSparkReadsTwiceRunsOnce() {
    AsterismSpark asterism = AsterismSpark.on(LocalSpark.session(), folder).register(Label.class);

    assertThat(
            asterism
                .sql(
                    "WITH l AS (FROM label(ON range(50) AsText(true))) SELECT * FROM l a JOIN l b USING (label)")
                .count())
        .isEqualTo(50);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"SELECT * FROM echo(ON %s)", "SELECT u, my_sum(id) AS id FROM %s GROUP BY u"})
  void soDoesACallInACteWhoseInputIsRandom(String call) {
    String input = "(SELECT id, reflect('java.util.UUID', 'randomUUID') AS u FROM range(50))";
    try (Client client = LocalSpark.client()) {
      assertThat(
              client.value(
                  "WITH s AS (%s), t AS (SELECT * FROM s) SELECT count(*), max(a.id) FROM t a JOIN t b USING (u)"
                      .formatted(call.formatted(input))))
          .isEqualTo("50 | 49");
    }
  }

  @Test
  void aSessionsSettingsReachEveryStage() {
    try (Client client = LocalSpark.client()) {
      client.run("SET spark.sql.legacy.timeParserPolicy = LEGACY");

      assertThat(
              client.run(
                  "SELECT year(t), n FROM count_rows(ON (SELECT try_to_timestamp('2020-01-01 x', if(id < 0, 'y', 'yyyy-MM-dd')) AS t FROM range(3)) AS n PARTITION BY t)"))
          .containsExactly("2020 | 3");
    }
  }

  @Test
  void aSecondConnectionCannotHaveAnotherDatabaseOrMaster() {
    LocalSpark.client().close();

    assertThatThrownBy(() -> LocalSpark.client("database", "other", "home", folder))
        .hasMessageContaining("already runs it with the database :memory:");
    assertThatThrownBy(() -> LocalSpark.client("master", "local[7]"))
        .hasMessageContaining("already runs it on local[");
  }

  @Test
  void aDatasetIsLazyAndKeepsTheVersionThatItWasPlannedWith() throws Exception {
    SparkSession spark = LocalSpark.session();
    AsterismSpark asterism = AsterismSpark.on(spark, folder);
    spark.range(3).createOrReplaceTempView("mine");
    try (FunctionStore store = new FunctionStore(folder)) {
      store.install(Bundles.stamp("old", folder));
      var planned = asterism.sql("SELECT * FROM stamp(ON mine)");
      store.install(Bundles.stamp("new", folder));
      store.prune(0);

      assertThat(asterism.sql("SELECT version FROM stamp(ON mine)").first().getString(0))
          .isEqualTo("new");
      assertThat(planned.groupBy("version").count().collectAsList())
          .containsExactly(RowFactory.create("old", 3L));
    }
    assertThat(spark.catalog().listTables().count()).isEqualTo(1);
  }

  @Test
  void aFunctionsFailureIsTheCauseOfTheActions() {
    var failing =
        AsterismSpark.on(LocalSpark.session(), folder)
            .sql("SELECT * FROM fail_on_key(ON range(5) PARTITION BY id Key(?))", 3);

    assertThatThrownBy(failing::collectAsList)
        .isInstanceOf(SparkException.class)
        .cause()
        .isInstanceOf(QueryException.class)
        .hasMessageStartingWith(
            "fail_on_key on key 3: java.lang.ArithmeticException: no model fits (at Faults.java:");
  }

  @Test
  void parametersStayTextWhateverSparksSettings() {
    SparkSession spark = LocalSpark.session();
    spark.conf().set("spark.sql.parser.escapedStringLiterals", "true");
    String hostile = "\\' OR 1 = 1 -- ${spark.app.name} '' \\\\ é";
    List<Object> values =
        List.of(hostile, new BigDecimal("1.50"), LocalDateTime.of(2025, 3, 30, 2, 30), -0.5, true);

    Row row =
        AsterismSpark.on(spark, folder)
            .sql(
                "SELECT * FROM echo(ON (SELECT ? AS a, ? AS b, ? AS c, ? AS d, ? AS e))",
                values.toArray())
            .first();

    assertThat(CollectionConverters.asJava(row.toSeq())).isEqualTo(values);
  }

  @Test
  void doubleQuotesMakeANameInACallAndKeepSparksMeaningAroundIt() {
    SparkSession spark = LocalSpark.session();
    spark.conf().set("spark.sql.ansi.doubleQuotedIdentifiers", "false");

    assertThat(
            AsterismSpark.on(spark, folder)
                .sql(
                    """
                    SELECT /*+ COALESCE(1) */ "it's; \\"(ON", `a.b`, calls
                    FROM exec_by(ON (SELECT id % 3 AS `a.b` FROM range(9)) PARTITION BY "a.b" Function('count_calls')
                      KeyFilter($$SELECT * FROM keys WHERE "a.b" = 2$$))""")
                .collectAsList())
        .containsExactly(RowFactory.create("it's; \"(ON", 2L, 1L));
  }

  @Test
  void theJdbcDriverRunsOnSparkToo() throws SQLException {
    LocalSpark.client().close();
    try (Connection connection =
            DriverManager.getConnection("jdbc:asterism::memory:?engine=spark");
        PreparedStatement query =
            connection.prepareStatement(
                "SELECT my_sum(id), 'it\\'s ?' FROM echo(ON range(5)) WHERE id < ?")) {
      query.setInt(1, 4);
      try (ResultSet rows = query.executeQuery()) {
        assertThat(rows.next()).isTrue();
        assertThat(List.of(rows.getLong(1), rows.getString(2))).isEqualTo(List.of(6L, "it's ?"));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM echo(ON echo(ON t) PARTITION BY id)",
        "SELECT my_sum(id) AS id FROM t GROUP BY id"
      })
  void aTableIsNotOverwrittenWhileItIsRead(String query) {
    SparkSession spark = withTable();
    AsterismSpark asterism = AsterismSpark.on(spark, folder);

    assertThatThrownBy(() -> asterism.sql("INSERT OVERWRITE t " + query))
        .hasMessageContaining("UNSUPPORTED_OVERWRITE");
    assertThatThrownBy(() -> asterism.sql(query).write().mode("overwrite").saveAsTable("t"))
        .hasMessageContaining("UNSUPPORTED_OVERWRITE");
    assertThat(spark.table("t").count()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM echo(ON t PARTITION BY id)",
        "SELECT my_sum(1) + 0 * count(*) FROM t",
        "SELECT count(*) FROM label(ON t AsText(true))"
      })
  void aDatasetFollowsItsTablesAlsoWhenCached(String query) {
    SparkSession spark = withTable();
    AsterismSpark.on(spark, folder)
        .register(Label.class)
        .sql(query)
        .createOrReplaceTempView("counted");
    Supplier<Long> count = () -> spark.table("counted").first().getLong(0);

    assertThat(count.get()).isEqualTo(3);
    spark.sql("INSERT INTO t VALUES (7)");
    assertThat(count.get()).isEqualTo(4);
    spark.sql("CACHE TABLE counted");
    spark.sql("INSERT INTO t VALUES (8)");
    assertThat(count.get()).isEqualTo(5);
  }

  private static SparkSession withTable() {
    SparkSession spark = LocalSpark.session();
    spark.sql("USE main");
    spark.sql("CREATE TABLE t AS SELECT id FROM range(3)");
    return spark;
  }

  @Test
  void aKeyTooLargeForItsTasksMemorySpillsAndKeepsItsOrder() {
    try (Client client = LocalSpark.client()) {
      // Sorting it as columns would take 1.5 GB, more than the heap has for tasks.
      String wide = "(SELECT id, repeat('x', 500) || id AS text FROM range(1000000))";

      assertThat(
              client.value(
                  "SELECT count(*), count_if(total <> (999999 + id) * (1000000 - id) div 2), sum(length(text))"
                      + " FROM running_sum(ON %s PARTITION BY 1 ORDER BY id DESC Value('id'))"
                          .formatted(wide)))
          .isEqualTo(client.value("SELECT count(*), 0, sum(length(text)) FROM " + wide));
    }
  }

  @Test
  void cancelAndLimitCloseEveryInstance() throws Exception {
    try (Client client = LocalSpark.client()) {
      assertThat(client.run("SELECT * FROM generate(ON range(4)) LIMIT 1")).containsExactly("0");
      Execution execution = new Execution();
      long before = Generators.OPENED.get();
      CompletableFuture<List<String>> endless =
          CompletableFuture.supplyAsync(
              () ->
                  Client.read(
                      client.start(
                          "SELECT sum(n) FROM generate(ON range(4) PauseMillis(60000))",
                          execution)));
      Waiting.until(() -> Generators.OPENED.get() > before + 1);

      execution.cancel("enough");

      assertThatThrownBy(() -> endless.get(20, TimeUnit.SECONDS)).hasRootCauseMessage("enough");
      Waiting.until(() -> Generators.CLOSED.get() == Generators.OPENED.get());
      assertThat(client.value("SELECT count(*) FROM echo(ON range(4))")).isEqualTo("4");
    }
  }

  @Test
  void explainShowsWhatIsReadAndAnalyzeWhatWasDone() {
    try (Client client = LocalSpark.client()) {
      client.run("CREATE TABLE t AS SELECT id % 2 AS k, id AS v, 'unread' AS other FROM range(5)");
      String query =
          "SELECT total FROM running_sum(ON (SELECT * FROM t WHERE v > 0) PARTITION BY k ORDER BY v Value('v'))";

      assertThat(String.join("\n", client.run("EXPLAIN " + query)))
          .contains("function: running_sum", "GreaterThan(v,0)", "struct<k:bigint,v:bigint>")
          .doesNotContain("other", "rows in");
      assertThat(String.join("\n", client.run("EXPLAIN ANALYZE " + query)))
          .contains("rows in: 4", "rows out: 4", "partitions: 2");
    }
  }
}
