package io.asterism.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says that a function may give different answers for the same input on purpose, as one that
 * samples rows or reads a clock does. The engine then calls a scalar for every row, even with
 * constant arguments, and the test harness does not compare its runs.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Nondeterministic {}
