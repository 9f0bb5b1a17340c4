package io.asterism.exec.run;

import io.asterism.data.BatchSource;
import java.util.List;

/**
 * The work that a vworker takes at one time: some rows, or some whole partitions.
 *
 * @param inputs one for each input that is not a dimension
 * @param rows how many rows it was meant to have
 */
record Share(List<? extends BatchSource> inputs, int rows, OutputQueue.Lane output) {}
