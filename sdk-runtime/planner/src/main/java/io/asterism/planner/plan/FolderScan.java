package io.asterism.planner.plan;

import java.util.List;

/**
 * A cheaper way to the rows of an input, which uses the names of its source's folders.
 *
 * @param runs at least one query; together they stand for {@link InputPlan#rows}. All the keys of
 *     one come before those of the next
 * @param ordered whether each gives its rows in the order that the call needs, without a sort
 * @param summary what {@code EXPLAIN} says of it
 */
public record FolderScan(List<Query> runs, boolean ordered, String summary) {}
