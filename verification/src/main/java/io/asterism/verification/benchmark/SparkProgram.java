package io.asterism.verification.benchmark;

import io.asterism.verification.benchmark.child.Trial;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A job of the module {@code verification/spark}, which has a class path of its own.
 *
 * @param job its name there, and its arguments; none if Asterism is to run the SQL
 */
public record SparkProgram(List<String> job, String sql) implements Program {
  private static final String MAIN = "io.asterism.verification.spark.SparkChild";

  private static final Path OPTIONS = Path.of("verification/spark/jvm.options");

  public static SparkProgram of(String... job) {
    return new SparkProgram(List.of(job), "SELECT * FROM job");
  }

  /** Files become tables, whose schemas are read once, as they are for the hand-written jobs. */
  static SparkProgram calling(String sql) {
    return new SparkProgram(List.of(), sql.replaceAll("'([\\w-]+)\\.parquet'", "`$1`"));
  }

  @Override
  public List<String> command(Trial trial, Setup setup) {
    return java(trial, setup, "-XX:MaxRAMPercentage=50", "-XX:InitialRAMPercentage=15");
  }

  /** Gives Spark an archive of its classes, since the {@code act} launcher keeps one. */
  @Override
  public List<String> coldCommand(Trial trial, Setup setup, boolean first) {
    String archive = (first ? "-XX:ArchiveClassesAtExit=" : "-XX:SharedArchiveFile=") + "spark.jsa";
    return java(trial, setup, archive, "-XX:TieredStopAtLevel=1");
  }

  private List<String> java(Trial trial, Setup setup, String... tuning) {
    List<String> options = new ArrayList<>();
    options.add("@" + OPTIONS.toAbsolutePath());
    options.addAll(List.of("-Xlog:disable", "-XX:+UseParallelGC"));
    options.addAll(List.of(tuning));
    return Program.java(options, setup.sparkClassPath(), MAIN, trial, job);
  }
}
