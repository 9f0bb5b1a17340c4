package io.asterism.spark.plan;

import io.asterism.spark.rows.Scala;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.MultiInstanceRelation;
import org.apache.spark.sql.catalyst.catalog.HiveTableRelation;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.JoinHint;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SQLContext;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.PrunedScan;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** A table of internal rows. Spark tells it which columns it needs, and pushes nothing else in. */
final class RowsRelation extends BaseRelation implements PrunedScan {
  private final Scope scope;
  private final SparkSession spark;
  private final StructType schema;
  private final long bytesRead;
  private final boolean sharesScans;
  private final Function<List<Integer>, Supplier<DeferredRdd.Built>> scanner;

  /** Adaptive execution plans a query many times. */
  private final Map<List<Integer>, RDD<?>> scans = new HashMap<>();

  /**
   * Makes a table.
   *
   * @param bytesRead a guess at the size of what its rows come from. Spark is not told, or it might
   *     broadcast the output of a function that multiplies rows
   * @param sharesScans whether the readers of the same columns may get the same RDD
   * @param scanner plans a scan of some columns
   */
  RowsRelation(
      Scope scope,
      StructType schema,
      long bytesRead,
      boolean sharesScans,
      Function<List<Integer>, Supplier<DeferredRdd.Built>> scanner) {
    this.scope = scope;
    spark = scope.spark();
    this.schema = schema;
    this.bytesRead = bytesRead;
    this.sharesScans = sharesScans;
    this.scanner = scanner;
  }

  /**
   * Returns the table, joined to none of the rows of the stored tables that it reads. The optimizer
   * drops those joins; until then they let Spark refuse to overwrite such a table while it is read,
   * and refresh what is cached of it.
   */
  LogicalPlan plan(List<Dataset<Row>> sources) {
    LogicalPlan plan = spark.baseRelationToDataFrame(this).logicalPlan();
    Set<LogicalPlan> seen = new HashSet<>();
    for (LogicalPlan stored :
        sources.stream().flatMap(source -> storedTables(source.logicalPlan())).toList()) {
      if (seen.add(stored.canonicalized())) {
        LogicalPlan none =
            new org.apache.spark.sql.catalyst.plans.logical.Filter(
                Literal.FalseLiteral(), ((MultiInstanceRelation) stored).newInstance());
        plan =
            new Join(
                plan,
                none,
                org.apache.spark.sql.catalyst.plans.LeftAnti$.MODULE$,
                Option.empty(),
                JoinHint.NONE());
      }
    }
    return plan;
  }

  private static Stream<LogicalPlan> storedTables(LogicalPlan plan) {
    boolean stored =
        plan instanceof LogicalRelation table
            ? !(table.relation() instanceof RowsRelation)
            : plan instanceof HiveTableRelation
                || plan
                    instanceof org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
    return stored
        ? Stream.of(plan)
        : Stream.concat(
                Scala.list(plan.children()).stream(), Scala.list(plan.subqueries()).stream())
            .flatMap(RowsRelation::storedTables);
  }

  /** Guesses how many bytes a plan gives: no more than it reads. */
  static long guessBytes(LogicalPlan plan) {
    double read = 0;
    for (LogicalPlan leaf : Scala.list(plan.collectLeaves())) {
      read +=
          leaf instanceof LogicalRelation table && table.relation() instanceof RowsRelation ours
              ? (double) ours.bytesRead
              : leaf.stats().sizeInBytes().doubleValue();
    }
    return (long) Math.min(read, plan.stats().sizeInBytes().doubleValue());
  }

  @Override
  public SQLContext sqlContext() {
    return spark.sqlContext();
  }

  @Override
  public StructType schema() {
    return schema;
  }

  @Override
  public boolean needConversion() {
    return false;
  }

  @Override
  @SuppressWarnings("unchecked") // Without conversion, Spark expects internal rows here.
  public synchronized RDD<Row> buildScan(String[] columns) {
    // Once the statement has ended, each query over its Dataset must see the tables as they are
    // then.
    if (!sharesScans || scope.hasEnded()) {
      scans.clear();
    }
    return (RDD<Row>)
        scans.computeIfAbsent(
            Stream.of(columns).map(schema::fieldIndex).toList(),
            wanted -> new DeferredRdd(spark.sparkContext(), scanner.apply(wanted)));
  }

  @Override
  public String toString() {
    return "Asterism";
  }
}
