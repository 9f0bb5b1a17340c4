package io.asterism.exec.plan;

import io.asterism.exec.contract.CallSite;

/** A plan, together with the means to construct its function in this process. */
public record BoundTask(TaskPlan plan, CallSite site) {}
