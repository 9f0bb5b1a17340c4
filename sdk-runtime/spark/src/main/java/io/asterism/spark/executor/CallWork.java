package io.asterism.spark.executor;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.data.HeapLimits;
import io.asterism.data.Spool;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.plan.BoundTask;
import io.asterism.exec.plan.TaskPlan;
import io.asterism.exec.rows.CallStatistics;
import io.asterism.exec.rows.FunctionDriver;
import io.asterism.exec.run.Binder;
import io.asterism.exec.run.Execution;
import io.asterism.spark.rows.BatchRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;

/**
 * What each task of a call does, given one source for each of its partitioned inputs.
 *
 * @param dimensions by their index among the call's inputs
 */
public record CallWork(
    TaskPlan plan,
    Shipment functions,
    Map<Integer, Dimension> dimensions,
    StructType output,
    int batchRows,
    boolean timesKeys,
    TaskReports reports)
    implements FlatMapFunction<Iterator<BatchSource>, InternalRow> {

  @Override
  public Iterator<InternalRow> call(Iterator<BatchSource> inputs) {
    List<BatchSource> sources = new ArrayList<>();
    inputs.forEachRemaining(sources::add);
    Map<Integer, Spool> spools = new HashMap<>();
    dimensions.forEach((index, rows) -> spools.put(index, rows.spool()));
    HeapLimits limits = limits();
    Execution execution = new Execution();
    FunctionCatalog catalog = ExecutorHome.open(functions);
    TaskContext context = TaskContext.get();
    context.addTaskCompletionListener((TaskCompletionListener) done -> catalog.close());

    BoundTask task =
        new Binder(catalog, plan.defaultCollation(), execution::warn, limits.stateBytes())
            .bind(plan);
    CallStatistics statistics = execution.addCall(task, false, timesKeys);
    List<BatchSource> counted = new ArrayList<>();
    for (int i = 0; i < plan.inputs().size(); i++) {
      if (!spools.containsKey(i)) {
        counted.add(counting(sources.get(counted.size()), statistics, i));
      }
    }
    FunctionThread function =
        new FunctionThread(
            task.site(),
            counted,
            (signal, sink) ->
                new FunctionDriver(task, spools, limits.batchLimits(), signal, statistics, sink));
    // Listeners run last to first, so the function ends before its classes are let go.
    context.addTaskCompletionListener(
        (TaskCompletionListener)
            done -> {
              function.close();
              reports.add(new TaskReports.Report(statistics.totals(), execution.warnings()));
            });
    return new BatchRows(function, output);
  }

  /** Shares the executor's heap among as many tasks as it runs at once. */
  private HeapLimits limits() {
    SparkConf conf = SparkEnv.get().conf();
    int tasks = conf.getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    String folder = SparkEnv.get().blockManager().diskBlockManager().localDirsString()[0];
    return new HeapLimits(HeapLimits.defaultMemoryBytes(), tasks, batchRows, Path.of(folder));
  }

  private static BatchSource counting(BatchSource source, CallStatistics statistics, int input) {
    return () -> {
      Batch batch = source.next();
      statistics.addRowsIn(input, batch == null ? 0 : batch.size());
      return batch;
    };
  }
}
