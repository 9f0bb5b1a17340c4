package io.asterism.planner.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.planner.files.FileReference;
import java.util.List;
import java.util.Optional;

/** What planning needs to know from an engine. */
public interface PlannerServices {
  /** Returns the columns of a query, without running it. */
  List<ColumnDefinition> describe(Query query);

  /** Runs a query with a small result now, and returns its values as text. */
  default List<List<String>> evaluate(Query query) {
    throw new UnsupportedOperationException("this engine evaluates nothing while it plans");
  }

  /** Returns the views that the session sees now. */
  Views views();

  /** Says whether the engine calls installed aggregates itself, as it does its own. */
  default boolean runsAggregates() {
    return false;
  }

  /** Lets the engine know a function that it calls itself by a spelling, which is in lower case. */
  default void offer(FunctionDefinition function, String spelling) {}

  /** Says whether the engine has a function or macro of this name, which is in lower case. */
  boolean hasFunction(String name);

  /** As {@link #hasFunction}, for the functions and macros that stand where a table does. */
  default boolean hasTableFunction(String name) {
    return false;
  }

  /**
   * Returns the paths of the files that a pattern matches, for a source to open. It fails if the
   * session may not read one of them.
   */
  default List<String> localFiles(String pattern) {
    return List.of();
  }

  /**
   * Returns SQL for a key's grouping column, a bytea, unless the key itself will do; see {@link
   * InputScan}.
   */
  Optional<String> grouping(String key, SqlType type);

  /** Says whether a query gives the same rows each time that one transaction runs it. */
  boolean isRepeatable(Query query);

  /**
   * Returns a way to read only the files of the chosen keys, if the source's folders are named for
   * them and the answer is sure to be the same. It is asked within the statement's transaction.
   */
  default Optional<FolderScan> scanFolders(KeyedSource source) {
    return Optional.empty();
  }

  /** Returns the collation of text that has none of its own, or "". */
  default String defaultCollation() {
    return "";
  }

  /** Returns a type as the engine's CAST writes it. */
  default String typeSql(SqlType type) {
    return type.getName();
  }

  /** Returns what stands in a FROM clause for a quoted file name after ON. */
  Query file(FileReference reference);

  /** Returns a SELECT that the engine can run in the place of one that it cannot. */
  Query rewrite(GroupedSelect select);
}
