package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.core.QueryException;
import io.asterism.core.SqlState;
import io.asterism.core.data.Batch;
import io.asterism.core.data.BatchLimits;
import io.asterism.core.data.BatchSource;
import io.asterism.core.data.Spool;
import io.asterism.core.engine.Result;
import io.asterism.core.engine.Signature;
import io.asterism.core.plan.Query;
import io.asterism.core.run.Execution;
import io.asterism.duckdb.transfer.ChunkReader;
import io.asterism.duckdb.transfer.Conversions;
import io.asterism.duckdb.transfer.DuckTypes;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBResultSetMetaData;
import org.duckdb.StatementReturnType;
import org.jspecify.annotations.Nullable;

/** Runs statements without holes on one connection, one at a time. */
final class StatementRunner {
  /** This near to 1970, no unit of time overflows and no calendar is in doubt. */
  private static final long ORDINARY_SECONDS = TimeUnit.DAYS.toSeconds(290 * 365);

  private final Link link;
  private final BatchLimits limits;

  /**
   * The last statement with parameters, which a batch or a loop is about to run again. Keeping it
   * halves the cost of a small statement.
   */
  private @Nullable DuckDBPreparedStatement kept;

  private String keptSql = "";
  private long keptGeneration;

  StatementRunner(Link link, BatchLimits limits) {
    this.link = link;
    this.limits = limits;
  }

  /**
   * Stops reusing a statement that was prepared before {@link SessionState#generation} changed. The
   * engine itself would keep its plan over a view or a macro that has since been replaced.
   */
  void useGeneration(long generation) {
    if (generation != keptGeneration) {
      keptGeneration = generation;
      keptSql = "";
    }
  }

  /** Says whether the driver binds a value exactly; the others must be written as literals. */
  static boolean canBind(@Nullable Object value) {
    return value == null
        || value instanceof String
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof byte[]
        || value instanceof UUID
        || (value instanceof LocalDate date && isOrdinary(date))
        || (value instanceof LocalDateTime timestamp
            && isOrdinary(timestamp.toLocalDate())
            && timestamp.get(ChronoField.NANO_OF_SECOND) % 1000 == 0)
        || (value instanceof Instant instant
            && Math.abs(instant.getEpochSecond()) < ORDINARY_SECONDS
            && instant.getNano() % 1000 == 0);
  }

  private static boolean isOrdinary(LocalDate date) {
    return Math.abs(date.toEpochDay()) < TimeUnit.SECONDS.toDays(ORDINARY_SECONDS);
  }

  /** Starts the query of an input, whose columns must have the planned types. */
  BatchSource runInput(Query query, List<SqlType> types, Execution execution) {
    Rows rows =
        link.work(
            query,
            execution,
            connection -> new Rows(prepare(connection, query, List.of()), query, types, execution));
    if (!rows.chunks.types().equals(types)) {
      rows.close();
      throw new QueryException(
          SqlState.BAD_QUERY,
          "an input's types changed from %s to %s while the statement was being planned"
              .formatted(types, rows.chunks.types()));
    }
    return rows;
  }

  /**
   * Runs a user's statement, with its instants in UTC. The rows of a query stream; any other
   * statement has finished when this returns.
   */
  Result run(Query query, boolean isQuery, List<@Nullable Object> parameters, Execution execution) {
    return CopyToFile.run(
        query, parameters, link, (sql, values) -> runAsWritten(sql, isQuery, values, execution));
  }

  private Result runAsWritten(
      Query query, boolean isQuery, List<@Nullable Object> parameters, Execution execution) {
    DuckDBPreparedStatement statement =
        link.work(query, execution, connection -> prepare(connection, query, parameters));
    DuckDBResultSetMetaData shape =
        link.use(unused -> (DuckDBResultSetMetaData) statement.getMetaData());
    List<ColumnDefinition> columns =
        link.work(
            query,
            execution,
            connection ->
                isQuery && isDeferred(shape)
                    ? describe(connection, query, parameters)
                    : columnsOf(shape));
    List<SqlType> types = columns.stream().map(ColumnDefinition::type).toList();
    boolean needsCasts = types.stream().anyMatch(Conversions::needsCast);
    if (shape.getReturnType() != StatementReturnType.QUERY_RESULT || (needsCasts && !isQuery)) {
      return link.work(query, execution, unused -> runWhole(statement));
    }
    Query readable = needsCasts ? withCasts(query, columns) : query;
    Rows rows =
        link.work(
            readable,
            execution,
            connection -> {
              if (needsCasts) {
                release(statement);
              }
              return new Rows(
                  needsCasts ? prepare(connection, readable, parameters) : statement,
                  readable,
                  types,
                  execution);
            });
    List<ColumnDefinition> actual = new ArrayList<>();
    rows.chunks
        .types()
        .forEach(type -> actual.add(new ColumnDefinition(columns.get(actual.size()).name(), type)));
    if (isQuery) {
      return new Result(actual, rows, -1, ZoneOffset.UTC);
    }
    try (rows) {
      return new Result(actual, Spool.of(rows, limits).readOnce(), -1, ZoneOffset.UTC);
    }
  }

