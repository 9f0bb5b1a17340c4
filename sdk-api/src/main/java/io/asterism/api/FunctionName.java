package io.asterism.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Sets a function's SQL name, which is otherwise that of its class or method. Calls ignore case and
 * underscores, so class {@code RunningTotal} answers to {@code running_total} without this.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface FunctionName {
  String value();
}
