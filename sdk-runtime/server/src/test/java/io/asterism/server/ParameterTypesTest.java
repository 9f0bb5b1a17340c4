package io.asterism.server;

import static io.asterism.server.TestServer.rows;
import static io.asterism.server.TestServer.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Parameters and literals get the same types around a call as they do around a table. */
class ParameterTypesTest extends SharedServer {
  private static final String CALL =
      "sessionize(ON %s PARTITION BY visitor ORDER BY ts TimeColumn('ts') Timeout(%s))";

  @BeforeEach
  void createTables() throws SQLException {
    run(
        connection,
        "CREATE TEMP TABLE clicks AS SELECT i::INT AS visitor, TIMESTAMP '2025-01-01' AS ts,"
            + " DATE '2025-01-01' + i::INT AS day, unhex('00ff') AS tag FROM range(3) t(i)");
    run(connection, "CREATE TEMP VIEW visits AS FROM " + CALL.formatted("clicks", 60));
  }

  private List<String> typesOf(String sql) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      ParameterMetaData parameters = statement.getParameterMetaData();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= parameters.getParameterCount(); i++) {
        types.add(parameters.getParameterTypeName(i));
      }
      return types;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          FROM %s WHERE visitor = ? AND day > ?; int4 date
          SELECT count(*) FROM %s WHERE visitor = ANY(?) LIMIT ?; _int4 int8
          DELETE FROM clicks WHERE tag = ? AND visitor IN (SELECT visitor FROM %s WHERE ts < ?); bytea timestamp
          SELECT harmonic_mean(visitor) FROM %s WHERE day = ? HAVING harmonic_mean(visitor) > ?; date float8
          """)
  void overACallOrItsViewAsOverATable(String sql, String types) throws SQLException {
    for (String source : List.of("clicks", CALL.formatted("clicks", 60), "visits")) {
      assertThat(typesOf(sql.formatted(source))).as(source).containsExactly(types.split(" ", -1));
    }
  }

  @Test
  void insideInputsAndBesideAClausesParameter() throws SQLException {
    String input = "(FROM clicks JOIN early USING (visitor) WHERE tag = ?)";

    assertThat(
            typesOf(
                "WITH early AS (SELECT visitor FROM clicks WHERE day < ?) FROM "
                    + CALL.formatted(input, "?")
                    + " WHERE visitor = ?"))
        .containsExactly("date", "bytea", "text", "int4");
  }

  @Test
  void valuesNeedNoCast() throws SQLException {
    String call = CALL.formatted("(FROM clicks WHERE day = ? AND tag = '\\x00ff')", 60);
    try (PreparedStatement select =
        connection.prepareStatement("SELECT visitor FROM " + call + " WHERE visitor = ANY(?)")) {
      select.setDate(1, Date.valueOf("2025-01-02"));
      select.setObject(2, "{1,2}", Types.OTHER);

      assertThat(rows(select.executeQuery())).containsExactly("1");
    }
    assertThatThrownBy(() -> run(connection, "FROM visits WHERE visitor = '1.5'"))
        .hasMessageContaining("1.5");
  }

  @Test
  void aCallThatOnlyItsValuesMakeRightLeavesTheTransactionUsable() throws SQLException {
    connection.setAutoCommit(false);
    String call = CALL.formatted("(SELECT *, ? AS note FROM clicks)", 60).replace("'ts'", "?");
    try (PreparedStatement select =
        connection.prepareStatement("SELECT note FROM " + call + " WHERE visitor = ?")) {
      select.setObject(1, "hello", Types.OTHER);
      select.setObject(2, "ts", Types.OTHER);
      select.setObject(3, "1", Types.OTHER);

      assertThat(rows(select.executeQuery())).containsExactly("hello");
    }
  }
}
