package io.asterism.cli;

import io.asterism.exec.catalog.FunctionManual;
import io.asterism.exec.run.Execution;
import io.asterism.loader.Store;
import io.asterism.planner.engine.Result;
import io.asterism.planner.sql.Dialect;
import java.util.List;

/** All that the shell asks of whatever runs its SQL. */
interface Backend extends AutoCloseable {
  /** Runs one statement. The caller closes the result's rows. */
  Result execute(String sql, Execution execution);

  /** Returns {@link FunctionManual#list}, without needing a database. */
  List<List<String>> functions();

  /** Returns {@link FunctionManual#sections}, without needing a database. */
  List<List<String>> manual(String function);

  /** Returns where things are installed, which needs no database either. Do not close it. */
  Store store();

  String database();

  Dialect dialect();

  boolean inTransaction();

  /** Stops what is running and rolls back. Any thread may call it, and more than once. */
  @Override
  void close();
}
