package io.asterism.spark;

import io.asterism.error.QueryException;
import org.apache.spark.deploy.SparkSubmit;

/** The main class of {@code act --engine spark}. It has {@code spark-submit} start the shell. */
final class Submit {
  private Submit() {}

  public static void main(String[] arguments) {
    // Spark sets up its log before the shell starts, and the log must stay out of the results.
    System.setOut(System.err);
    try {
      SparkVersion.require();
      SparkSubmit.main(arguments);
    } catch (QueryException e) {
      System.err.println("ERROR: " + e.getMessage());
      System.exit(1);
    } catch (Exception e) {
      // The shell reports its own failures, so this one is about Spark's settings.
      System.err.println("ERROR: cannot start Spark: " + e);
      System.exit(1);
    }
  }
}
