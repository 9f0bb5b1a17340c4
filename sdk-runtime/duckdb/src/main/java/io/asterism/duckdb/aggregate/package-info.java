/**
 * Runs installed aggregates inside DuckDB, whose own operators group, window and pivot for them.
 *
 * <p>DuckDB keeps a few words for each group ({@link io.asterism.duckdb.aggregate.StateLayout}).
 * They lead to the group's partial states: Java objects that a vworker owns, rows in its spill
 * file, or one saved row in the words themselves. A Java state never leaves the instance that made
 * it. It reaches another only as a saved row, which is all that an aggregate's contract allows.
 */
@NullMarked
package io.asterism.duckdb.aggregate;

import org.jspecify.annotations.NullMarked;
