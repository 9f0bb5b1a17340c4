package io.asterism.duckdb;

import io.asterism.api.ColumnDefinition;
import io.asterism.core.data.Batch;
import io.asterism.core.data.BatchSource;
import io.asterism.core.engine.EngineSession;
import io.asterism.core.engine.Result;
import io.asterism.core.engine.Settings;
import io.asterism.core.engine.Signature;
import io.asterism.core.plan.Query;
import io.asterism.core.plan.Schemas;
import io.asterism.core.run.Execution;
import io.asterism.core.sql.Dialect;
import io.asterism.core.sql.Explain;
import io.asterism.core.sql.Parameters;
import io.asterism.core.sql.SqlStatement;
import io.asterism.core.sql.SqlStatement.Effect;
import io.asterism.core.sql.Tokens;
import io.asterism.duckdb.files.LocalFiles;
import java.sql.DatabaseMetaData;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One session on the embedded engine. */
final class DuckSession implements EngineSession {
  private static final Set<String> ONLY_DESCRIBE = Set.of("DESCRIBE", "DESC", "SHOW");

  private final Database database;
  private final Settings settings;
  private final Link link;
  private final StatementRunner runner;
  private final Transaction transaction;
  private final SessionState state;
  private final LocalFiles localFiles;

  /** Set while a statement with calls runs in a transaction that the user did not ask for. */
  private boolean inOwnTransaction;

  DuckSession(Database database, Settings settings) {
    this.database = database;
    this.settings = settings;
    link = database.connect();
    runner = new StatementRunner(link, settings.batchLimits());
    transaction = new Transaction(link, database);
    state = new SessionState(link, database);
    localFiles = database.localFiles();
  }

  @Override
  public Result execute(
      SqlStatement statement, List<@Nullable Object> parameters, Execution execution) {
    if (givesUpRowOrder(statement.tokens())) {
      execution.warn(ParallelScan.SETTING + " stays true, because ORDER BY depends on it here");
      return Result.ofCount(-1);
    }
    if (parameters.stream().allMatch(StatementRunner::canBind)) {
      Query text = new Query(List.of(new Query.Text(statement.text(), statement.position())));
      return run(statement, execution, isQuery -> runner.run(text, isQuery, parameters, execution));
    }
    Query bound =
        Query.of(
            new Parameters(statement.tokens()).bind(parameters, Dialect.STANDARD).list().toArray());
    return run(statement, execution, isQuery -> runner.run(bound, isQuery, List.of(), execution));
  }

  /** Without this setting the engine streams chunks in any order, even those of an ORDER BY. */
  private static boolean givesUpRowOrder(Tokens tokens) {
    int name = Set.of("GLOBAL", "SESSION", "LOCAL").contains(tokens.get(1).keyword()) ? 2 : 1;
    return (tokens.get(0).is("SET") || tokens.get(0).is("PRAGMA"))
        && tokens.get(name).folded().equals(ParallelScan.SETTING)
        && !(tokens.size() == name + 3 && tokens.get(name + 2).folded().equals("true"));
  }

  @Override
  public Result createView(
      SqlStatement statement,
      Query head,
      String body,
      List<ColumnDefinition> columns,
      Execution execution) {
    Query create = Query.of(head, StoredViews.standIn(body, columns));
    return run(statement, execution, isQuery -> runner.run(create, isQuery, List.of(), execution));
  }

  @Override
  public Result execute(SqlStatement statement, Query explain, Query body, Execution execution) {
    Explain options = Explain.of(statement.tokens()).orElse(null);
    boolean runs =
        options == null
            ? !ONLY_DESCRIBE.contains(statement.tokens().get(0).keyword())
            : options.analyze();
    boolean ownsTransaction = !transaction.isOpen();
    if (ownsTransaction) {
      transaction.run(Effect.BEGINS, "BEGIN");
      inOwnTransaction = true;
    }
    CallRunner calls =
        new CallRunner(
            database, link, runner, transaction, state, settings, execution, runs, options != null);
    Consumer<Boolean> finish =
        commit -> {
          try {
            calls.close();
            localFiles.deleteCopies();
          } finally {
            if (ownsTransaction) {
              inOwnTransaction = false;
              transaction.run(
                  commit ? Effect.COMMITS : Effect.ROLLS_BACK, commit ? "COMMIT" : "ROLLBACK");
            }
          }
        };
    Result result;
    try {
      result =
          run(
              statement,
              execution,
              isQuery -> calls.run(explain, body, isQuery && options == null));
    } catch (RuntimeException | Error e) {
      finish.accept(false);
      throw e;
    }
    if (statement.effect() != Effect.QUERY || options != null) {
      finish.accept(true);
      return result;
    }
    return result.withRows(
        new BatchSource() {
          private boolean ended;

          @Override
          public @Nullable Batch next() {
            Batch batch = result.rows().next();
            ended = batch == null;
            return batch;
          }

          @Override
          public void close() {
            try {
              calls.stop();
              result.rows().close();
            } finally {
              finish.accept(ended);
            }
          }
        });
  }

  /** Runs a statement, telling it whether it is a query, and keeps track of what it changes. */
  private Result run(
      SqlStatement statement, Execution execution, Function<Boolean, Result> running) {
    Effect effect = statement.effect();
    state.observe(statement);
    if (effect == Effect.BEGINS) {
      state.transactionBegan();
    }
    // Asking afterwards would end the stream of rows.
    ZoneId zone = effect == Effect.QUERY ? state.options(execution).zone() : null;
    Result result;
    try {
      result = transaction.track(effect, () -> running.apply(effect == Effect.QUERY));
    } finally {
      switch (effect) {
        case OTHER -> state.forget();
        case COMMITS, ROLLS_BACK -> state.transactionEnded();
        default -> {}
      }
    }
    return result.hasRows()
        ? new Result(
            result.columns(),
            result.rows(),
            -1,
            zone != null ? zone : state.options(execution).zone())
        : result;
  }

  @Override
  public Signature signature(SqlStatement statement, Execution execution) {
    return runner.signature(Query.of(statement.tokens().list().toArray()), execution);
  }

  @Override
  public Schemas schemas(Execution execution) {
    // The statement before this one has ended, even if it was only described.
    localFiles.deleteCopies();
    return new Describer(link, state, localFiles, execution);
  }

  @Override
  public boolean inTransaction() {
    return transaction.isOpen() && !inOwnTransaction;
  }

  @Override
  public boolean hasStopped() {
    return database.hasStopped();
  }

  @Override
  public DatabaseMetaData metaData() {
    return link.use(DuckDBConnection::getMetaData);
  }

  @Override
  public void close() {
    try {
      link.close();
      localFiles.deleteCopies();
    } finally {
      database.release();
    }
  }
}
