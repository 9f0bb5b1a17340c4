package io.asterism.duckdb.capi;

import java.util.List;

/** A table function whose rows come from Java. DuckDB calls it on threads of its own. */
public interface TableFunction {
  /** Returns the table for one use in a query. Whatever this throws fails the statement. */
  Table bind(List<String> arguments);

  /** A table as the optimizer sees it. */
  interface Table {
    List<Field> columns();

    long estimatedRows();

    /** Starts one thread's share of a scan, which needs only the columns at these indexes. */
    Scanner scan(List<Integer> columns);
  }

  /** A table that the optimizer tells of the filters that all its rows go into. */
  interface FilteredTable extends Table {
    /** Says whether it applies them all itself. If not, they may be offered again. */
    boolean applies(List<Expression> filters);
  }

  /** One thread's share of a scan. */
  interface Scanner {
    /** Moves to the next rows, and returns their number: at most a chunk, and 0 at the end. */
    int next();

    /** Writes those rows, for one of the columns that the scan needs, counted among those. */
    void write(int column, OutputVector vector);

    /**
     * Returns the place of those rows in the table's order. It never falls, and no threads share
     * one.
     */
    long batchIndex();
  }
}
