package io.asterism.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A throwaway cluster of Debian's PostgreSQL, on loopback. */
final class PostgresCluster {
  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");
  private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");

  /** Runs the server until its input ends, which also happens if the tests are killed. */
  private static final String SUPERVISOR = "\"$@\" & read unused; kill -INT $!; wait";

  final int port;
  private final Process supervisor;

  PostgresCluster(Path programs, Path folder) throws Exception {
    if (IS_ROOT) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
    }
    Process initdb =
        command(
                folder,
                programs.resolve("initdb").toString(),
                "--pgdata=data",
                "--username=postgres",
                "--auth=trust",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync")
            .start();
    String output = new String(initdb.getInputStream().readAllBytes(), UTF_8);
    assertThat(initdb.waitFor()).as(output).isZero();
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Path log = folder.resolve("log");
    supervisor =
        command(
                folder,
                "sh",
                "-c",
                SUPERVISOR,
                "sh",
                programs.resolve("postgres").toString(),
                "-D",
                "data",
                "-F",
                "-h",
                "127.0.0.1",
                "-p",
                "" + port,
                "-k",
                "")
            .redirectOutput(log.toFile())
            .start();
    TestServer.await(
        () -> {
          assertThat(Files.readString(log)).doesNotContain("FATAL");
          return Files.readString(log).contains("ready to accept connections");
        });
  }

  /** Returns the folder of the newest server that is installed. */
  static Optional<Path> programs() throws IOException {
    if (!Files.isDirectory(VERSIONS)) {
      return Optional.empty();
    }
    try (Stream<Path> versions = Files.list(VERSIONS)) {
      return versions
          .map(version -> version.resolve("bin"))
          .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
          .max(Comparator.naturalOrder());
    }
  }

  /** PostgreSQL refuses to run as root. */
  private static ProcessBuilder command(Path folder, String... words) {
    List<String> command =
        new ArrayList<>(IS_ROOT ? List.of("/sbin/runuser", "-u", "postgres", "--") : List.of());
    command.addAll(List.of(words));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    return builder;
  }

  Connection connect(String option) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres&" + option);
  }

  void stop() throws Exception {
    supervisor.getOutputStream().close();
    supervisor.waitFor();
  }
}
