package io.asterism.exec.run;

import io.asterism.data.BatchSource;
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
}
