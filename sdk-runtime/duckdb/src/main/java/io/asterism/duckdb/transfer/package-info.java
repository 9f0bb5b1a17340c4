/** Copies rows between DuckDB's vectors and columns on the heap, and converts their types. */
@NullMarked
package io.asterism.duckdb.transfer;

import org.jspecify.annotations.NullMarked;
