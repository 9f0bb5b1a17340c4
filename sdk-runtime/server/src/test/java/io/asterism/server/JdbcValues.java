package io.asterism.server;

import static io.asterism.server.TestServer.run;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.postgresql.util.PGInterval;

/** A value of each class for which pgjdbc writes a literal, with a column type that holds it. */
final class JdbcValues {
  static final String SIMPLE = "preferQueryMode=simple";

  record Sample(String type, Object value) {}

  private JdbcValues() {}

  static List<Sample> all() {
    return Stream.of(
            of("BOOLEAN", true),
            of("INT2", Short.MIN_VALUE),
            of("INTEGER", Integer.MIN_VALUE),
            of("INT8", Long.MIN_VALUE),
            of("REAL", 1.1f, Float.NaN),
            of("FLOAT", 123456789.12, 1e-300, Double.NEGATIVE_INFINITY),
            of("FLOAT(53)", 0.1 + 0.2),
            of(
                "NUMERIC(38, 10)",
                new BigDecimal("1E-10"),
                new BigDecimal("-1234567890123456789012345678.0123456789")),
            of("NUMERIC(10, 5)", new BigDecimal("0.00049")),
            of(
                "VARCHAR(255)",
                "it's \\ ✓",
                "\\x00ff",
                "\\u00e9",
                "{1}",
                "0044-03-15 BC",
                "01-02-03"),
            of("BYTEA", new byte[0], new byte[] {0, -1, 'a', 'b', '\\'}),
            of(
                "DATE",
                LocalDate.of(-43, 3, 15),
                LocalDate.MAX,
                java.sql.Date.valueOf("2024-02-29")),
            of("TIME(6)", LocalTime.of(1, 2, 3, 4000), LocalTime.MAX, Time.valueOf("01:02:03")),
            of(
                "TIME(6) WITH TIME ZONE",
                OffsetTime.parse("01:02:03.5+05:30"),
                OffsetTime.parse("23:00-03:30:52")),
            of(
                "TIMESTAMP(6)",
                LocalDateTime.of(-43, 3, 15, 1, 2),
                LocalDateTime.MIN,
                Timestamp.valueOf("2024-02-29 01:02:03.000004"),
                new Timestamp(-63549316800000L)),
            of(
                "TIMESTAMP(6) WITH TIME ZONE",
                OffsetDateTime.parse("-0043-03-15T01:02:03Z"),
                OffsetDateTime.MAX,
                Timestamp.valueOf("2024-02-29 01:02:03")),
            of("INTERVAL SECOND(6)", new PGInterval(1, 2, -3, 4, 5, 6.5)),
            of("UUID", UUID.fromString("f0000000-0000-4000-8000-00000000000a")),
            of("INTEGER[]", new Integer[] {1, null}, new Integer[0]),
            of("INTEGER[][]", (Object) new Integer[][] {{1, 2}, {3, 4}}),
            of("FLOAT ARRAY", (Object) new Double[] {1e-5, 123456789.12}),
            of("BOOLEAN[]", (Object) new Boolean[] {true, false}),
            of("TEXT[]", (Object) new String[] {"", "NULL", null, "{a,\"b\"\\} "}),
            of("BYTEA[]", (Object) new byte[][] {{0, -1, 'a', 'b'}, {}}))
        .flatMap(each -> each)
        .toList();
  }

  private static Stream<Sample> of(String type, Object... values) {
    return Stream.of(values).map(value -> new Sample(type, value));
  }

  /** Stores a value in a new column, finds its row by that value, and reads it back. */
  static Stored store(Connection connection, Sample sample) throws SQLException {
    Object value = sample.value();
    run(connection, "DROP TABLE IF EXISTS stored");
    run(connection, "CREATE TEMP TABLE stored (v " + sample.type() + ")");
    run(connection, "INSERT INTO stored VALUES (?)", value);
    try (PreparedStatement find = connection.prepareStatement("SELECT v FROM stored WHERE v = ?")) {
      find.setObject(1, value);
      ResultSet rows = find.executeQuery();
      return rows.next()
          ? new Stored(rows.getString(1), read(rows, value))
          : new Stored("no row", List.of());
    }
  }

  /** A value as the server spells it, and as an object of the class that was sent. */
  record Stored(String text, Object value) {}

  private static Object read(ResultSet rows, Object sent) throws SQLException {
    if (sent instanceof byte[]) {
      return rows.getBytes(1);
    }
    return sent instanceof Object[]
        ? rows.getArray(1).getArray()
        : rows.getObject(1, sent.getClass());
  }
}
