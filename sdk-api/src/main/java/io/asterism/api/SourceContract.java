package io.asterism.api;

import java.nio.file.Path;
import java.util.List;

/**
 * The agreement between a {@link SourceFunction} and one call of it, made in its constructor.
 *
 * <p>The constructor runs once to plan the query, and again for each vworker or Spark task. The
 * world may change in between, so a source whose columns depend on it looks only once:
 *
 * <pre>{@code
 * table = contract.useArgumentClause("Table").getSingleValue();
 * if (!contract.isExecutionMode()) {
 *   contract.setOutputInfo(new OutputInfo(askServerForColumns(table)));
 * }
 * columns = contract.getOutputColumns();
 * contract.complete();
 * }</pre>
 */
public interface SourceContract extends FunctionContract {
  /** See {@link RuntimeContract#hasArgumentClause}. */
  boolean hasArgumentClause(String name);

  /** See {@link RuntimeContract#useArgumentClause}. */
  ArgumentClause useArgumentClause(String name, String... otherNames);

  /**
   * Declares the columns. The instance that plans must call it. The others may, and must then
   * declare the same.
   */
  void setOutputInfo(OutputInfo output);

  /** Returns the columns that the planning instance declared. */
  List<ColumnDefinition> getOutputColumns();

  /**
   * Says whether the query reads an output column, counted from 0. For one that it does not, the
   * source can save itself work and add NULL. That is known only in {@link
   * SourceFunction#readSplit}; before then, every column counts as used.
   */
  boolean isColumnUsed(int column);

  /**
   * Returns the files that a user's path or pattern names, in order of name. Open no path from a
   * clause in any other way: on a server, this refuses what is outside the data folders.
   *
   * <p>{@code *}, {@code ?} and {@code [...]} match within one name, and {@code **} matches any
   * number of folders. It is a usage error if nothing matches. The files are listed when the query
   * is planned, and the other instances get that same list.
   */
  List<Path> findFiles(String pattern);
}
