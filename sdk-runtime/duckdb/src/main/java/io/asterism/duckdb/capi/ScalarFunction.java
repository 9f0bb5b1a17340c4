package io.asterism.duckdb.capi;

import java.util.List;
import java.util.function.UnaryOperator;

/** A scalar function that is written in Java. DuckDB calls it on threads of its own. */
public interface ScalarFunction {
  /**
   * Returns the function for one use in a query. It is asked twice for each use, and whatever it
   * throws fails the statement.
   *
   * @param settings gives the value of a setting of the session, but only until this returns
   */
  Bound bind(List<Argument> arguments, UnaryOperator<String> settings);

  /** A function with its arguments known. */
  interface Bound {
    CollatedType resultType();

    /** Appends a result for each row. SQL's TRY catches what it throws, unless that is fatal. */
    void evaluate(InputVectors arguments, int rows, ResultVector results);
  }

  /** A failure that says nothing about the row, so that TRY must not make a NULL of it. */
  final class Fatal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Fatal() {
      super("an installed function has stopped", null, false, false);
    }
  }
}
