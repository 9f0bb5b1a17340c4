/** Has DuckDB read the files that are named after ON, in the layout that was decided for them. */
@NullMarked
package io.asterism.duckdb.files;

import org.jspecify.annotations.NullMarked;
