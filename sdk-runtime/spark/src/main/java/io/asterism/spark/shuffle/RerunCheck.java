package io.asterism.spark.shuffle;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.CollectionAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Fails a task that Spark runs again to replace lost shuffle files, if it reads other rows than it
 * did before. Some readers of the shuffle may already have used the old files, so the result would
 * lose some rows and repeat others.
 *
 * <p>A plan does not say whether its rows repeat: an RDD or a UDF can do anything. So each task
 * reports a checksum of its rows that ignores their order, and a rerun must match it. Spark 4.3
 * keeps such checksums for its own exchanges, but overlooks a mismatch in the first attempt at a
 * stage in each job, and one query is many jobs under adaptive execution. Spark 4.0 has none.
 *
 * <p>The checked rows must feed exactly one shuffle, so that a task runs twice only after a loss.
 */
public final class RerunCheck implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final long UNKNOWN = 0;

  private record Report(int partition, long checksum) implements Serializable {}

  /** Spark brings these back from the tasks that succeed. */
  private final CollectionAccumulator<Report> reports;

  /** For each partition, the checksum that was known when this attempt at the stage began. */
  private long[] expected = {};

  private RerunCheck(SparkContext spark) {
    reports = spark.collectionAccumulator();
  }

  /** Returns the same batches, checked. Each partition must hold one source. */
  public static JavaRDD<BatchSource> ofBatches(JavaRDD<BatchSource> sources) {
    RerunCheck check = new RerunCheck(sources.context());
    return sources.map(check::checked);
  }

  /** Returns the same rows, checked. */
  public static JavaRDD<InternalRow> ofRows(JavaRDD<InternalRow> rows, StructType schema) {
    RerunCheck check = new RerunCheck(rows.context());
    return rows.mapPartitions(partition -> check.checked(partition, schema));
  }

  /** Returns the error for a query that would otherwise mix the rows of two runs. */
  public static QueryException mismatch() {
    return new QueryException(
        SqlState.TRANSACTION_CONFLICT,
        "Spark lost shuffle files that were in use, and cannot compute the same rows again; run the query again");
  }

  private BatchSource checked(BatchSource source) {
    return new BatchSource() {
      private long checksum;
      private boolean ended;

      @Override
      public @Nullable Batch next() {
        Batch batch = source.next();
        if (batch != null) {
          checksum += RowHashes.sum(batch);
        } else if (!ended) {
          ended = true;
          compareAndReport(checksum);
        }
        return batch;
      }
    };
  }

  private Iterator<InternalRow> checked(Iterator<InternalRow> rows, StructType schema) {
    UnsafeProjection toUnsafe = UnsafeProjection.create(schema);
    return new Iterator<>() {
      private long checksum;
      private boolean ended;

      @Override
      public boolean hasNext() {
        if (!ended && !rows.hasNext()) {
          ended = true;
          compareAndReport(checksum);
        }
        return !ended;
      }

      @Override
      public InternalRow next() {
        UnsafeRow row = toUnsafe.apply(rows.next());
        checksum +=
            XXH64.hashUnsafeBytes(
                row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes(), 0);
        return row;
      }
    };
  }

  private void compareAndReport(long sum) {
    int partition = TaskContext.getPartitionId();
    long checksum = sum == UNKNOWN ? 1 : sum;
    long before = partition < expected.length ? expected[partition] : UNKNOWN;
    if (before != UNKNOWN && before != checksum) {
      throw mismatch();
    }
    reports.add(new Report(partition, checksum));
  }

  /**
   * The driver serializes a stage anew for each attempt, which is how tasks learn the checksums.
   */
  private synchronized void writeObject(ObjectOutputStream out) throws IOException {
    List<Report> known = reports.value();
    expected = new long[known.stream().mapToInt(Report::partition).max().orElse(-1) + 1];
    known.forEach(report -> expected[report.partition()] = report.checksum());
    out.defaultWriteObject();
  }
}
