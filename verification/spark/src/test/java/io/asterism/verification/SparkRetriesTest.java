package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.duckdb.testing.Client;
import io.asterism.exec.run.Execution;
import io.asterism.spark.AsterismSpark;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.jdk.javaapi.CollectionConverters;

/** When Spark loses shuffle files, a query gives the right rows or fails. */
@Tag("long")
class SparkRetriesTest {
  private static final int ROWS = 10_000;
  private static final List<Long> IDS = LongStream.range(0, ROWS).boxed().toList();
  private static final String REFUSAL = "cannot compute the same rows again";
  private static final AtomicBoolean LOST = new AtomicBoolean();

  private static AsterismSpark asterism;

  @BeforeAll
  static void defineSourcesOfChance(@TempDir Path home) {
    SparkSession spark = LocalSpark.session();
    asterism = AsterismSpark.on(spark, home).register(SparkEngineTest.Label.class);
    spark.conf().set("spark.sql.shuffle.partitions", 6);
    spark.conf().set("spark.sql.adaptive.coalescePartitions.enabled", false);
    // A call over an RDD then gets about six tasks, so that some start after others have ended.
    spark.conf().set("spark.sql.defaultSizeInBytes", "24m");

    UDF0<Long> draw = SparkRetriesTest::draw;
    spark.udf().register("draw", functions.udf(draw, DataTypes.LongType).asNondeterministic());
    spark.udf().register("undeclared_draw", draw, DataTypes.LongType);
    UDF1<Long, Long> lose = SparkRetriesTest::loseInThirdTask;
    spark.udf().register("lose", functions.udf(lose, DataTypes.LongType).asNondeterministic());

    JavaRDD<Long> ids = spark.range(0, ROWS, 1, 2).javaRDD();
    spark
        .createDataFrame(
            ids.mapPartitions(SparkRetriesTest::inRandomOrder).map(RowFactory::create),
            StructType.fromDDL("id BIGINT"))
        .createOrReplaceTempView("unordered");
    spark
        .createDataFrame(
            ids.map(id -> RowFactory.create(id, draw())), StructType.fromDDL("id BIGINT, k BIGINT"))
        .createOrReplaceTempView("random_rdd");
    spark
        .range(0, ROWS, 1, 2)
        .map((MapFunction<Long, Long>) id -> id * 1000 + draw(), Encoders.LONG())
        .createOrReplaceTempView("random_dataset");
  }

  @BeforeEach
  void nothingIsLostYet() {
    LOST.set(false);
  }

  private static long draw() {
    return ThreadLocalRandom.current().nextLong(1000);
  }

  private static Iterator<Long> inRandomOrder(Iterator<Long> ids) {
    List<Long> all = new ArrayList<>();
    ids.forEachRemaining(all::add);
    Collections.shuffle(all);
    return all.iterator();
  }

  /** Two tasks run at once, so one has ended by the time that the third begins. */
  private static synchronized long loseInThirdTask(long id) {
    if (TaskContext.getPartitionId() >= 2 && !LOST.getAndSet(true)) {
      loseShuffleFiles();
    }
    return id;
  }

  /** Loses what the first task of every shuffle wrote, as the death of an executor would. */
  private static void loseShuffleFiles() {
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    for (ShuffleStatus shuffle : CollectionConverters.asJava(tracker.shuffleStatuses()).values()) {
      MapStatus[] outputs = shuffle.mapStatuses();
      if (outputs.length > 0 && outputs[0] != null) {
        shuffle.removeMapOutput(0, outputs[0].location());
      }
    }
    tracker.incrementEpoch();
  }

  private static List<Long> collect(String query) {
    return asterism.sql(query).collectAsList().stream().map(row -> row.getLong(0)).toList();
  }

  /** Returns the first column, sorted, with a loss after the first of its partitions has come. */
  private static List<Long> readAcrossALoss(String query) {
    Iterator<Row> rows = asterism.sql(query).toLocalIterator();
    List<Long> ids = new ArrayList<>(List.of(rows.next().getLong(0)));
    loseShuffleFiles();
    rows.forEachRemaining(row -> ids.add(row.getLong(0)));
    return ids.stream().sorted().toList();
  }

