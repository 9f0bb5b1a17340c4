package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;
import static io.asterism.verification.benchmark.Table.random;
import static io.asterism.verification.benchmark.Target.timesTheCost;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.Contender.Timing;
import io.asterism.verification.benchmark.JdbcProgram;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Workload;
import java.util.List;

/** The fixed cost of a call. The table is in memory, so that no file hides that cost. */
record SmallCall() implements Workload {
  private static final int ROWS = 100;
  static final Check CHECK = Check.of("columns", "id", "kept");
  static final String CALL = "SELECT * FROM antiselect(ON small Exclude('dropped'))";
  private static final String PLAIN = "SELECT id, kept FROM small";

  @Override
  public String name() {
    return "small-call";
  }

  @Override
  public String description() {
    return "antiselect over a table of " + ROWS + " rows, against selecting the same columns";
  }

  @Override
  public List<Table> tables() {
    return List.of(
        new Table("small", ROWS, "i AS id, " + random(6, 1000) + " AS kept, -i AS dropped"));
  }

  @Override
  public List<Contender> contenders() {
    return List.of(
        contender("Asterism, call", asterism(CALL)),
        contender("Asterism, plain query", asterism(PLAIN)).with(timesTheCost(3)),
        contender("DuckDB SQL", duckDb(PLAIN)));
  }

  private static Contender contender(String name, JdbcProgram program) {
    JdbcProgram loaded = program.after("CREATE TABLE small AS FROM 'small.parquet'");
    return Contender.of(name, loaded, CHECK).timed(Timing.WARM_REPEATED);
  }
}
