package io.asterism.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a connection is set to takes effect, and what other connections change reaches it. */
class ModesTest extends DriverTestBase {
  private void elsewhere(String sql) throws SQLException {
    try (Connection other = DriverManager.getConnection(url);
        Statement change = other.createStatement()) {
      change.execute(sql);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT INTO t VALUES (1)",
        "BEGIN; DROP TABLE t",
        "SELECT nextval('s')",
        "FROM repeat(ON (SELECT nextval('s') AS k) PARTITION BY ANY ORDER BY k Times(1))",
        "CREATE VIEW v AS FROM repeat(ON t)"
      })
  void aReadOnlyConnectionDoesNotWrite(String sql) throws SQLException {
    statement.execute("CREATE SEQUENCE s");
    connection.setReadOnly(true);
    assertThat(connection.isReadOnly()).isTrue();
    assertThat(
            failure(
                    () -> {
                      if (statement.execute(sql)) {
                        drain(statement.getResultSet());
                      }
                    })
                .getSQLState())
        .isEqualTo("25006");
  }

  @Test
  void aReadOnlyConnectionStreamsSeesOthersAndCanWriteAgain() throws SQLException {
    connection.setReadOnly(true);
    ResultSet open = row("FROM range(5000)");
    elsewhere("INSERT INTO t VALUES (1)");
    assertThat(query("FROM t")).containsExactly("1");
    assertThat(drain(open)).isEqualTo(4999);
    ResultSet endless = row(ENDLESS);
    connection.setReadOnly(false);
    endless.close();
    statement.execute("INSERT INTO t VALUES (2)");
    assertThat(committed()).containsExactly("1", "2");
  }

  @Test
  void readCommittedSeesOthersUntilItWrites() throws SQLException {
    connection.setAutoCommit(false);
    assertThat(query("FROM t")).isEmpty();
    elsewhere("INSERT INTO t VALUES (1)");
    assertThat(query("FROM t")).isEmpty();
    int level = Connection.TRANSACTION_READ_COMMITTED;
    assertThat(failure(() -> connection.setTransactionIsolation(level)).getSQLState())
        .isEqualTo("25001");
    connection.commit();
    connection.setTransactionIsolation(level);
    assertThat(connection.getTransactionIsolation()).isEqualTo(level);
    assertThat(query("FROM t")).containsExactly("1");
    elsewhere("INSERT INTO t VALUES (2)");
    assertThat(query("FROM t ORDER BY n")).containsExactly("1", "2");
    statement.execute("DELETE FROM t WHERE n = 1");
    elsewhere("INSERT INTO t VALUES (3)");
    assertThat(query("FROM t")).containsExactly("2");
    connection.rollback();
    assertThat(committed()).containsExactly("1", "2", "3");
  }

  @Test
  void readCommittedDoesNotReviveAFailedTransaction() throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    connection.setAutoCommit(false);
    assertFails("no luck", () -> query("SELECT error('no luck')"));
    elsewhere("INSERT INTO t VALUES (1)");
    assertFails("aborted", () -> query("FROM t"));
    assertFails("rolled back", connection::commit);
  }

  @Test
  void aPreparedStatementFollowsAViewInAndOutOfTransactions() throws SQLException {
    statement.execute("CREATE VIEW fx AS SELECT 1 AS id, 10 AS rate");
    try (PreparedStatement rate = connection.prepareStatement("SELECT rate FROM fx WHERE id = ?")) {
      rate.setInt(1, 1);
      assertThat(texts(rate.executeQuery())).containsExactly("10");
      elsewhere("CREATE OR REPLACE VIEW fx AS SELECT 1 AS id, 20 AS rate");
      connection.setAutoCommit(false);
      assertThat(texts(rate.executeQuery())).containsExactly("20");
      elsewhere("CREATE OR REPLACE VIEW fx AS SELECT 1 AS id, 30 AS rate");
      assertThat(texts(rate.executeQuery())).containsExactly("20");
      connection.commit();
      assertThat(texts(rate.executeQuery())).containsExactly("30");
    }
  }

  @Test
  void aTimestampKeepsItsInstantAfterAnotherConnectionSetsTheZone() throws SQLException {
    try (PreparedStatement echo = connection.prepareStatement("SELECT epoch(?::TIMESTAMPTZ)")) {
      echo.setTimestamp(1, new Timestamp(86_400_000));
      for (String zone : List.of("UTC", "Asia/Tokyo", "America/Lima")) {
        assertThat(texts(echo.executeQuery())).containsExactly("86400.0");
        elsewhere("SET GLOBAL TimeZone = '" + zone + "'");
      }
    }
  }

  @Test
  void anOpenDatabaseRefusesOtherLimits() {
    assertFails("another value of memory", () -> DriverManager.getConnection(url + "&memory=200M"));
    assertFails(
        "another value of temp_directory",
        () -> DriverManager.getConnection(url + "&temp_directory=elsewhere"));
  }

  @Test
  void clientInfoIsKept() throws SQLException {
    connection.setClientInfo("ApplicationName", "report");
    assertThat(connection.getClientInfo()).containsEntry("ApplicationName", "report");
    connection.setClientInfo("ApplicationName", null);
    assertThat(connection.getClientInfo("ApplicationName")).isNull();
  }
}
