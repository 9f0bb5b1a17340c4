package io.asterism.verification.benchmark;

import io.asterism.planner.sql.Quoting;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/**
 * Generated data, the same in every run. Contenders find it as {@code NAME.FORMAT}.
 *
 * @param columns a select list over the row number {@code i}
 */
public record Table(String name, long rows, String columns, String format) {
  public Table(String name, long rows, String columns) {
    this(name, rows, columns, "parquet");
  }

  /** Returns SQL for a number from 0 to below the bound. Each seed gives a stream of its own. */
  public static String random(int seed, long bound) {
    return String.format(Locale.ROOT, "(hash(i * 1024 + %d) %% %d)::BIGINT", seed, bound);
  }

  /** Returns SQL for the row numbers in another order. */
  public static String shuffled(long rows) {
    // A prime that does not divide the number of rows permutes them.
    return "(i * 2147483647 % " + rows + ")";
  }

  public Table asCsv() {
    return new Table(name, rows, columns, "csv");
  }

  public String file() {
    return name + "." + format;
  }

  /** Writes the file, unless an earlier run has finished writing the same. */
  public void provide(Path folder, PrintWriter progress) throws IOException, SQLException {
    Path data = folder.resolve(file());
    Path recipe = folder.resolve(file() + ".recipe");
    if (Files.exists(data) && Files.exists(recipe) && Files.readString(recipe).equals(toString())) {
      return;
    }
    progress.println("generating " + file());
    Files.deleteIfExists(recipe);
    write(Quoting.string(data.toString()));
    Files.writeString(recipe, toString());
  }

  private void write(String file) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      // The engine scans a table on every thread, but a range on only one.
      statement.execute("CREATE TABLE numbers AS SELECT range AS i FROM range(" + rows + ")");
      statement.execute("COPY (SELECT " + columns + " FROM numbers) TO " + file);
    }
  }
}
