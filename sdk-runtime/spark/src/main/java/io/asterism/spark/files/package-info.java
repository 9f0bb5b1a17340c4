/**
 * Has Spark read the files that are named after ON, in the layout that was decided for them.
 *
 * <p>Parquet and ORC go through Spark's own readers. CSV and JSON do not, because those readers
 * change or lose data without a word: they replace bytes that they cannot decode, turn CRLF inside
 * quotes into LF, and read only the first JSON value of a line.
 */
@NullMarked
package io.asterism.spark.files;

import org.jspecify.annotations.NullMarked;
