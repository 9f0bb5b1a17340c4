package io.asterism.api;

/**
 * A function that gives one value for each row, and whose types depend on how it is called. For
 * fixed types, a {@link SqlFunction} method is shorter.
 *
 * <pre>{@code
 * public final class LastElement implements ScalarFunction {
 *   public LastElement(ScalarContract contract) {
 *     contract.requireArguments(TypeGroup.ARRAY);
 *     contract.setResultType(contract.getArgumentType(0).getElementType());
 *     contract.complete();
 *   }
 *
 *   public void evaluate(RowView arguments, RowEmitter out) {
 *     List<Object> elements = arguments.isNullAt(0) ? List.of() : arguments.getArrayAt(0);
 *     out.addObject(elements.isEmpty() ? null : elements.get(elements.size() - 1));
 *   }
 * }
 * }</pre>
 *
 * <p>In SQL: {@code SELECT last_element(stops) FROM trips}.
 *
 * <p>The engine may compute equal calls once, and constant ones while it plans. If the result
 * depends on more than the arguments, mark the class {@link Nondeterministic}.
 */
public interface ScalarFunction {
  /**
   * Adds the one value that is the result, which needs no {@code emitRow}. Rows with NULL arguments
   * are included.
   */
  void evaluate(RowView arguments, RowEmitter out);
}
