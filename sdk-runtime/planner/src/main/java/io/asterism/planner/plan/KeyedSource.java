package io.asterism.planner.plan;

import io.asterism.planner.sql.Tokens;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The input of an {@code exec_by}, whose source may be files in folders named for its keys.
 *
 * @param input all its rows, before any filter. Its keys are plain columns, and it has no holes
 * @param source what follows ON
 * @param selecting gives the input's rows from another source, as a query that a WHERE can follow
 * @param bytesPerSort about how much of the files is worth a query of its own
 */
public record KeyedSource(
    InputPlan input,
    Tokens source,
    Function<Query, Query> selecting,
    @Nullable KeyFilter filter,
    long bytesPerSort) {}
