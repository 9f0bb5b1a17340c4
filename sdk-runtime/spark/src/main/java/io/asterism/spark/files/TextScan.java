package io.asterism.spark.files;

import io.asterism.api.ColumnDefinition;
import io.asterism.planner.files.FileGroup;
import io.asterism.planner.files.FileLayout;
import io.asterism.planner.files.FolderColumns;
import io.asterism.planner.files.TextFile;
import io.asterism.spark.plan.OpaqueTables;
import io.asterism.spark.plan.Scope;
import io.asterism.spark.rows.SparkTypes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/**
 * Reads CSV or JSON files in Spark's tasks, each file whole in one task.
 *
 * @param wanted indexes among the files' own columns, followed by those of their folders
 */
record TextScan(
    FileLayout layout,
    List<ColumnDefinition> folderColumns,
    List<Integer> wanted,
    TextFile.Opener opener)
    implements Serializable {

  /** Small files share a task, up to about this many bytes. */
  private static final long BYTES_PER_TASK = 32L << 20;

  /** The rows of one file, as the Java values that Spark can convert. */
  interface FileRows extends AutoCloseable {
    /** Moves to the next row, and says whether there is one. */
    boolean next();

    @Nullable Object get(int column);

    @Override
    void close();
  }

  static LogicalPlan plan(
      FileGroup group, Map<String, Long> sizes, TextFile.Opener opener, Scope scope) {
    List<ColumnDefinition> all = allColumns(group.layout(), group.folderColumns());
    int own = group.layout().columns().size();
    List<Integer> visible =
        IntStream.range(0, all.size())
            .filter(i -> i >= own || !group.isHiddenByFolder(all.get(i).name()))
            .boxed()
            .toList();
    long bytes = group.files().stream().mapToLong(file -> sizes.getOrDefault(file, 0L)).sum();
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(scope.spark().sparkContext());
    long tasks = Math.max(spark.defaultParallelism(), bytes / BYTES_PER_TASK);
    return OpaqueTables.scanned(
        SparkTypes.struct(visible.stream().map(all::get).toList()),
        bytes,
        columns -> {
          List<Integer> wanted = columns.stream().map(visible::get).toList();
          TextScan scan = new TextScan(group.layout(), group.folderColumns(), wanted, opener);
          return spark
              .parallelize(group.files(), (int) Math.min(tasks, group.files().size()))
              .flatMap(scan::read)
              .rdd();
        },
        scope);
  }

  private static List<ColumnDefinition> allColumns(
      FileLayout layout, List<ColumnDefinition> folderColumns) {
    return Stream.concat(layout.columns().stream(), folderColumns.stream()).toList();
  }

  private Iterator<InternalRow> read(String path) {
    FileRows rows =
        layout instanceof FileLayout.Csv csv
            ? new CsvRows(new TextFile(path, csv.encoding(), opener), csv)
            : JsonRows.open(path, (FileLayout.Json) layout, opener);
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> rows.close());
    List<ColumnDefinition> all = allColumns(layout, folderColumns);
    List<Function1<Object, Object>> converters = new ArrayList<>();
    for (int column : wanted) {
      converters.add(
          CatalystTypeConverters.createToCatalystConverter(
              SparkTypes.toSpark(all.get(column).type())));
    }
    List<@Nullable Object> folderValues = FolderColumns.values(path, folderColumns);
    int own = all.size() - folderColumns.size();
    return Stream.<@Nullable InternalRow>generate(
            () -> {
              if (!rows.next()) {
                rows.close();
                return null;
              }
              Object[] values = new Object[wanted.size()];
              for (int i = 0; i < values.length; i++) {
                int column = wanted.get(i);
                values[i] =
                    converters
                        .get(i)
                        .apply(column < own ? rows.get(column) : folderValues.get(column - own));
              }
              return new GenericInternalRow(values);
            })
        .takeWhile(Objects::nonNull)
        .iterator();
  }
}
