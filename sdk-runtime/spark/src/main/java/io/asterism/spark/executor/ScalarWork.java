package io.asterism.spark.executor;

import io.asterism.api.SqlType;
import io.asterism.data.Column;
import io.asterism.error.QueryException;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.contract.CallSite;
import io.asterism.exec.contract.ScalarSite;
import io.asterism.exec.rows.CallStatistics;
import io.asterism.exec.run.Execution;
import io.asterism.exec.scalar.Evaluator;
import io.asterism.spark.rows.ScalarValues;
import java.io.Serializable;
import java.lang.ref.Cleaner;
import java.util.List;
import java.util.Map;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * One use of an installed scalar, as Spark calls it. Each task has a copy, which constructs the
 * function on its first row. The driver calls it too: for constants, and for a broadcast join's
 * keys.
 */
public final class ScalarWork implements ScalarFunction<@Nullable Object> {
  private static final long serialVersionUID = 1L;

  /**
   * A program may keep a Dataset and run it again, so the driver's instance can outlive a
   * statement.
   */
  private static final Cleaner ON_DRIVER = Cleaner.create();

  /**
   * What makes two uses the same expression, as a GROUP BY needs to know.
   *
   * @param given the types of the arguments before any casts
   */
  public record Use(
      String function,
      List<SqlType> given,
      List<DataType> arguments,
      DataType result,
      ScalarSite.Terms terms,
      boolean deterministic)
      implements Serializable {}

  private final Use use;
  private final Map<Integer, List<String>> constants;
  private final int position;
  private final Shipment functions;
  private final TaskReports reports;
  private transient @Nullable Instance instance;

  public ScalarWork(
      Use use,
      Map<Integer, List<String>> constants,
      int position,
      Shipment functions,
      TaskReports reports) {
    this.use = use;
    this.constants = constants;
    this.position = position;
    this.functions = functions;
    this.reports = reports;
  }

  @Override
  public synchronized @Nullable Object produceResult(InternalRow arguments) {
    try {
      return (instance == null ? open() : instance).evaluate(arguments);
    } catch (QueryException e) {
      throw RemoteCause.portable(e);
    }
  }

  private Instance open() {
    FunctionCatalog catalog = ExecutorHome.open(functions);
    Execution execution = new Execution();
    Instance opened;
    try {
      CallSite site =
          CallSite.of(
              catalog.find(use.function()).orElseThrow(),
              position,
              List.of(),
              List.of(),
              "",
              catalog,
              execution::warn);
      opened = new Instance(use, new ScalarSite(site, use.given(), constants), execution, reports);
    } catch (RuntimeException | Error e) {
      catalog.close();
      throw e;
    }
    if (TaskContext.get() == null) {
      ON_DRIVER.register(this, opened::close);
    } else {
      TaskContext.get().addTaskCompletionListener((TaskCompletionListener) done -> close());
    }
    instance = opened;
    return opened;
  }

  /** Closes the function, if it has been constructed. Another row would construct it again. */
  public synchronized void close() {
    Instance closing = instance;
    instance = null;
    if (closing != null) {
      closing.close();
    }
  }

  @Override
  public String name() {
    return use.function();
  }

  @Override
  public DataType[] inputTypes() {
    return use.arguments().toArray(DataType[]::new);
  }

  @Override
  public DataType resultType() {
    return use.result();
  }

  @Override
  public boolean isDeterministic() {
    return use.deterministic();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ScalarWork same
        && use.equals(same.use)
        && functions.digests().equals(same.functions.digests());
  }

  @Override
  public int hashCode() {
    return use.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }

  private static final class Instance {
    private final ScalarSite site;
    private final SqlType result;
    private final Execution execution;
    private final TaskReports reports;
    private final ScalarValues values;
    private final Evaluator evaluator;
    private volatile @Nullable Thread evaluating;
    private long rows;
    private boolean closed;

    Instance(Use use, ScalarSite site, Execution execution, TaskReports reports) {
      this.site = site;
      this.execution = execution;
      this.reports = reports;
      result = use.terms().result();
      values =
          new ScalarValues(
              use.arguments().toArray(DataType[]::new), use.terms().argumentTypes(), use.result());
      site.site().catalog().onAbort(reason -> interrupt());
      evaluator = new Evaluator(site, use.terms(), () -> {});
    }

    /** The function runs on Spark's thread, and may be waiting for something that never comes. */
    private void interrupt() {
      Thread thread = evaluating;
      if (thread != null && !thread.equals(Thread.currentThread())) {
        thread.interrupt();
      }
    }

    @Nullable Object evaluate(InternalRow arguments) {
      // Spark may keep a value, so its column is not used again.
      Column value = new Column(result, 1);
      evaluating = Thread.currentThread();
      try {
        evaluator.evaluate(values.read(arguments), value);
      } finally {
        evaluating = null;
        checkNotAborted();
      }
      rows++;
      return values.valueOf(value);
    }

    private void checkNotAborted() {
      try {
        site.site().catalog().checkNotAborted();
      } catch (QueryException reason) {
        // The interrupt was meant for the function alone.
        var unused = Thread.interrupted();
        throw reason;
      }
    }

    synchronized void close() {
      if (closed) {
        return;
      }
      closed = true;
      try (FunctionCatalog catalog = site.site().catalog()) {
        evaluator.close();
      } catch (QueryException e) {
        execution.warn(e.getMessage());
      }
      CallStatistics statistics = new CallStatistics(1, false);
      statistics.addRowsIn(0, rows);
      statistics.addRowsOut(rows);
      reports.add(new TaskReports.Report(statistics.totals(), execution.warnings()));
    }
  }
}
