package io.asterism.exec.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.exec.contract.Agreement;
import io.asterism.exec.contract.InputSchema;
import java.io.Serializable;
import java.util.List;

/**
 * A call, cut down to what the query around it uses. It has all that another process needs to
 * construct and drive the same function.
 *
 * @param position where the call is in the user's text
 * @param written the inputs as the function is told of them; {@code inputs} says how they are read
 * @param outputs the columns of {@link #output} that its batches have
 */
public record TaskPlan(
    Operator operator,
    int position,
    String defaultCollation,
    Agreement agreement,
    List<InputSchema> written,
    List<TaskInput> inputs,
    List<Integer> outputs)
    implements Serializable {

  /** Returns all the call's columns, whether the query uses them or not. */
  public List<ColumnDefinition> output() {
    return operator.output(agreement.output());
  }

  /** Says whether the call is given its rows one key at a time. */
  public boolean isKeyed() {
    return inputs.stream().anyMatch(input -> !input.keys().isEmpty());
  }

  /** Returns which of the function's own columns the query uses. */
  public List<Integer> functionColumns() {
    return operator.functionColumns(outputs, agreement.output().size());
  }
}
