package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Spark has no transactions, so their modes are kept without its help or refused. */
class SparkModesTest {
  @Test
  void aConnectionCanBeReadOnlyButHasNoIsolationLevels() throws SQLException {
    try (Client client = LocalSpark.client();
        Connection connection = DriverManager.getConnection("jdbc:asterism::memory:?engine=spark");
        Statement statement = connection.createStatement()) {
      client.run("CREATE TABLE t (n BIGINT) USING csv");
      connection.setReadOnly(true);
      for (String change :
          List.of("INSERT INTO main.t VALUES (1)", "FROM range(1) INSERT INTO main.t SELECT id")) {
        assertThatThrownBy(() -> statement.execute(change))
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("25006"));
      }
      assertThat(statement.executeQuery("SELECT * FROM main.t").next()).isFalse();
      connection.setReadOnly(false);
      statement.execute("INSERT INTO main.t VALUES (1)");
      assertThat(statement.executeQuery("SELECT * FROM main.t").next()).isTrue();
      assertThatThrownBy(
              () -> connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED))
          .isInstanceOf(SQLFeatureNotSupportedException.class);
    }
  }
}
