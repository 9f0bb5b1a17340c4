/**
 * Rewrites a SELECT that has {@code CGROUP BY}, using DuckDB's own parser: into a query of its
 * rows, a table of its groups, and the SELECT itself over that table.
 */
@NullMarked
package io.asterism.duckdb.grouping;

import org.jspecify.annotations.NullMarked;
