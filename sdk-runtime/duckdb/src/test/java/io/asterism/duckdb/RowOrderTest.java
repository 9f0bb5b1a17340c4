package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowOrderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET preserve_insertion_order = false",
        "SET GLOBAL \"Preserve_Insertion_Order\" TO 0",
        "EXPLAIN ANALYZE SET preserve_insertion_order = false",
        "PRAGMA preserve_insertion_order = false"
      })
  void noSettingUndoesAnOrderBy(String setting) {
    try (Client client = new Client()) {
      assertThatThrownBy(() -> client.run("SET threads = 8; " + setting))
          .hasMessageContaining("can only be true");
      client.run("CREATE TABLE t AS SELECT range % 10 AS k FROM range(600000)");
      assertThat(client.run("FROM t ORDER BY k")).hasSize(600000).isSorted();
    }
  }
}
