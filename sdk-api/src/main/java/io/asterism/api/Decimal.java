package io.asterism.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the SQL type of a {@code BigDecimal}, which is otherwise {@code DECIMAL(38,18)}.
 *
 * <pre>{@code
 * record Line(String item, @Decimal(precision = 9, scale = 2) BigDecimal price) {}
 * }</pre>
 *
 * <p>Nothing is rounded for you: a value with more digits than these fails the query.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE_USE)
public @interface Decimal {
  /** All the digits, from 1 to 38. */
  int precision();

  /** The digits after the point. */
  int scale();
}
