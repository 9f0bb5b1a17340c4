package io.asterism.verification.benchmark.workloads;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.JdbcProgram;
import io.asterism.verification.benchmark.ServerProgram;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Target;
import io.asterism.verification.benchmark.Workload;
import io.asterism.verification.benchmark.child.Clients;
import java.util.List;

/** The same statements from many clients at once and from one, on a server with little memory. */
record Crowd(long rows) implements Workload {
  private static final int MEBIBYTES = 2048;

  /** The two queries carry their own checks, whose answers stand side by side. */
  private static final Check BOTH = new Check("crowd", "SELECT * FROM output", "");

  @Override
  public String name() {
    return "crowd";
  }

  @Override
  public String description() {
    return "%d statements under --memory %dM: half find sessions in %d clicks, and half the harmonic means of %s"
        .formatted(Clients.STATEMENTS, MEBIBYTES, rows, readings().description());
  }

  private Readings readings() {
    return new Readings(rows, rows / 4);
  }

  private Table clicks() {
    return new Table("crowd_clicks", rows, new Sessions(rows).clicks().columns());
  }

  @Override
  public List<Table> tables() {
    return List.of(clicks(), new Table("crowd_readings", rows, readings().table().columns()));
  }

  private String sessions(String sql) {
    return Sessions.CHECK.over(sql.replace("'clicks.", "'crowd_clicks.")).query();
  }

  private String means(String sql) {
    return Readings.MEANS.over(sql.replace(readings().name(), "crowd_readings")).query();
  }

  @Override
  public List<Contender> contenders() {
    ServerProgram server = ServerProgram.asterism("").memory(MEBIBYTES);
    String sessions = sessions(Sessions.CALL);
    String means = means(readings().means("GROUP BY k"));
    String plain =
        "FROM (%s) a, (%s) b".formatted(sessions(Sessions.WINDOWS), means(readings().plainMeans()));
    return List.of(
        Contender.of(
                "act serve, 64 clients", server.mixing(Clients.STATEMENTS, sessions, means), BOTH)
            .with(Target.peakWithin(MEBIBYTES)),
        Contender.of("act serve, 1 client", server.mixing(1, sessions, means), BOTH)
            .with(Target.timesFaster(0.7)),
        Contender.reference(JdbcProgram.duckDb(plain), BOTH));
  }
}
