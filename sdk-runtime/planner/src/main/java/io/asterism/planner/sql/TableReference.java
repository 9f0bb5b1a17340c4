package io.asterism.planner.sql;

import org.jspecify.annotations.Nullable;

/**
 * A call or a name that stands where a table can.
 *
 * @param cte the definition that the name refers to, if it is a CTE's
 */
public record TableReference(Span span, boolean isCall, Place place, @Nullable Cte cte) {
  /** What the syntax around a reference allows in its stead. */
  public enum Place {
    /** In a FROM clause, where a subquery needs an alias to keep the name. */
    FROM_WITHOUT_ALIAS,
    /** Wherever a subquery will do as it is. */
    SUBQUERY,
    /** After the keyword TABLE, which takes only a name. */
    AFTER_TABLE
  }
}
