package io.asterism.duckdb.capi;

import java.util.List;
import java.util.Optional;

/**
 * One argument of a scalar or an aggregate, as the binder sees it.
 *
 * @param constant the text of its value, or of each element of a list, if it is a constant without
 *     NULLs
 * @param awaitsParameter whether it may be a constant once the statement's parameters have values
 */
public record Argument(
    CollatedType type, Optional<List<String>> constant, boolean awaitsParameter) {}
