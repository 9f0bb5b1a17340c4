package io.asterism.planner.sql;

/**
 * One common table expression.
 *
 * @param head from its name up to the parenthesis that opens its body
 * @param scope the tokens that can refer to it
 * @param inlined whether it says {@code NOT MATERIALIZED}
 */
public record Cte(
    String name, Span head, Span body, Span scope, boolean recursive, boolean inlined) {}
