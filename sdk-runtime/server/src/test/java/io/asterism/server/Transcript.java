package io.asterism.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.assertj.core.api.SoftAssertions;

/** The statements of {@code postgres_meanings.txt}, whose head explains its format. */
final class Transcript {
  private record Step(String sql, List<String> answer) {}

  private Transcript() {}

  static void replayOnAsterism(Connection connection) throws IOException {
    SoftAssertions all = new SoftAssertions();
    for (Step step : steps()) {
      String expected = String.join("\n", step.answer());
      String actual = answer(connection, step.sql());
      if (expected.startsWith("!")) {
        all.assertThat(actual).as(step.sql()).startsWith("!").contains(expected.split(" ", 2)[1]);
      } else {
        all.assertThat(actual).as(step.sql()).isEqualTo(expected);
      }
    }
    all.assertAll();
  }

  static void replayOnPostgres(Connection connection) throws IOException {
    SoftAssertions all = new SoftAssertions();
    for (Step step : steps()) {
      String expected = String.join("\n", step.answer());
      String actual = answer(connection, step.sql());
      if (expected.startsWith("!")) {
        all.assertThat(actual.startsWith("!"))
            .as("%s: %s", step.sql(), actual)
            .isEqualTo(expected.startsWith("!!"));
      } else {
        all.assertThat(actual).as(step.sql()).isEqualTo(expected);
      }
    }
    all.assertAll();
  }

  private static List<Step> steps() throws IOException {
    List<Step> steps = new ArrayList<>();
    try (InputStream in = Transcript.class.getResourceAsStream("postgres_meanings.txt")) {
      for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
        if (line.startsWith("=") || line.startsWith("!")) {
          steps.get(steps.size() - 1).answer().add(line);
        } else if (!line.isEmpty() && !line.startsWith("--")) {
          steps.add(new Step(line, new ArrayList<>()));
        }
      }
    }
    return steps;
  }

  private static String answer(Connection connection, String sql) {
    StringJoiner lines = new StringJoiner("\n");
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (statement.execute(sql)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          lines.add(row(rows));
        }
      }
      return lines.toString();
    } catch (SQLException e) {
      return "! " + e.getMessage();
    }
  }

  private static String row(ResultSet rows) throws SQLException {
    StringJoiner row = new StringJoiner("|", "= ", "");
    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
      String text = String.valueOf(rows.getString(i));
      boolean isNumeric = rows.getMetaData().getColumnTypeName(i).endsWith("numeric");
      row.add(isNumeric ? text.replaceAll("(\\.\\d*?[1-9])0+\\b|\\.0+\\b", "$1") : text);
    }
    return row.toString();
  }
}
