package io.asterism.api;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a public method a SQL function. Its signature gives the SQL types, as {@link SqlType#of}
 * maps them.
 *
 * <pre>{@code
 * public final class Text {
 *   public record Token(String text, int place) {}
 *
 *   @SqlFunction
 *   public static String initial(String name) {
 *     return name.isEmpty() ? null : name.substring(0, 1);
 *   }
 *
 *   @SqlFunction
 *   public static Stream<Token> tokens(String line) {
 *     String[] words = line.split(" ");
 *     return IntStream.range(0, words.length).mapToObj(i -> new Token(words[i], i));
 *   }
 * }
 * }</pre>
 *
 * <p>In SQL: {@code SELECT initial(author), t.text FROM posts, tokens(posts.body) t}.
 *
 * <p>A method that returns a {@code Stream} or an {@code Iterable} is a table, with a column for
 * each component of its records. Any other method is a scalar. If an argument is NULL, the method
 * is not called, and the result is NULL or has no rows. To be given null instead, mark the
 * parameter with any annotation that is named {@code Nullable}.
 *
 * <p>Many threads call a static method at once. For an instance method, each thread has an instance
 * of its own, which is the place for a parser or a client that threads cannot share. Its public
 * constructor takes nothing, or a {@link FunctionContract}, which is already complete.
 *
 * <p>Methods of one name may differ in how many parameters they have. {@link FunctionName}, {@link
 * HelpInfo} and {@link Nondeterministic} go on the method. If the result's type depends on the
 * arguments' types, write a {@link ScalarFunction} instead.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  /**
   * For a method that waits, such as for a web service: how many calls one use in a query keeps
   * under way, up to 1,024. By default there is one for each vworker.
   */
  int concurrency() default 0;
}
