package io.asterism.duckdb.folders;

import io.asterism.api.ColumnDefinition;
import io.asterism.planner.files.FileReference;
import io.asterism.planner.plan.PlannerServices;
import io.asterism.planner.plan.Query;
import java.util.List;

/** What choosing files needs from the engine, besides what any planning does. */
public interface FileQueries extends PlannerServices {
  /** Runs a query with a small result. */
  List<List<String>> ask(Query query);

  /** Returns a query's plan as JSON. */
  String explain(Query query);

  /** Returns the columns of a query that has no holes. */
  List<ColumnDefinition> columnsOf(Query query);

  /** Returns at least the rows of the files whose folders meet a condition. */
  Query file(FileReference reference, String condition);
}
