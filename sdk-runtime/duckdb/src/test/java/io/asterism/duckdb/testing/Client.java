package io.asterism.duckdb.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.data.ValueText;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.run.Execution;
import io.asterism.planner.engine.Result;
import io.asterism.planner.engine.Settings;
import io.asterism.session.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A session for tests, whose results come as text. */
public final class Client implements AutoCloseable {
  public final Session session;

  /** Takes settings as names and values; the database is in memory unless they say otherwise. */
  public Client(Object... settings) {
    Map<String, String> given = new HashMap<>(Map.of("database", Settings.IN_MEMORY));
    for (int i = 0; i < settings.length; i += 2) {
      given.put((String) settings[i], settings[i + 1].toString());
    }
    Settings parsed = Settings.parse(given);
    session = new Session(parsed, new Functions(parsed.home())::snapshot);
  }

  public Result start(String sql, Execution execution) {
    return session.execute(sql, List.of(), execution);
  }

  /** Runs a script, and returns the rows of its last statement, with " | " between values. */
  public List<String> run(String sql, Object... parameters) {
    return read(session.execute(sql, Arrays.asList(parameters), new Execution()));
  }

  public String value(String sql, Object... parameters) {
    List<String> rows = run(sql, parameters);
    assertThat(rows).hasSize(1);
    return rows.get(0);
  }

  public static List<String> read(Result result) {
    List<String> lines = new ArrayList<>();
    try (BatchSource rows = result.rows()) {
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        for (int row = batch.from(); row < batch.to(); row++) {
          StringJoiner line = new StringJoiner(" | ");
          for (int column = 0; column < batch.columnCount(); column++) {
            String text = ValueText.of(batch.column(column), row, result.zone());
            line.add(text == null ? "NULL" : text.isEmpty() ? "(empty)" : text);
          }
          lines.add(line.toString());
        }
      }
    }
    return lines;
  }

  @Override
  public void close() {
    session.close();
  }
}
