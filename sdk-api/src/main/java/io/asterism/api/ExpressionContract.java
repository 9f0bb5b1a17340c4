package io.asterism.api;

/**
 * What the contracts of scalars and aggregates have in common. Both stand in an expression, and so
 * have arguments, numbered from 0, and a result.
 */
public interface ExpressionContract extends FunctionContract {
  int getArgumentCount();

  /** Makes it a usage error to have fewer or more arguments. */
  void requireArgumentCount(int least, int most);

  /** Makes it a usage error unless there is exactly one argument in each of these groups. */
  default void requireArguments(TypeGroup... groups) {
    requireArgumentCount(groups.length, groups.length);
    for (int i = 0; i < groups.length; i++) {
      getArgumentType(i, groups[i]);
    }
  }

  /**
   * Returns an argument's type. It is a usage error if there is no such argument, or its type is
   * wrong.
   *
   * @param accepted the types that it may have; none means any
   */
  SqlType getArgumentType(int argument, TypeGroup... accepted);

  /** Has the engine cast an argument, as SQL's {@code CAST} does, before the function sees it. */
  void castArgument(int argument, SqlType type);

  /**
   * Returns an argument that is needed before any row, such as a limit. It is absent if there are
   * too few arguments, and a usage error unless it is a constant without NULLs, such as {@code 2 *
   * 5}. The elements of a list are the values of the clause.
   */
  ArgumentClause getConstant(int argument);

  void setResultType(SqlType type);
}
