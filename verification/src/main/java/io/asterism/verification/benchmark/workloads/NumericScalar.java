package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Target;
import io.asterism.verification.benchmark.Workload;
import io.asterism.verification.benchmark.functions.Expressions;
import java.util.List;

/** A scalar on doubles, against the engine's own arithmetic. */
record NumericScalar(Readings data) implements Workload {
  private static final Check CHECK = Check.of("rescaled", "k", "scaled");

  @Override
  public String name() {
    return "scalar-number";
  }

  @Override
  public String description() {
    return "a multiplication and an addition on " + data.rows() + " doubles";
  }

  @Override
  public List<Table> tables() {
    return List.of(data.table());
  }

  @Override
  public List<Contender> contenders() {
    String call = "SELECT k, rescaled(v, 1.8, 32) AS scaled " + data.from();
    String plain = "SELECT k, v * 1.8 + 32 AS scaled " + data.from();
    return List.of(
        Contender.of("Asterism", asterism(call).calling(Expressions.class), CHECK),
        Contender.of("DuckDB SQL", duckDb(plain), CHECK).with(Target.timesTheCost(1.3)));
  }
}
