package io.asterism.planner.plan;

import java.util.List;

/**
 * A call, cut down to what the query around it uses.
 *
 * @param outputs the output columns that its batches have
 */
public record CallTask(CallPlan plan, List<Integer> outputs, List<InputScan> scans) {}
