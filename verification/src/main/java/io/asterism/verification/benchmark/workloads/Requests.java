package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Target;
import io.asterism.verification.benchmark.Workload;
import io.asterism.verification.benchmark.functions.Quote;
import java.util.List;

/** A function that spends its time waiting for a web service. */
record Requests() implements Workload {
  private static final int REQUESTS = 1000;
  private static final Check CHECK = Check.of("squares", "id", "square");

  @Override
  public String name() {
    return "requests";
  }

  @Override
  public String description() {
    return REQUESTS + " requests of " + Quote.MILLIS_PER_REQUEST + " ms to a mock on loopback";
  }

  @Override
  public List<Table> tables() {
    return List.of(new Table("requests", REQUESTS, "i AS id"));
  }

  @Override
  public List<Contender> contenders() {
    String call = "SELECT * FROM quote(ON 'requests.parquet' Concurrency(64))";
    return List.of(
        Contender.of("Asterism, concurrency 64", asterism(call).calling(Quote.class), CHECK)
            .with(Target.secondsWithin(3)),
        Contender.reference(duckDb("SELECT id, id * id AS square FROM 'requests.parquet'"), CHECK));
  }
}
