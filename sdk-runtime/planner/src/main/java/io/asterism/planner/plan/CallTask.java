package io.asterism.planner.plan;

import io.asterism.exec.contract.CallSite;
import io.asterism.exec.plan.BoundTask;
import io.asterism.exec.plan.TaskInput;
import io.asterism.exec.plan.TaskPlan;
import java.util.List;

/**
 * A call, cut down to what the query around it uses, with the SQL that reads its inputs.
 *
 * @param outputs the output columns that its batches have
 */
public record CallTask(CallPlan plan, List<Integer> outputs, List<InputScan> scans) {
  /** Returns what it takes to run the call, once an engine supplies the inputs. */
  public BoundTask bound() {
    CallSite site = plan.site();
    List<TaskInput> inputs = scans.stream().map(InputScan::withoutSql).toList();
    return new BoundTask(
        new TaskPlan(
            plan.operator(),
            site.position(),
            site.defaultCollation(),
            plan.agreement(),
            site.inputs(),
            inputs,
            List.copyOf(outputs)),
        site);
  }
}
