package io.asterism.exec.rows;

import io.asterism.data.BatchSource;

/**
 * The rows that an iterative function maps in one call.
 *
 * @param firstRow how many rows of the pass come before them
 */
public record PassShare(long firstRow, BatchSource rows) {}
