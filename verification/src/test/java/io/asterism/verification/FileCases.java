package io.asterism.verification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.exec.run.Execution;
import io.asterism.planner.engine.Result;
import io.asterism.planner.sql.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A base for tests of {@code ON 'file'}. Each runs on both engines, with one set of answers. */
abstract class FileCases {
  @TempDir Path folder;
  final Client client;

  FileCases(String engine) {
    client = new Client("engine", engine, "vworkers", 2);
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  Path write(String name, String content) throws IOException {
    return write(name, content.getBytes(UTF_8));
  }

  Path write(String name, byte[] content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.write(folder.resolve(name), content);
  }

  /** Writes a file with the embedded engine's COPY, whichever engine will read it. */
  void copy(String query, String name, String options) throws IOException, SQLException {
    Files.createDirectories(folder.resolve(name).getParent());
    try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckdb.createStatement()) {
      statement.execute(
          "COPY (%s) TO %s (%s)"
              .formatted(query, Quoting.string(folder.resolve(name).toString()), options));
    }
  }

  /** Takes a name or a pattern in the folder, which options in parentheses may follow. */
  private Result start(String columns, String source, Execution execution) {
    String[] nameAndOptions = source.split(" (?=\\([A-Z_]+[ )])", 2);
    String options = nameAndOptions.length > 1 ? nameAndOptions[1] : "";
    return client.session.execute(
        "SELECT %s FROM echo(ON ? %s)".formatted(columns, options),
        List.of(folder + "/" + nameAndOptions[0]),
        execution);
  }

  List<String> rows(String source) {
    return rows("*", source);
  }

  List<String> rows(String columns, String source) {
    return Client.read(start(columns, source, new Execution()));
  }

  /** Returns the names and types of the columns. */
  String columns(String source) {
    Result result = start("*", source, new Execution());
    result.rows().close();
    return result.columns().stream().map(it -> it.name() + " " + it.type()).collect(joining(", "));
  }

  List<String> warnings(String source) {
    Execution execution = new Execution();
    Client.read(start("*", source, execution));
    return execution.warnings();
  }

  void assertRefused(String source, String... causes) {
    assertThatThrownBy(() -> rows(source))
        .isInstanceOf(QueryException.class)
        .hasMessageContainingAll(causes);
  }
}
