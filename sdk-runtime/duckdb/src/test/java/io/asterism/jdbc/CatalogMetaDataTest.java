package io.asterism.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares what the driver says of a database with what DuckDB's own driver says of the same. */
class CatalogMetaDataTest {
  private static final String OURS = "jdbc:asterism::memory:";
  private static final String SCHEMA =
      """
      CREATE SCHEMA shop;
      CREATE TABLE shop.item_s (b INTEGER, a VARCHAR, price DECIMAL(9, 2) NOT NULL DEFAULT 1,
        added TIMESTAMPTZ, PRIMARY KEY (b, a));
      CREATE TABLE shop."itemXs" (day DATE, weight FLOAT, raw BLOB, place STRUCT(x INT), n UINTEGER);
      CREATE TABLE shop.sales (x INTEGER, y VARCHAR, FOREIGN KEY (x, y) REFERENCES shop.item_s (b, a));
      CREATE UNIQUE INDEX by_day ON shop."itemXs" (day);
      CREATE VIEW shop."it's" AS SELECT 1 AS one;
      CREATE TEMP TABLE scratch (n BIGINT);
      COMMENT ON TABLE shop.sales IS 'sold'""";

  private interface Question {
    ResultSet ask(DatabaseMetaData metaData) throws SQLException;
  }

  static Stream<Named<Question>> questions() {
    return Stream.of(
        Named.of("catalogs", DatabaseMetaData::getCatalogs),
        Named.of("schemas", DatabaseMetaData::getSchemas),
        Named.of("some schemas", it -> it.getSchemas("memory", "sh%")),
        Named.of("table types", DatabaseMetaData::getTableTypes),
        Named.of("tables", it -> it.getTables(null, null, null, null)),
        Named.of("views", it -> it.getTables(null, "shop", "it's", new String[] {"VIEW"})),
        Named.of("an escaped name", it -> it.getTables(null, "%", "item\\_s", null)),
        Named.of("columns", it -> it.getColumns("memory", "shop", "item_s", "%")),
        Named.of("imported keys", it -> it.getImportedKeys(null, "shop", "sales")),
        Named.of("exported keys", it -> it.getExportedKeys(null, "shop", "item_s")));
  }

  @ParameterizedTest
  @MethodSource("questions")
  void bothDriversGiveTheSameRows(Question question) throws SQLException {
    assertThat(answer(OURS, question))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(answer("jdbc:duckdb:", question));
  }

  /** Here DuckDB's driver leaves out names, or departs from JDBC's order of columns. */
  @Test
  void keysAndIndexesAreNamed() throws SQLException {
    assertThat(answer(OURS, it -> it.getPrimaryKeys(null, "shop", "item_s")))
        .map(row -> row.substring(row.indexOf("COLUMN_NAME")).strip())
        .containsExactly(
            "COLUMN_NAME=a KEY_SEQ=2 PK_NAME=item_s_b_a_pkey",
            "COLUMN_NAME=b KEY_SEQ=1 PK_NAME=item_s_b_a_pkey");
    assertThat(answer(OURS, it -> it.getIndexInfo(null, "shop", "itemXs", true, false)))
        .singleElement()
        .asString()
        .contains("NON_UNIQUE=false INDEX_QUALIFIER=null INDEX_NAME=by_day");
  }

  private static List<String> answer(String url, Question question) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(SCHEMA);
      ResultSet rows = question.ask(connection.getMetaData());
      List<String> cells = new ArrayList<>();
      while (rows.next()) {
        StringBuilder row = new StringBuilder();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          row.append(rows.getMetaData().getColumnLabel(i) + "=" + rows.getString(i) + " ");
        }
        cells.add(row.toString());
      }
      return cells;
    }
  }
}
