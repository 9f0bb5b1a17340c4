package io.asterism.server;

import static io.asterism.server.TestServer.failure;
import static io.asterism.server.TestServer.rows;
import static io.asterism.server.TestServer.run;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A statement that has run often must behave as a new one would, whatever has changed since. */
class SchemaChangesTest extends SharedServer {
  /** From its fifth run on, pgjdbc keeps a statement prepared and no longer has it described. */
  private static final int WARM = 7;

  private Connection other;

  @BeforeEach
  void connectOther() throws SQLException {
    other = server.connect();
  }

  @AfterEach
  void disconnectOther() throws SQLException {
    other.close();
  }

  private void warmUp(String sql, Object... parameters) throws SQLException {
    for (int i = 0; i < WARM; i++) {
      run(connection, sql, parameters);
    }
  }

  @Test
  void aQueryFollowsAViewOverValuesAndAMacro() throws SQLException {
    String query = "SELECT rate + fee() FROM fx WHERE id = ?";
    run(other, "CREATE VIEW fx AS FROM (VALUES (1, 10)) v(id, rate); CREATE MACRO fee() AS 1");
    warmUp(query, 1);
    run(other, "CREATE OR REPLACE VIEW fx AS FROM (VALUES (1, 20)) v(id, rate)");
    assertThat(run(connection, query, 1)).containsExactly("21");
    run(other, "CREATE OR REPLACE MACRO fee() AS 2");
    assertThat(run(connection, query, 1)).containsExactly("22");
    run(other, "DROP VIEW fx");
    assertThat(failure(connection, query, 1).getSQLState()).isEqualTo("42P01");
  }

  @Test
  void aQueryFollowsAFileAndItsTypes() throws SQLException, IOException {
    Path file = Files.writeString(server.data.resolve("codes.csv"), "code,name\n7,seven\n");
    try (PreparedStatement query =
        connection.prepareStatement("SELECT name FROM read_csv('" + file + "') WHERE code = ?")) {
      for (int i = 0; i < WARM; i++) {
        query.setObject(1, "007", Types.OTHER);
        assertThat(rows(query.executeQuery())).containsExactly("seven");
      }
      Files.writeString(file, "code,name\nx,letter\n7,seven\n007,agent\n");
      query.setObject(1, "007", Types.OTHER);
      assertThat(rows(query.executeQuery())).containsExactly("agent");
    }
  }

  /** With RETURNING, the change of columns makes pgjdbc prepare and run the statement again. */
  @ParameterizedTest
  @ValueSource(strings = {"", " RETURNING *"})
  void anInsertStoresOnceWhatWasSentAfterItsColumnsHaveChanged(String ending) throws SQLException {
    run(other, "CREATE OR REPLACE TABLE visits (seen DATE, code INTEGER)");
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO visits VALUES (?, ?)" + ending)) {
      for (int i = 0; i <= WARM; i++) {
        if (i == WARM) {
          run(other, "CREATE OR REPLACE TABLE visits (seen TIMESTAMP, code VARCHAR)");
        }
        insert.setTimestamp(1, Timestamp.valueOf("2026-05-01 10:30:00"));
        insert.setObject(2, "007", Types.OTHER);
        insert.execute();
      }
    }
    assertThat(run(other, "FROM visits")).containsExactly("2026-05-01 10:30:00|007");
  }

  @Test
  void typesAreInferredAgainWithinARequestAndBinaryValuesKeepTheirs() throws IOException {
    byte[] text = "007".getBytes(UTF_8);
    try (RawClient client = new RawClient(server).logIn()) {
      client.query("CREATE TEMP TABLE t (code INTEGER)");
      client.parse("add", "INSERT INTO t VALUES ($1)").send('D', 'S', "add");
      client.parse("change", "CREATE OR REPLACE TEMP TABLE t (code VARCHAR)").sync();
      Object[] asText = {"", "add", (short) 0, (short) 1, text.length, text, (short) 0};
      client.send('B', asText).send('E', "", 0).bind("", "change").send('E', "", 0);
      client.send('B', asText).send('E', "", 0);
      client.send('B', "", "add", (short) 1, (short) 1, (short) 1, 4, 42, (short) 0);
      assertThat(client.send('E', "", 0).sync()).doesNotContain("E:");
      assertThat(client.query("FROM t")).isEqualTo("T D:007 D:42 C:SELECT 2 Z:I");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM ledger WHERE 1 = ?",
        "SELECT *, ? FROM ledger",
        "SELECT * FROM ledger JOIN range(1) ON 1 = ?"
      })
  void aSwapOfColumnsIsSeenWhateverTheirNames(String sql) throws SQLException {
    run(other, "CREATE OR REPLACE TABLE ledger AS SELECT 10 AS \"net-eur\", 12 AS \"gross-eur\"");
    warmUp(sql, 1);
    run(other, "CREATE OR REPLACE TABLE ledger AS SELECT 12 AS \"gross-eur\", 10 AS \"net-eur\"");
    try (PreparedStatement query = connection.prepareStatement(sql)) {
      query.setInt(1, 1);
      ResultSet row = query.executeQuery();
      assertThat(row.next()).isTrue();
      assertThat(row.getInt("net-eur")).isEqualTo(10);
    }
  }

  /** In a transaction, pgjdbc cannot hide an error by preparing the statement again. */
  @Test
  void aColumnNamedAfterAValueIsNoChange() throws SQLException {
    connection.setAutoCommit(false);
    String call = "SELECT n + ?, upper(?), len(?) FROM actor(ON (SELECT 1) Act('echo'))";
    for (int i = 0; i < 2 * WARM; i++) {
      assertThat(run(connection, call, i, "it's " + i, new int[i % 3]))
          .containsExactly("%d|IT'S %d|%d".formatted(i + 1, i, i % 3));
    }
  }

  @Test
  void sqlsExecutePlansAgainEachTime() throws SQLException {
    run(other, "CREATE VIEW price AS SELECT 10::BIGINT AS n");
    run(connection, "PREPARE p AS SELECT n / 4 FROM price");
    warmUp("EXECUTE p");
    run(other, "CREATE OR REPLACE VIEW price AS SELECT 22::BIGINT AS n");
    assertThat(run(connection, "EXECUTE p")).containsExactly("5.5");
    run(other, "CREATE OR REPLACE VIEW price AS FROM actor(ON (SELECT 30) Act('echo'))");
    assertThat(run(connection, "EXECUTE p")).containsExactly("7.5");
    try (Connection plain = server.connect()) {
      run(plain, "PREPARE p AS SELECT n FROM price");
      assertThat(plain.prepareStatement("EXECUTE p").getMetaData().getColumnTypeName(1))
          .isEqualTo("int8");
    }
    run(other, "CREATE OR REPLACE VIEW price AS SELECT 30::BIGINT AS n");
    run(connection, "SET integer_division = true");
    assertThat(run(connection, "EXECUTE p")).isEqualTo(List.of("7"));
    run(other, "DROP VIEW price");
    assertThat(failure(connection, "EXECUTE p").getSQLState()).isEqualTo("42P01");
    run(connection, "DEALLOCATE p");
    assertThatThrownBy(() -> run(connection, "EXECUTE p")).hasMessageContaining("\"p\" does not");
  }
}
