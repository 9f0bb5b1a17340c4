package io.asterism.planner.sql;

import io.asterism.api.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A parameter whose type does not follow from its Java value: a NULL, a list, or text for the
 * engine to cast.
 */
public record TypedValue(@Nullable Object value, SqlType type) {}
