package io.asterism.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements of a JDBC batch, which in autocommit mode succeed or fail together. */
final class BatchUpdate {
  /** One {@code addBatch}. */
  record Entry(Script script, List<@Nullable Object> parameters) {}

  private final EmbeddedConnection connection;
  private final List<Entry> entries;
  private final Run run;
  private final long[] counts;
  private int done;

  BatchUpdate(EmbeddedConnection connection, List<Entry> entries, Run run) {
    this.connection = connection;
    this.entries = entries;
    this.run = run;
    counts = new long[entries.size()];
  }

  long[] execute() throws SQLException {
    Transactions transactions = connection.transactions();
    boolean atomic =
        transactions.commitsEachStatement()
            && entries.stream().noneMatch(entry -> entry.script().controlsTransactions());
    try {
      return connection.inTurn(run, this::currentSql, () -> executeAll(atomic));
    } catch (SQLException e) {
      String where = done < entries.size() ? "entry " + (done + 1) + " of the batch" : "the batch";
      if (atomic) {
        Arrays.fill(counts, Statement.EXECUTE_FAILED);
      }
      BatchUpdateException failure =
          new BatchUpdateException(
              where + " failed: " + e.getMessage(),
              e.getSQLState(),
              0,
              atomic ? counts : Arrays.copyOf(counts, done),
              e);
      failure.setNextException(e);
      throw failure;
    }
  }

  private String currentSql() {
    return done < entries.size() ? entries.get(done).script().sql() : "";
  }

  private long[] executeAll(boolean atomic) {
    if (atomic) {
      connection.transactions().atomically(run.execution(), this::executeEach);
    } else {
      executeEach();
    }
    return counts;
  }

  private void executeEach() {
    for (; done < entries.size(); done++) {
      Entry entry = entries.get(done);
      counts[done] = connection.update(entry.script(), entry.parameters(), run.execution());
    }
  }
}
