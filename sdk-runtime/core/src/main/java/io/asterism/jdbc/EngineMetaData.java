package io.asterism.jdbc;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.api.SqlType.Kind;
import io.asterism.core.SqlState;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@link DatabaseMetaData}: questions about the driver by itself, and the rest from the
 * engine. The engine's result sets are copied, since they would lead to its connection.
 */
final class EngineMetaData implements InvocationHandler {
  private static final String PRODUCT = "Asterism";

  private final EmbeddedConnection connection;
  private final String url;

  private EngineMetaData(EmbeddedConnection connection, String url) {
    this.connection = connection;
    this.url = url;
  }

  static DatabaseMetaData of(EmbeddedConnection connection, String url) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            EngineMetaData.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new EngineMetaData(connection, url));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Object invoke(Object self, Method method, Object[] arguments)
      throws SQLException {
    return switch (method.getName()) {
      case "equals" -> self == arguments[0];
      case "hashCode" -> System.identityHashCode(self);
      case "toString", "getURL" -> url;
      case "unwrap" -> SelfWrapper.unwrap(self, (Class<?>) arguments[0]);
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(self);
      case "getConnection" -> connection;
      case "getDatabaseProductName" -> PRODUCT;
      case "getDriverName" -> PRODUCT + " JDBC driver";
      case "getDatabaseProductVersion", "getDriverVersion" -> AsterismDriver.VERSION;
      case "getDatabaseMajorVersion", "getDriverMajorVersion" -> AsterismDriver.versionPart(0);
      case "getDatabaseMinorVersion", "getDriverMinorVersion" -> AsterismDriver.versionPart(1);
      case "getJDBCMajorVersion" -> 4;
      case "getJDBCMinorVersion" -> 2;
      case "getSQLStateType" -> DatabaseMetaData.sqlStateSQL;
      case "getDefaultTransactionIsolation" -> EmbeddedConnection.DEFAULT_ISOLATION;
      case "getResultSetHoldability" -> connection.getHoldability();
      case "supportsTransactionIsolationLevel" ->
          EmbeddedConnection.providesIsolation((int) arguments[0]);
      case "supportsResultSetType" -> (int) arguments[0] == ResultSet.TYPE_FORWARD_ONLY;
      case "supportsResultSetHoldability" -> (int) arguments[0] == connection.getHoldability();
      case "supportsResultSetConcurrency" ->
          (int) arguments[0] == ResultSet.TYPE_FORWARD_ONLY
              && (int) arguments[1] == ResultSet.CONCUR_READ_ONLY;
      case "supportsBatchUpdates",
          "supportsMultipleResultSets",
          "supportsMultipleOpenResults",
          "supportsOpenCursorsAcrossCommit",
          "supportsOpenStatementsAcrossCommit",
          "supportsOpenStatementsAcrossRollback",
          "locatorsUpdateCopy" ->
          true;
      case "supportsGetGeneratedKeys",
          "generatedKeyAlwaysReturned",
          "supportsSavepoints",
          "supportsNamedParameters",
          "supportsOpenCursorsAcrossRollback",
          "supportsStatementPooling",
          "supportsStoredProcedures",
          "supportsStoredFunctionsUsingCallSyntax",
          "autoCommitFailureClosesAllResultSets" ->
          false;
      default -> askEngine(method, arguments);
    };
  }

  /** The engine's answer, or its reason for having none. */
  private record Answer(@Nullable Object value, @Nullable Throwable failure) {}

  private @Nullable Object askEngine(Method method, Object[] arguments) throws SQLException {
    Answer answer =
        connection.inTurn(
            new Run(0),
            () -> "",
            () -> connection.session().withMetaData(engine -> ask(engine, method, arguments)));
    Throwable failure = answer.failure();
    if (failure instanceof SQLFeatureNotSupportedException) {
      throw Errors.unsupported(method.getName());
    } else if (failure != null) {
      throw Errors.of(
          SqlState.INTERNAL.code(), method.getName() + " failed: " + failure.getMessage(), failure);
    }
    return answer.value();
  }

  private static Answer ask(DatabaseMetaData engine, Method method, Object[] arguments) {
    try {
      Object value = method.invoke(engine, arguments);
      return new Answer(value instanceof ResultSet rows ? copy(rows) : value, null);
    } catch (InvocationTargetException e) {
      return new Answer(null, e.getCause());
    } catch (IllegalAccessException | SQLException e) {
      return new Answer(null, e);
    }
  }

  private static ResultSet copy(ResultSet original) throws SQLException {
    try (original) {
      ResultSetMetaData shape = original.getMetaData();
      List<ColumnDefinition> columns = new ArrayList<>();
      for (int i = 1; i <= shape.getColumnCount(); i++) {
        columns.add(new ColumnDefinition(shape.getColumnLabel(i), typeOf(shape.getColumnType(i))));
      }
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (original.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (ColumnDefinition column : columns) {
          int number = row.size() + 1;
          row.add(
              column.type().getKind() == Kind.VARCHAR
                  ? original.getString(number)
                  : original.getObject(number));
        }
        rows.add(row);
      }
      return AsterismResultSet.of(columns, rows, ZoneOffset.UTC);
    }
  }

  private static SqlType typeOf(int code) {
    return switch (code) {
      case Types.BOOLEAN -> SqlType.bool();
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> SqlType.integer();
      case Types.BIGINT -> SqlType.bigint();
      default -> SqlType.varchar();
    };
  }
}
