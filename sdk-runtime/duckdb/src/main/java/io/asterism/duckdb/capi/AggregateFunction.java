package io.asterism.duckdb.capi;

import java.util.List;
import java.util.function.UnaryOperator;

/** An aggregate that is written in Java. DuckDB calls it on threads of its own. */
public interface AggregateFunction {
  /**
   * Returns the aggregate for one use in a query. Whatever this throws fails the statement.
   *
   * @param settings gives the value of a setting of the session, but only until this returns
   */
  Bound bind(List<Argument> arguments, UnaryOperator<String> settings);

  /** An aggregate with its arguments known. DuckDB computes uses that are equal only once. */
  interface Bound {
    CollatedType resultType();

    /** Returns the size of a state, which is at least {@link States#CLEARED_WORDS}. */
    int stateWords();

    /** Folds each row into the state at the same index. A state may be there many times. */
    void update(InputVectors arguments, States states);

    /**
     * Merges each source into the target at the same index, in order, and leaves the source as it
     * was. A source may be the target of another pair.
     */
    void combine(States sources, States targets);

    /** Writes the result of each state, from a row of the vector on. */
    void finish(States states, ResultVector results);

    /** Releases what states refer to. After a failure or a LIMIT, DuckDB may leave some out. */
    void destroy(States states);
  }
}
