package io.asterism.jdbc;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.error.SqlState;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column of another database's result, with the type of ours that holds its values. */
record ForeignColumn(ColumnDefinition definition, Reader reader) {
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;
  private static final int UNSIGNED_BIGINT_DIGITS = 20;

  /** Gets the column's value in the current row. */
  interface Reader {
    @Nullable Object read(ResultSet rows) throws SQLException;
  }

  /** Describes a column, counted from 1, or refuses it by name. */
  static ForeignColumn of(ResultSetMetaData shape, int column) throws SQLException {
    SqlType type = typeOf(shape, column);
    if (type == null) {
      throw Errors.of(
          SqlState.NOT_SUPPORTED,
          "the column %s has the type %s, which cannot be read without loss; cast it in the query, such as to text or to a DECIMAL of at most 38 digits"
              .formatted(shape.getColumnLabel(column), shape.getColumnTypeName(column)));
    }
    return new ForeignColumn(
        new ColumnDefinition(shape.getColumnLabel(column), type), readerOf(type, column));
  }

  private static @Nullable SqlType typeOf(ResultSetMetaData shape, int column) throws SQLException {
    String name = shape.getColumnTypeName(column).toUpperCase(Locale.ROOT);
    // JDBC has no code for these, or drivers give them a misleading one.
    return switch (name.replaceAll("(?s)\\(.*\\)$", "")) {
      case "UUID" -> SqlType.uuid();
      case "ENUM", "JSON", "JSONB" -> SqlType.varchar();
      case "HUGEINT", "UHUGEINT", "UBIGINT" -> SqlType.decimal(SqlType.MAX_PRECISION, 0);
      case "TIMESTAMPTZ" -> SqlType.timestamptz();
      case "TIMESTAMP_NS" -> timestamp(NANOSECOND_DIGITS);
      case "TIMETZ", "DECFLOAT" -> null;
      default -> typeOfCode(shape, column);
    };
  }

  private static @Nullable SqlType typeOfCode(ResultSetMetaData shape, int column)
      throws SQLException {
    int precision = shape.getPrecision(column);
    int scale = shape.getScale(column);
    boolean signed = shape.isSigned(column);
    String javaClass = shape.getColumnClassName(column);
    return switch (shape.getColumnType(column)) {
      case Types.BOOLEAN -> SqlType.bool();
      case Types.BIT -> precision == 1 ? SqlType.bool() : null;
      case Types.TINYINT -> signed ? SqlType.tinyint() : SqlType.smallint();
      case Types.SMALLINT -> signed ? SqlType.smallint() : SqlType.integer();
      case Types.INTEGER -> signed ? SqlType.integer() : SqlType.bigint();
      case Types.BIGINT ->
          signed || Long.class.getName().equals(javaClass)
              ? SqlType.bigint()
              : SqlType.decimal(UNSIGNED_BIGINT_DIGITS, 0);
      case Types.REAL, Types.FLOAT, Types.DOUBLE ->
          Float.class.getName().equals(javaClass) ? SqlType.real() : SqlType.doublePrecision();
      case Types.DECIMAL, Types.NUMERIC ->
          precision < 1 || scale < 0 || Math.max(precision, scale) > SqlType.MAX_PRECISION
              ? null
              : SqlType.decimal(Math.max(precision, scale), scale);
      case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB -> SqlType.varchar();
      case Types.NCHAR, Types.NVARCHAR, Types.LONGNVARCHAR, Types.NCLOB -> SqlType.varchar();
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> SqlType.bytea();
      case Types.DATE -> SqlType.date();
      case Types.TIME -> SqlType.time();
      case Types.TIMESTAMP -> timestamp(scale);
      case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.timestamptz();
      default -> null;
    };
  }

  private static SqlType timestamp(int digits) {
    return digits > MICROSECOND_DIGITS
        ? SqlType.timestamp().asEngineType("TIMESTAMP_NS", NANOSECOND_DIGITS)
        : SqlType.timestamp();
  }

  /** Numbers come as they are: a driver's getter would round one that its column cannot hold. */
  private static Reader readerOf(SqlType type, int column) {
    return switch (type.getKind()) {
      case VARCHAR -> rows -> rows.getString(column);
      case BYTEA -> rows -> rows.getBytes(column);
      case DATE, TIME, TIMESTAMP ->
          rows -> {
            // A driver that is asked for a class may convert through java.sql's Julian calendar.
            Object own = rows.getObject(column);
            Class<?> wanted = type.getKind().getJavaClass();
            return own == null || wanted.isInstance(own) ? own : rows.getObject(column, wanted);
          };
      case TIMESTAMPTZ ->
          rows -> {
            OffsetDateTime time = rows.getObject(column, OffsetDateTime.class);
            return time == null ? null : time.toInstant();
          };
      default -> rows -> rows.getObject(column);
    };
  }
}
