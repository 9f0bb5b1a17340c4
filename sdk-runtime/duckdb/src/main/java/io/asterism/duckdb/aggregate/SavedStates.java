package io.asterism.duckdb.aggregate;

import io.asterism.data.Batch;

/**
 * Partial states as saved rows.
 *
 * @param owners for each row, in order, the index of the state of DuckDB's that it is a part of
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, and boxing the indexes is slow.
record SavedStates(Batch rows, int[] owners) {}
