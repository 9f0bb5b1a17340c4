package io.asterism.spark.files;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.files.FileAccess;
import io.asterism.planner.files.FileErrors;
import io.asterism.planner.files.FileFormat;
import io.asterism.planner.files.FileGroup;
import io.asterism.planner.files.FileLayout;
import io.asterism.planner.files.FilePlanner;
import io.asterism.planner.files.FileReference;
import io.asterism.planner.files.TextFile;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Dialect;
import io.asterism.spark.plan.Scope;
import io.asterism.spark.rows.SparkTypes;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/** The files that one statement names after ON, on Spark. */
public final class SparkFiles implements FileAccess {
  private final Scope scope;
  private final Map<List<Object>, String> tables = new HashMap<>();
  private final Map<String, Long> sizes = new HashMap<>();
  private @Nullable Configuration hadoop;

  public SparkFiles(Scope scope) {
    this.scope = scope;
  }

  public Query table(FileReference reference) {
    return Query.inPlaceOf(
        reference.name(),
        () ->
            tables.computeIfAbsent(
                List.of(reference.pattern(), reference.options()),
                unused -> scope.attempt(() -> plan(reference))));
  }

  private String plan(FileReference reference) {
    return FilePlanner.plan(reference, this, scope.execution()::warn)
        .sql(
            Dialect.SPARK,
            group ->
                scope
                    .refer(OverwriteGuard.protect(scan(group), group.files(), scope.spark()))
                    .sql());
  }

  private LogicalPlan scan(FileGroup group) {
    return group.layout() instanceof FileLayout.Columnar layout
        ? ColumnarScan.plan(
            group, layout.format(), schemaOf(layout.format(), group.files().get(0)), scope.spark())
        : TextScan.plan(group, sizes, opener(), scope);
  }

  private synchronized Configuration hadoop() {
    hadoop = hadoop == null ? scope.spark().sessionState().newHadoopConf() : hadoop;
    return hadoop;
  }

  @Override
  public List<String> list(String pattern) {
    try {
      List<FileStatus> files = HadoopListing.files(pattern, hadoop());
      files.forEach(file -> sizes.put(file.getPath().toString(), file.getLen()));
      return files.stream().map(file -> file.getPath().toString()).toList();
    } catch (IOException e) {
      throw new QueryException(
          SqlState.IO_FAILED, "cannot list " + pattern + ": " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw new QueryException(
          SqlState.NOT_SUPPORTED,
          "cannot list %s, because Hadoop refuses a name, as it does any with a colon: %s"
              .formatted(pattern, e.getMessage()));
    }
  }

  /** As {@link #list}, for files that a source will open itself, whatever Hadoop's default is. */
  public List<String> listLocal(String pattern) {
    if (pattern.matches("(?s)\\w+://.*")) {
      throw FileErrors.notLocal(pattern);
    }
    return list("file:" + new File(pattern).getAbsolutePath()).stream()
        .map(file -> file.substring("file:".length()))
        .toList();
  }

  @Override
  public TextFile.Opener opener() {
    SerializableConfiguration settings = new SerializableConfiguration(hadoop());
    return file -> new Path(file).getFileSystem(settings.value()).open(new Path(file));
  }

  @Override
  public <T> List<T> map(List<TextFile> files, FileTask<T> task) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(scope.spark().sparkContext());
    int tasks = Math.min(files.size(), 4 * spark.defaultParallelism());
    return spark.parallelize(files, tasks).map(task::apply).collect();
  }

  @Override
  public Map<String, String> schemaSignatures(FileFormat format, List<String> files) {
    Map<String, String> signatures = new ConcurrentHashMap<>();
    files.parallelStream()
        .forEach(
            file -> {
              scope.execution().checkNotCancelled();
              // Spark reads every file of a pattern, so a damaged one may as well fail here.
              signatures.put(file, schemaOf(format, file).json());
            });
    return signatures;
  }

  @Override
  public List<ColumnDefinition> columnsOf(FileFormat format, String file) {
    return SparkTypes.columns(schemaOf(format, file));
  }

  private StructType schemaOf(FileFormat format, String file) {
    return ColumnarScan.schemaOf(format, file, hadoop(), scope.spark().sessionState().conf());
  }

  @Override
  public boolean hasType(SqlType type) {
    try {
      SparkTypes.toSpark(type);
      return true;
    } catch (QueryException lacking) {
      return false;
    }
  }
}