  /** Prepares a statement to learn what it takes and gives. */
  Signature signature(Query query, Execution execution) {
    link.checkAllowed(query, List.of());
    return link.work(
        query,
        execution,
        connection -> {
          try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
            Map<Integer, SqlType> types = new HashMap<>();
            ParameterMetaData parameters = statement.getParameterMetaData();
            for (int i = 1; i <= parameters.getParameterCount(); i++) {
              types.put(i, DuckTypes.parse(parameters.getParameterTypeName(i)));
            }
            types.values().removeIf(type -> type.getKind() == SqlType.Kind.OTHER);
            DuckDBResultSetMetaData shape = (DuckDBResultSetMetaData) statement.getMetaData();
            boolean known =
                shape.getReturnType() == StatementReturnType.QUERY_RESULT && !isDeferred(shape);
            return new Signature(types, known ? columnsOf(shape) : List.of());
          }
        });
  }

  /** The engine binds a PIVOT, or a statement whose types depend on parameters, only as it runs. */
  private static boolean isDeferred(ResultSetMetaData shape) throws SQLException {
    return shape.getColumnTypeName(1).equals("UNKNOWN");
  }

  private static List<ColumnDefinition> describe(
      DuckDBConnection connection, Query query, List<@Nullable Object> parameters)
      throws SQLException {
    try (PreparedStatement describe = connection.prepareStatement("DESCRIBE " + query.sql())) {
      bind(describe, parameters);
      return Describer.columnsOf(Link.textOf(describe.executeQuery(), String::valueOf));
    }
  }

  private static void bind(PreparedStatement statement, List<@Nullable Object> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      Object value = parameters.get(i);
      statement.setObject(
          i + 1, value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value);
    }
  }

  private static List<ColumnDefinition> columnsOf(ResultSetMetaData shape) throws SQLException {
    List<ColumnDefinition> columns = new ArrayList<>();
    for (int i = 1; i <= shape.getColumnCount(); i++) {
      columns.add(
          new ColumnDefinition(
              shape.getColumnName(i), DuckTypes.parse(shape.getColumnTypeName(i))));
    }
    return columns;
  }

  private static Query withCasts(Query query, List<ColumnDefinition> columns) {
    String select =
        IntStream.range(0, columns.size())
            .mapToObj(i -> Conversions.readable("#" + (i + 1), columns.get(i).type()))
            .collect(joining(", "));
    return Query.of("SELECT " + select + " FROM (", query, ")");
  }

  /** Runs a statement that gives a count, or rows that cannot be cast and so come as text. */
  private Result runWhole(DuckDBPreparedStatement statement) throws SQLException {
    try {
      if (!statement.execute()) {
        return Result.ofCount(statement.getLargeUpdateCount());
      }
      ResultSet rows = statement.getResultSet();
      List<ColumnDefinition> asText =
          columnsOf(rows.getMetaData()).stream()
              .map(
                  column ->
                      new ColumnDefinition(
                          column.name(),
                          SqlType.varchar().asEngineType(column.type().getName(), 0)))
              .toList();
      Batch batch = Batch.of(asText, Link.textOf(rows, text -> text));
      return new Result(asText, BatchSource.of(List.of(batch)), -1, ZoneOffset.UTC);
    } finally {
      release(statement);
    }
  }

  private DuckDBPreparedStatement prepare(
      DuckDBConnection connection, Query query, List<@Nullable Object> parameters)
      throws SQLException {
    link.checkAllowed(query, parameters);
    String sql = query.sql();
    DuckDBPreparedStatement statement = kept;
    if (statement == null || statement.isClosed() || !sql.equals(keptSql)) {
      kept = null;
      if (statement != null) {
        statement.close();
      }
      statement = (DuckDBPreparedStatement) connection.prepareStatement(sql);
    }
    kept = parameters.isEmpty() ? null : statement;
    keptSql = sql;
    bind(statement, parameters);
    return statement;
  }

  private void release(DuckDBPreparedStatement statement) throws SQLException {
    if (!statement.equals(kept)) {
      statement.close();
    }
  }

  /** The rows of a running query. */
  private final class Rows implements BatchSource {
    private final DuckDBPreparedStatement statement;
    private final Query query;
    private final Execution execution;
    private final ChunkReader chunks;

    Rows(DuckDBPreparedStatement statement, Query query, List<SqlType> types, Execution execution)
        throws SQLException {
      this.statement = statement;
      this.query = query;
      this.execution = execution;
      try {
        chunks = new ChunkReader(statement.query(), types, limits);
      } catch (SQLException | RuntimeException e) {
        statement.close();
        throw e;
      }
    }

    @Override
    public @Nullable Batch next() {
      return link.<@Nullable Batch>work(query, execution, unused -> chunks.next());
    }

    @Override
    public void close() {
      var unused =
          link.use(
              connection -> {
                chunks.close();
                release(statement);
                return true;
              });
    }
  }
}
