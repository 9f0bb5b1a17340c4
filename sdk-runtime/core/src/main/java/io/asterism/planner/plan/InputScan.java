package io.asterism.planner.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an engine must supply for one input: batches with the listed columns of its plan, followed
 * by one grouping column for each key.
 *
 * <p>Grouping columns are equal where {@code GROUP BY} would find the keys equal. They are of a
 * type without children or a collation, and the rows come ordered by them (numbers by value, bytes
 * unsigned, NaN and then NULL last) and then by the plan's order.
 *
 * @param folders a way to the rows that the engine found, if it is cheaper than the plan's
 * @param keysRead the condition on keys that {@code input} has been narrowed to, if any
 */
public record InputScan(
    InputPlan input,
    List<Integer> columns,
    @Nullable FolderScan folders,
    @Nullable KeyCondition keysRead) {}
