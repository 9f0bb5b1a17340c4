package io.asterism.exec.plan;

import io.asterism.exec.contract.CallSite;
import io.asterism.loader.FunctionKind;

/** A plan, together with the means to construct its function in this process. */
public record BoundTask(TaskPlan plan, CallSite site) {
  /** Returns the interface through which the function is driven. */
  public FunctionKind kind() {
    return site.function().kinds().contains(FunctionKind.ITERATIVE)
        ? FunctionKind.ITERATIVE
        : plan.operator().kind();
  }

  /** Says whether the call is one iteration over all its rows, whose passes are parallel. */
  public boolean iteratesInParallel() {
    return kind() == FunctionKind.ITERATIVE && !plan.isKeyed();
  }
}
