package io.asterism.api;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of another database's result, with the type of ours that holds its values exactly.
 *
 * <pre>{@code
 * List<JdbcColumn> columns = JdbcColumn.allOf(rows);
 * while (rows.next()) {
 *   for (JdbcColumn column : columns) {
 *     column.copy(rows, out);
 *   }
 *   out.emitRow();
 * }
 * }</pre>
 */
public final class JdbcColumn {
  private static final int MICROSECOND_DIGITS = 6;
  private static final int NANOSECOND_DIGITS = 9;
  private static final int UNSIGNED_BIGINT_DIGITS = 20;
  private static final int UNSTATED_SCALE = 10;

  private final ColumnDefinition definition;
  private final int column;

  /** Set once the driver has given a time as one of {@code java.sql}'s classes. */
  private boolean givesLegacyTimes;

  private JdbcColumn(ColumnDefinition definition, int column) {
    this.definition = definition;
    this.column = column;
  }

  /**
   * Describes the columns of a result.
   *
   * @throws SQLFeatureNotSupportedException naming a column that no type of ours holds exactly
   */
  public static List<JdbcColumn> allOf(ResultSet rows) throws SQLException {
    ResultSetMetaData shape = rows.getMetaData();
    List<JdbcColumn> columns = new ArrayList<>();
    for (int column = 1; column <= shape.getColumnCount(); column++) {
      SqlType type = typeOf(shape, column);
      if (type == null && isPostgres(rows)) {
        type = SqlType.varchar();
      } else if (type == null) {
        throw new SQLFeatureNotSupportedException(
            "the column %s has the type %s, which cannot be read without loss; cast it in a query, such as to text or to a DECIMAL of at most 38 digits"
                .formatted(shape.getColumnLabel(column), shape.getColumnTypeName(column)),
            "0A000");
      }
      columns.add(as(new ColumnDefinition(shape.getColumnLabel(column), type), column));
    }
    return columns;
  }

  /** Each of PostgreSQL's types has a text form that keeps the whole value. */
  private static boolean isPostgres(ResultSet rows) throws SQLException {
    Statement statement = rows.getStatement();
    return statement != null
        && "PostgreSQL".equals(statement.getConnection().getMetaData().getDatabaseProductName());
  }

  /** Takes a column, counted from 1, for one of a type that {@link #allOf} has given. */
  public static JdbcColumn as(ColumnDefinition definition, int column) {
    return new JdbcColumn(definition, column);
  }

  public ColumnDefinition definition() {
    return definition;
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
      case "TIMETZ", "DECFLOAT", "MONEY" -> null;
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
      case Types.DECIMAL, Types.NUMERIC -> decimal(precision, scale);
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

  /** A column with no stated precision is given one, and {@link #read} checks each value. */
  private static @Nullable SqlType decimal(int precision, int scale) {
    if (precision < 1) {
      return SqlType.decimal(SqlType.MAX_PRECISION, UNSTATED_SCALE);
    }
    return scale < 0 || Math.max(precision, scale) > SqlType.MAX_PRECISION
        ? null
        : SqlType.decimal(Math.max(precision, scale), scale);
  }

  private static SqlType timestamp(int digits) {
    return digits > MICROSECOND_DIGITS
        ? SqlType.timestamp().asEngineType("TIMESTAMP_NS", NANOSECOND_DIGITS)
        : SqlType.timestamp();
  }

  /** Adds the value in the current row to an output row. */
  public void copy(ResultSet rows, RowEmitter out) throws SQLException {
    Object value = read(rows);
    // The commonest classes have methods that are faster than addObject.
    if (value instanceof String text) {
      out.addString(text);
    } else if (value instanceof Long || value instanceof Integer) {
      out.addLong(((Number) value).longValue());
    } else {
      out.addObject(value);
    }
  }

  /** Returns the value in the current row, of a class that {@link RowEmitter#addObject} takes. */
  public @Nullable Object read(ResultSet rows) throws SQLException {
    try {
      return switch (definition.type().getKind()) {
        case VARCHAR -> rows.getString(column);
        case DECIMAL -> checkScale(rows.getObject(column));
        case BYTEA -> rows.getBytes(column);
        case DATE, TIME, TIMESTAMP -> readLocalTime(rows);
        case TIMESTAMPTZ -> instantOf(rows.getObject(column, OffsetDateTime.class));
        // Numbers come as they are: a driver's getter would round one that the type cannot hold.
        default -> rows.getObject(column);
      };
    } catch (SQLException | DateTimeException e) {
      throw new SQLException(
          "cannot read a value of " + definition.name() + ": " + e.getMessage(), e);
    }
  }

  private @Nullable Object checkScale(@Nullable Object value) throws SQLException {
    int scale = definition.type().getScale();
    if (value instanceof BigDecimal number
        && number.scale() > scale
        && number.stripTrailingZeros().scale() > scale) {
      throw new SQLException(
          "%s has more than %d decimal places; round it or cast it in the query"
              .formatted(number, scale));
    }
    return value;
  }

  /** Drivers give infinity as the class's extreme value, and so do we. */
  private static @Nullable Instant instantOf(@Nullable OffsetDateTime time) {
    if (OffsetDateTime.MAX.equals(time)) {
      return Instant.MAX;
    } else if (OffsetDateTime.MIN.equals(time)) {
      return Instant.MIN;
    }
    return time == null ? null : time.toInstant();
  }

  /** A driver that is asked for a class may convert through java.sql's Julian calendar. */
  private @Nullable Object readLocalTime(ResultSet rows) throws SQLException {
    Class<?> wanted = definition.type().getKind().getJavaClass();
    if (!givesLegacyTimes) {
      Object own = rows.getObject(column);
      if (own == null || wanted.isInstance(own)) {
        return own;
      }
      givesLegacyTimes = true;
    }
    return rows.getObject(column, wanted);
  }
}
