package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;
import static io.asterism.verification.benchmark.Target.timesFaster;

import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.SparkProgram;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Workload;
import java.util.List;

/** An aggregate with a small state, against Spark's {@code Aggregator}. */
record HarmonicMeans(String name, Readings data, double timesSpark, double timesSql)
    implements Workload {
  @Override
  public String description() {
    return "harmonic means of " + data.description();
  }

  @Override
  public List<Table> tables() {
    return List.of(data.table());
  }

  @Override
  public List<Contender> contenders() {
    return List.of(
        Contender.of("Asterism", asterism(data.means("GROUP BY k")), Readings.MEANS),
        Contender.of("Spark", SparkProgram.of("harmonic-mean", data.table().file()), Readings.MEANS)
            .with(timesFaster(timesSpark)),
        Contender.onSpark(data.means("GROUP BY k"), Readings.MEANS, 1.5),
        Contender.of("DuckDB SQL", duckDb(data.plainMeans()), Readings.MEANS)
            .with(timesFaster(timesSql)));
  }
}
