package io.asterism.verification.benchmark.functions;

import io.asterism.api.SqlFunction;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;

/** Functions of one method each. Spark's jobs call the same methods. */
public final class Expressions {
  private Expressions() {}

  @SqlFunction
  public static double rescaled(double value, double factor, double offset) {
    return value * factor + offset;
  }

  @SqlFunction
  public static String mailHost(String address) {
    return address.substring(address.indexOf('@') + 1).toLowerCase(Locale.ROOT);
  }

  @SqlFunction
  public static Stream<String> wordsOf(String line) {
    return Arrays.stream(line.split(" "));
  }
}
