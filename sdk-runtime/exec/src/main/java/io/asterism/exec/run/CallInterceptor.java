package io.asterism.exec.run;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.data.Column;
import io.asterism.exec.aggregate.Aggregation;
import io.asterism.exec.contract.ScalarSite;
import io.asterism.exec.plan.BoundTask;
import java.util.List;
import java.util.function.Function;

/** Stands between the engine and a statement's calls, so that a test can record or replace them. */
public interface CallInterceptor {
  /**
   * Returns what the engine is to read as a call's output.
   *
   * @param task its inputs include the columns that their rows are ordered by
   * @param runtime makes the real call, over these or other inputs
   */
  RunningCall intercept(
      BoundTask task, List<BatchSource> inputs, Function<List<BatchSource>, RunningCall> runtime);

  /** Is told of the rows that an aggregate maps, on any thread. */
  interface AggregateObserver {
    /** Takes rows of arguments, and for each a number that the rows of one state share. */
    void mapped(Batch arguments, long[] states);
  }

  /** Returns who is to be told of the rows of an aggregate that the engine calls itself. */
  default AggregateObserver observe(Aggregation.Aggregate aggregate) {
    return (arguments, states) -> {};
  }

  /** Is told of the rows that a scalar has evaluated, on any thread. */
  interface ScalarObserver {
    /** Takes rows of arguments and their results. Both are overwritten once it has returned. */
    void evaluated(Batch arguments, Column results);
  }

  /** Returns who is to be told of the rows of one use of a scalar. */
  default ScalarObserver observe(ScalarSite use, ScalarSite.Terms terms) {
    return (arguments, results) -> {};
  }
}
