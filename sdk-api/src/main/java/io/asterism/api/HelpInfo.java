package io.asterism.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Documents a function for analysts, who read it with {@code \dF+}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface HelpInfo {
  /** One line, for the list of functions. */
  String shortDescription();

  /** The shape of a call, such as {@code split(ON input TextColumn('column'))}. */
  String usageSyntax() default "";

  String longDescription() default "";

  /** The clauses. The shell completes their names. */
  Clause[] clauses() default {};

  String inputColumns() default "";

  String outputColumns() default "";

  /** A query that runs as it stands. */
  String example() default "";

  String author() default "";

  /** One clause of a function. */
  @Documented
  @Retention(RetentionPolicy.RUNTIME)
  @Target({})
  @interface Clause {
    String name();

    String description();
  }
}
