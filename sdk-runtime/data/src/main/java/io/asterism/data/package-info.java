/**
 * Rows in memory: batches of columns on the Java heap. Engines copy rows in and out in bulk, so
 * that functions read plain arrays, and a function that keeps a stale row cannot reach freed
 * memory.
 */
@NullMarked
package io.asterism.data;

import org.jspecify.annotations.NullMarked;
