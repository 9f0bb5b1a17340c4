/**
 * Makes installed scalars and aggregates known to DuckDB, binds their uses, and runs the scalars.
 */
@NullMarked
package io.asterism.duckdb.expression;

import org.jspecify.annotations.NullMarked;
