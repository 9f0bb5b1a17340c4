package io.asterism.verification.benchmark.child;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** Runs a trial through pgjdbc. After the trial come the options. */
public final class ServerChild {
  private static final int FETCH_SIZE = 10_000;

  @Option(names = "--launcher")
  Path launcher = Path.of("act");

  @Option(names = "--postgres")
  boolean postgres;

  @Option(names = "--load")
  String table = "";

  @Option(names = "--fetch")
  String fetched = "";

  @Option(names = "--binary")
  boolean binary;

  @Option(names = "--beside")
  String beside = "";

  @Option(names = "--mix")
  List<String> mix = new ArrayList<>();

  @Option(names = "--clients")
  int clients = 1;

  @Option(names = "--install")
  List<Path> installed = new ArrayList<>();

  /** Options for {@code act serve}. */
  @Unmatched List<String> options = new ArrayList<>();

  private ServerChild() {}

  public static void main(String[] arguments) throws Exception {
    String[] options = Arrays.copyOfRange(arguments, Trial.ARGUMENTS, arguments.length);
    CommandLine.populateCommand(new ServerChild(), options).run(Trial.parse(arguments));
  }

  private void run(Trial trial) throws Exception {
    try (LocalServer server =
            postgres ? LocalServer.postgres() : LocalServer.asterism(launcher, options, installed);
        Connection connection = server.connect(binary);
        Statement statement = connection.createStatement()) {
      if (!table.isEmpty()) {
        server.load(table);
      }
      CompletableFuture<Void> neighbour =
          beside.isEmpty()
              ? new CompletableFuture<>()
              : CompletableFuture.runAsync(() -> repeat(server));
      String version =
          postgres ? "PostgreSQL " + connection.getMetaData().getDatabaseProductVersion() : "";
      if (mix.isEmpty()) {
        trial.run(
            version, sql -> fetched.isEmpty() ? JdbcChild.ask(statement, sql) : fetch(connection));
      } else {
        try (Clients crowd = new Clients(server, clients)) {
          trial.run(version, sql -> crowd.askAll(mix));
        }
        System.out.println(Trial.PEAK + server.peakMebibytes());
      }
      if (neighbour.isDone()) {
        neighbour.join();
      }
    }
  }

  /** Ends only by failing, as it does once the server has stopped. */
  private void repeat(LocalServer server) {
    try (Connection connection = server.connect(false);
        Statement statement = connection.createStatement()) {
      while (true) {
        var unused = JdbcChild.ask(statement, beside);
      }
    } catch (SQLException e) {
      throw new IllegalStateException("the long query failed", e);
    }
  }

  /**
   * Reads every value of (id, visitor, amount, at, page), into the sums of the workload's check.
   */
  private Answer fetch(Connection connection) throws SQLException {
    long[] sums = new long[5];
    connection.setAutoCommit(false);
    try (PreparedStatement statement = connection.prepareStatement(fetched)) {
      statement.setFetchSize(FETCH_SIZE);
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        long weight = rows.getLong(1) % 65521 + 1;
        sums[0]++;
        sums[1] += weight * rows.getInt(2);
        sums[2] += weight * Math.round(rows.getDouble(3) * 100);
        sums[3] += weight * rows.getObject(4, LocalDateTime.class).toLocalTime().toSecondOfDay();
        sums[4] += weight * rows.getString(5).length();
      }
    }
    connection.commit();
    return Answer.of(Arrays.stream(sums).boxed().toList());
  }
}
