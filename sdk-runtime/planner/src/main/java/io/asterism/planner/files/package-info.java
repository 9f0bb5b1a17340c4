/**
 * Decides what {@code ON 'file'} means: which files, in what layout, with which columns and types.
 *
 * <p>{@link io.asterism.planner.files.FilePlanner} decides this once, and an engine then reads the
 * files as it is told. Left to themselves, the engines guess differently, and each changes some
 * values silently: DuckDB rounds a late 2.5 in a column of integers, and Spark turns 00501 into
 * 501.
 */
@NullMarked
package io.asterism.planner.files;

import org.jspecify.annotations.NullMarked;