  /** Spark's own checksums miss the last case, where the stage belongs to an earlier job. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT lose(id) FROM %s",
        "SELECT lose(id) AS id FROM %s DISTRIBUTE BY id",
        "SELECT lose(id) AS id FROM (SELECT id FROM %s DISTRIBUTE BY id) DISTRIBUTE BY id + 1"
      })
  void aLossInTheMiddleOfAStageIsMadeGoodOnlyIfTheKeysRepeat(String query) {
    assertThat(
            collect(query.formatted("echo(ON unordered PARTITION BY id % 1000)")).stream().sorted())
        .isEqualTo(IDS);
    assertThat(LOST.getAndSet(false)).isTrue();

    String random = "echo(ON (SELECT id, draw() AS k FROM unordered) PARTITION BY k)";
    assertThatThrownBy(() -> collect(query.formatted(random))).hasMessageContaining(REFUSAL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo(ON unordered PARTITION BY undeclared_draw())",
        "echo(ON (SELECT id, rand() AS k FROM unordered) PARTITION BY k)",
        "echo(ON (SELECT id, uuid() AS k FROM unordered) PARTITION BY k)",
        "echo(ON (SELECT id, monotonically_increasing_id() AS k FROM unordered) PARTITION BY k)",
        "echo(ON (SELECT id FROM unordered TABLESAMPLE (50 PERCENT)) PARTITION BY id)",
        "echo(ON (SELECT id FROM unordered LIMIT 2000) PARTITION BY id)",
        "echo(ON (SELECT /*+ REPARTITION(3) */ * FROM random_rdd) PARTITION BY k)",
        "echo(ON (SELECT value AS id FROM random_dataset) PARTITION BY id)",
        "echo(ON (SELECT id FROM unordered WHERE id IN (SELECT /*+ MERGE(random_rdd) */ id FROM random_rdd WHERE k < 500)) PARTITION BY id)",
        "echo(ON echo(ON random_rdd) PARTITION BY k)",
        "echo(ON echo(ON random_rdd PARTITION BY id) PARTITION BY k)",
        "(SELECT facts AS id FROM count_rows(ON random_rdd AS facts PARTITION BY k ON range(9) AS other PARTITION BY id))",
        "(SELECT id + total AS id FROM add_dimension(ON random_rdd AS facts PARTITION BY k ON range(9) AS dim DIMENSION))",
        "(SELECT my_sum(id) AS id FROM random_rdd GROUP BY k)",
        "(SELECT my_sum(id) + count(*) AS id FROM random_rdd GROUP BY k)",
        "(SELECT xxhash64(label) AS id FROM label(ON unordered AsText(true)))",
        "(WITH c AS (FROM echo(ON random_rdd)) SELECT k AS id FROM c UNION ALL SELECT k FROM c)",
        // Only a value deep inside a column that is passed through changes.
        "(SELECT xxhash64(v) AS id FROM echo(ON (SELECT id, array(named_struct('a', array(k))) AS v FROM random_rdd) PARTITION BY id))"
      })
  void rowsThatChangeFailTheQuery(String table) {
    assertThatThrownBy(() -> readAcrossALoss("SELECT id FROM " + table))
        .hasStackTraceContaining(REFUSAL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo(ON (SELECT id, rand() AS k FROM range(0, 10000, 1, 2)) PARTITION BY k)",
        "echo(ON (SELECT /*+ REPARTITION(3) */ * FROM unordered) PARTITION BY id)",
        "echo(ON echo(ON unordered) PARTITION BY id % 7)",
        "(SELECT v[0].a[0] AS id FROM echo(ON (SELECT id, array(named_struct('a', array(id), 'b', nullif(id % 3, 0) || 'x'), NULL) AS v FROM unordered) PARTITION BY id))",
        // The lists that are shuffled differ from run to run, though their rows do not.
        "(SELECT explode(ids) AS id FROM (SELECT my_list(id) AS ids FROM unordered GROUP BY id % 50))",
        "(WITH c AS (FROM echo(ON unordered)) SELECT id FROM c WHERE id < 9 UNION ALL SELECT id FROM c WHERE id >= 9)",
        // A DIMENSION is collected once, so it may be random.
        "add_dimension(ON unordered AS facts PARTITION BY id ON (SELECT k FROM random_rdd) AS dim DIMENSION)"
      })
  void theSameRowsInAnyOrderAreComputedAgain(String table) {
    assertThat(readAcrossALoss("SELECT id FROM " + table)).isEqualTo(IDS);
  }

  @Test
  void withoutALossRandomRowsMayBeReadAnyNumberOfTimes() {
    var twice =
        asterism.sql(
            """
            SELECT count(*) FROM (
              SELECT my_sum(id) FROM random_rdd GROUP BY k, id
              UNION ALL SELECT id FROM (SELECT id, k FROM echo(ON random_rdd PARTITION BY k) ORDER BY k LIMIT 10000))""");

    assertThat(twice.collectAsList()).containsExactly(RowFactory.create(2L * ROWS));
    assertThat(twice.collectAsList()).containsExactly(RowFactory.create(2L * ROWS));
  }

  @Test
  void aKeyFilterSeesTheSameRunOfARandomRddAsItsFunction() {
    assertThat(
            collect(
                "SELECT count(*) FROM exec_by(ON random_rdd PARTITION BY k, id Function('count_calls') KeyFilter('SELECT * FROM keys'))"))
        .containsExactly((long) ROWS);
  }

  /** The shell fetches a large result in several jobs, between which Spark checks nothing. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id FROM %s DISTRIBUTE BY k",
        "SELECT id FROM echo(ON (SELECT * FROM %s DISTRIBUTE BY k))",
        "SELECT id FROM echo(ON %s PARTITION BY k)"
      })
  void aFetchedResultIsNotMixedFromTwoRuns(String query) {
    // The filter leaves 10,000 rows, of a size that Spark takes to need several tasks.
    String rows = "(SELECT id, %s AS k FROM range(0, 3000000, 1, 2) WHERE id %% 300 = 0)";
    String steady = query.formatted(rows.formatted("id div 300"));
    String random =
        query.formatted(rows.formatted("hash(reflect('java.util.UUID', 'randomUUID'))"));
    try (Client client = LocalSpark.client()) {
      client.run("SET spark.sql.adaptive.enabled = false; SET spark.sql.shuffle.partitions = 6");

      assertThat(fetchAcrossALoss(client, steady)).isEqualTo(ROWS);
      assertThatThrownBy(() -> fetchAcrossALoss(client, random)).hasMessageContaining(REFUSAL);
    }
  }

  private static int fetchAcrossALoss(Client client, String query) {
    try (BatchSource rows = client.start(query, new Execution()).rows()) {
      int count = rows.next().size();
      loseShuffleFiles();
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        count += batch.size();
      }
      return count;
    }
  }
}
