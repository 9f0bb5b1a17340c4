package io.asterism.server;

import static io.asterism.server.TestServer.failure;
import static io.asterism.server.TestServer.rows;
import static io.asterism.server.TestServer.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.util.PGInterval;

class ValuesTest extends SharedServer {
  private static final String BINARY = "prepareThreshold=-1";

  /** The text is what PostgreSQL 15 gives for the same value. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          true; bool; t
          (-128)::TINYINT; int2; -128
          4294967295::UINTEGER; int8; 4294967295
          (-9223372036854775808)::BIGINT; int8; -9223372036854775808
          170141183460469231731687303715884105727::HUGEINT; numeric; 170141183460469231731687303715884105727
          -0.050::DECIMAL(9,3); numeric; -0.050
          0.1::REAL; float4; 0.1
          1234567::REAL; float4; 1.234567e+06
          100::DOUBLE; float8; 100
          123456789012345::DOUBLE; float8; 123456789012345
          1e15; float8; 1e+15
          0.00001::DOUBLE; float8; 1e-05
          0.1::DOUBLE + 0.2::DOUBLE; float8; 0.30000000000000004
          '-inf'::DOUBLE; float8; -Infinity
          'ü✓'; text; ü✓
          'a\\x00'::BLOB; bytea; \\x6100
          '0044-03-15 (BC)'::DATE; date; 0044-03-15 BC
          'infinity'::DATE; date; infinity
          '24:00:00'::TIME; time; 24:00:00
          '1969-12-31 23:59:59.50'::TIMESTAMP; timestamp; 1969-12-31 23:59:59.5
          '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS; timestamp; 2024-01-01 00:00:00.000000001
          '2024-07-01 00:00:00Z'::TIMESTAMPTZ; timestamptz; 2024-06-30 21:30:00-02:30
          INTERVAL '-14 months 3 days -100 hours'; interval; -1 years -2 mons +3 days -100:00:00
          INTERVAL 0 DAY; interval; 00:00:00
          'f0000000-0000-4000-8000-00000000000a'::UUID; uuid; f0000000-0000-4000-8000-00000000000a
          '{"a": 1}'::JSON; json; {"a": 1}
          '01:02:03.5-03:30'::TIMETZ; timetz; 01:02:03.5-03:30
          -1000000000000000000000000000000000000000; numeric; -1000000000000000000000000000000000000000
          [1, NULL]; _int4; {1,NULL}
          [['a b'], [NULL]]; _text; {{"a b"},{NULL}}
          ['', 'null', 'a "b"', 'c']; _text; {"","null","a \\"b\\"",c}
          {'a': [1]}; text; {'a': [1]}
          MAP {1: 2}; text; {1=2}
          'b'::ENUM('a', 'b'); text; b
          """)
  void aValueHasPostgresTypeAndSpelling(String value, String type, String text)
      throws SQLException {
    run(connection, "SET TIME ZONE 'America/St_Johns'");
    try (Statement statement = connection.createStatement()) {
      ResultSet result = statement.executeQuery("SELECT " + value);
      assertThat(result.getMetaData().getColumnTypeName(1)).isEqualTo(type);
      assertThat(rows(result)).containsExactly(text);
    }
  }

  static Stream<Object> values() {
    return Stream.of(
        true,
        Integer.MIN_VALUE,
        Long.MAX_VALUE,
        Double.MIN_VALUE,
        Double.NaN,
        new BigDecimal("-12345678901234567890.123456789012345678"),
        new BigDecimal("0.000"),
        new BigDecimal("10000"),
        "it's \\ $1 ✓",
        new byte[] {0, -1, '\\'},
        LocalDate.of(-43, 3, 15),
        LocalTime.of(23, 59, 59, 999_999_000),
        LocalDateTime.of(1500, 2, 28, 1, 2, 3, 4000),
        OffsetDateTime.parse("2024-03-10T07:00:00.25Z"),
        OffsetTime.parse("01:02:03.000004-03:30"),
        UUID.fromString("f0000000-0000-4000-8000-00000000000a"),
        new PGInterval(1, -2, 3, 4, 5, 6.5));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aParameterComesBackAsItWent(Object value) throws SQLException {
    for (String mode : List.of("binaryTransfer=false", BINARY)) {
      try (Connection client = server.connect(mode);
          PreparedStatement echo = client.prepareStatement("SELECT ?")) {
        echo.setObject(1, value);
        ResultSet result = echo.executeQuery();
        assertThat(result.next()).isTrue();
        Object back =
            value instanceof byte[] ? result.getBytes(1) : result.getObject(1, value.getClass());
        assertThat(back)
            .as(mode)
            .isEqualTo(value instanceof PGInterval ? new PGInterval(0, 10, 3, 4, 5, 6.5) : value);
      }
    }
  }

  static Stream<Arguments> arrays() {
    return Stream.of(
        Arguments.of("int8", new Long[] {1L, null}),
        Arguments.of("int4", new Integer[] {}),
        Arguments.of("int4", new Integer[][] {{1, 2, 3}, {4, null, 6}}),
        Arguments.of("float8", new Double[] {0.5}),
        Arguments.of("numeric", new BigDecimal[] {new BigDecimal("1.25")}),
        Arguments.of("bytea", new byte[][] {{1, '"'}}),
        Arguments.of("text", new String[] {"", "NULL", null, "{a,\"b\"\\} "}));
  }

  @ParameterizedTest
  @MethodSource("arrays")
  void anArrayComesBackAsItWent(String type, Object[] elements) throws SQLException {
    for (String mode : List.of("binaryTransfer=false", BINARY)) {
      try (Connection client = server.connect(mode);
          PreparedStatement echo = client.prepareStatement("SELECT ?")) {
        echo.setArray(1, client.createArrayOf(type, elements));
        ResultSet result = echo.executeQuery();
        assertThat(result.next()).isTrue();
        assertThat(result.getArray(1).getBaseTypeName()).isEqualTo(type);
        assertThat((Object[]) result.getArray(1).getArray()).as(mode).isEqualTo(elements);
      }
    }
  }

  /** The engine's own casts to text and numbers are the independent answer. */
  @ParameterizedTest
  @ValueSource(strings = {"binaryTransfer=false", BINARY})
  void manyNumbersAndInstantsAreExact(String mode) throws SQLException {
    String sql =
        """
        SELECT d, d::VARCHAR, n, n::VARCHAR, w, w::VARCHAR, to_timestamp(0) + to_microseconds(micros), micros
        FROM (SELECT h / 10 ** (i % 24) AS d, (h // 10 ** (i % 19)::BIGINT)::DECIMAL(18,0) * 0.00001 AS n,
                (h::DECIMAL(38,0) * 0.0000000000000000001) AS w, h // (30 + i * i) AS micros
              FROM (SELECT i, ((hash(i) % 1999999999999999)::BIGINT - 999999999999999) // (10 ** (i % 13))::BIGINT * 100 AS h
                    FROM range(20000) t(i)))
        """;
    try (Connection client = server.connect(mode);
        PreparedStatement statement = client.prepareStatement(sql)) {
      run(client, "SET TIME ZONE 'Europe/Amsterdam'");
      ResultSet result = statement.executeQuery();
      int count = 0;
      for (; result.next(); count++) {
        assertThat(result.getDouble(1)).isEqualTo(Double.parseDouble(result.getString(2)));
        assertThat(result.getBigDecimal(3)).isEqualTo(new BigDecimal(result.getString(4)));
        assertThat(result.getBigDecimal(5)).isEqualTo(new BigDecimal(result.getString(6)));
        assertThat(result.getObject(7, OffsetDateTime.class).toInstant())
            .isEqualTo(Instant.EPOCH.plusNanos(1000 * result.getLong(8)));
      }
      assertThat(count).isEqualTo(20000);
    }
  }

