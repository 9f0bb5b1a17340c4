/**
 * Drives installed aggregates. An engine that groups rows itself uses an {@link
 * io.asterism.exec.aggregate.Aggregator} directly. On Spark, and under {@code CGROUP BY}, they run
 * as two calls: a row function maps rows into a bounded table of states, and a partition function
 * reduces and finishes the saved states of each key.
 */
@NullMarked
package io.asterism.exec.aggregate;

import org.jspecify.annotations.NullMarked;
