package io.asterism.verification.benchmark;

import io.asterism.verification.benchmark.child.ServerChild;
import io.asterism.verification.benchmark.child.Trial;
import java.util.List;
import java.util.stream.Stream;

/**
 * A query through pgjdbc, to a server that the client starts on loopback and stops. The peak memory
 * that is reported is the client's.
 *
 * @param options as {@link ServerChild} takes them
 */
public record ServerProgram(String sql, List<String> options) implements Program {
  public static ServerProgram asterism(String sql) {
    return new ServerProgram(sql, List.of());
  }

  public static ServerProgram postgres(String sql) {
    return asterism(sql).with("--postgres");
  }

  /** Loads a workload's table into the server's own storage first. */
  public ServerProgram loading(Table table) {
    return with("--load=" + table.name());
  }

  /** Fetches every row, and leaves the check's sums to the client. */
  public ServerProgram fetching(boolean binary) {
    ServerProgram fetching = with("--fetch=" + sql);
    return binary ? fetching.with("--binary") : fetching;
  }

  public ServerProgram installing(String file) {
    return with("--install=" + file);
  }

  /** Keeps another session running a query over and over. */
  public ServerProgram beside(String query) {
    return with("--beside=" + query);
  }

  /**
   * Has some clients share out queries in place of running one. The peak memory is then the
   * server's.
   */
  public ServerProgram mixing(int clients, String one, String other) {
    return with("--clients=" + clients).with("--mix=" + one).with("--mix=" + other);
  }

  public ServerProgram memory(int mebibytes) {
    return with("--memory=" + mebibytes + "M");
  }

  private ServerProgram with(String option) {
    return new ServerProgram(sql, Stream.concat(options.stream(), Stream.of(option)).toList());
  }

  @Override
  public List<String> command(Trial trial, Setup setup) {
    return Program.java(
        List.of("-XX:+UseParallelGC", "-Xmx512m"),
        System.getProperty("java.class.path"),
        ServerChild.class.getName(),
        trial,
        with("--launcher=" + setup.launcher()).options());
  }
}