  @Test
  void untypedParametersTakeTheTypeThatTheStatementImplies() throws SQLException {
    try (Connection client = server.connect("stringtype=unspecified")) {
      run(client, "CREATE TEMP TABLE t (n INT, b BLOB, d DATE, tags TEXT[], ok BOOL)");
      run(
          client,
          "INSERT INTO t VALUES (?, ?, ?, ?, ?)",
          "7",
          "\\x0102",
          java.sql.Date.valueOf("2024-02-29"),
          "{a,\"b c\"}",
          "t");
      assertThat(
              run(
                  client,
                  "SELECT n + ?, octet_length(b), d, tags[2], ok FROM t WHERE n = ANY(?)",
                  "1",
                  "{7,8}"))
          .containsExactly("8|2|2024-02-29|b c|t");
      assertThat(
              run(
                  client,
                  "SELECT n * ? FROM actor(ON (SELECT n FROM t WHERE d = ? AND n = ANY(?::INT[])) Act(?))",
                  "2",
                  java.sql.Date.valueOf("2024-02-29"),
                  "{7}",
                  "echo"))
          .containsExactly("14");
      assertThat(failure(client, "SELECT * FROM t WHERE n = ?", "seven").getSQLState())
          .isEqualTo("22P02");
    }
  }

  @Test
  void integersOfAnySizeAreNumericInBinary() throws SQLException {
    try (Connection client = server.connect(BINARY)) {
      String digits = "-1234567890".concat("1234567890".repeat(4));
      assertThat(run(client, "SELECT " + digits + ", 7::UHUGEINT")).containsExactly(digits + "|7");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {"[[1], [2, 3]]; {{1},{2,3}}", "[[1], NULL]; {{1},NULL}", "[[]]; {{}}"})
  void listsThatAreNotRectangularGoOnlyAsText(String list, String text) throws SQLException {
    String sql = "SELECT " + list + "::INT[][]";
    assertThat(run(connection, sql)).containsExactly(text);
    try (Connection client = server.connect(BINARY)) {
      assertThat(failure(client, sql).getSQLState()).isEqualTo("2202E");
    }
  }

  @Test
  void nanosecondsAreNotDroppedInBinary() throws SQLException {
    try (Connection client = server.connect(BINARY)) {
      assertThat(
              failure(client, "SELECT '2024-01-01 00:00:00.000000001'::TIMESTAMP_NS").getSQLState())
          .isEqualTo("22008");
      assertThat(run(client, "SELECT '2024-01-01 00:00:00.5'::TIMESTAMP_NS"))
          .containsExactly("2024-01-01 00:00:00.5");
    }
  }
}
