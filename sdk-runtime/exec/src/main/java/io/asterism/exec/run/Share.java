package io.asterism.exec.run;

import io.asterism.data.BatchSource;
import io.asterism.exec.rows.FunctionDriver;
import io.asterism.exec.rows.Iteration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * The work that a vworker takes at one time: some rows, or some whole partitions.
 *
 * @param inputs one for each input that is not a dimension
 * @param work has a driver do it, and returns the nanoseconds that the function took
 * @param rows how many rows it was meant to have
 */
record Share(
    List<? extends BatchSource> inputs,
    ToLongFunction<FunctionDriver> work,
    int rows,
    OutputQueue.Lane output) {
  Share(List<? extends BatchSource> inputs, int rows, OutputQueue.Lane output) {
    this(inputs, driver -> driver.process(inputs), rows, output);
  }

  /** Makes a share of one step of an iteration, whose size does not depend on its time. */
  static Share of(Consumer<Iteration> step, OutputQueue.Lane output) {
    ToLongFunction<FunctionDriver> work =
        driver -> {
          driver.perform(step);
          return 0;
        };
    return new Share(List.of(), work, 0, output);
  }
}
