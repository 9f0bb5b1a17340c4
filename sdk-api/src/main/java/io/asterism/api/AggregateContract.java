package io.asterism.api;

/**
 * The agreement between a {@link MapReduceAggregate} and one use of it, made in its constructor.
 * Arguments are numbered from 0. The state and the result may depend on their types:
 *
 * <pre>{@code
 * contract.requireArgumentCount(1, 2);
 * SqlType element = contract.getArgumentType(0);
 * limit = contract.getConstant(1).getInt(10);
 * contract.addStateColumn("kept", SqlType.array(element));
 * contract.setResultType(SqlType.array(element));
 * contract.complete();
 * }</pre>
 */
public interface AggregateContract extends ExpressionContract {
  /**
   * Adds a column to the row that {@link MapReduceAggregate#save} writes. At least one is needed.
   */
  void addStateColumn(String name, SqlType type);
}
