package io.asterism.duckdb.folders;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.api.ColumnDefinition;
import io.asterism.duckdb.transfer.Json;
import io.asterism.exec.contract.ColumnNames;
import io.asterism.planner.files.FileReference;
import io.asterism.planner.plan.FolderScan;
import io.asterism.planner.plan.InputPlan;
import io.asterism.planner.plan.KeyFilter;
import io.asterism.planner.plan.KeyFilter.Reach;
import io.asterism.planner.plan.KeyedSource;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Token;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A source whose keys all come from the names of its folders, such as {@code year=2026}. It finds
 * the files of the keys that a filter chooses.
 *
 * <p>Only the engine ever turns a folder's name into a value. Here a key is an id: one line of text
 * that the engine makes from its values, and that is equal where they are.
 */
public final class HiveFolders {
  /** How often a filter may choose keys without rows before reading every file is cheaper. */
  private static final int MOST_CHOICES = 8;

  /** The columns of a listing that do not come from folders. */
  private static final int OWN_COLUMNS = 4;

  private final KeyedSource source;
  private final FileQueries engine;
  private final FileSource files;
  private final List<ColumnDefinition> folderColumns;

  private HiveFolders(
      KeyedSource source,
      FileQueries engine,
      FileSource files,
      List<ColumnDefinition> folderColumns) {
    this.source = source;
    this.files = files;
    this.engine = engine;
    this.folderColumns = folderColumns;
  }

  /** Finds nothing unless the listing has each key, in the type that the source gives it. */
  public static Optional<HiveFolders> of(KeyedSource source, FileQueries engine) {
    FileSource files = FileSource.of(source.source()).orElse(null);
    // A CTE that the rows need would be missing from the queries made here.
    if (files == null || source.input().rows().sql().startsWith("WITH")) {
      return Optional.empty();
    }
    List<ColumnDefinition> listed = engine.columnsOf(Query.of("FROM ", files.listing()));
    List<ColumnDefinition> folderColumns = listed.subList(OWN_COLUMNS, listed.size());
    for (ColumnDefinition key : source.input().schema().keyColumns()) {
      int index = ColumnNames.indexOf(folderColumns, key.name());
      if (index < 0
          || !folderColumns.get(index).type().equals(key.type())
          || engine.grouping("key", key.type()).isPresent()) {
        return Optional.empty();
      }
    }
    return Optional.of(new HiveFolders(source, engine, files, folderColumns));
  }

  public Optional<FolderScan> scan() {
    String total = column(Query.of("SELECT count(*) FROM ", files.listing())).get(0);
    String reader = readerThatSkipsAll(total);
    KeyFilter filter = source.filter();
    boolean listable =
        reader != null && reader.contains("PARQUET") && ParquetRuns.canList(source, files);
    if (reader == null || (filter == null && !listable)) {
      return Optional.empty();
    }
    String wanted = filter == null ? "true" : among(chosenIds(filter));
    if (listable) {
      Optional<FolderScan> runs =
          new ParquetRuns(source, files, folderColumns, engine::ask)
              .scan(id(this::name), keys(key -> name(key) + " ASC NULLS LAST"), wanted, total);
      if (runs.isPresent()) {
        return runs;
      }
    }
    String count = column(Query.of("SELECT count(*) FROM ", listed(wanted))).get(0);
    return Optional.of(
        new FolderScan(
            List.of(rows(wanted)), false, count + " of " + total + " files, sorted together"));
  }

  /**
   * Has the engine plan the rows of no keys. If it then skips as many files as the listing has, the
   * source does take its keys from those paths, whatever its options. Any step that relates rows,
   * such as a window, could depend on the rows left out.
   */
  private @Nullable String readerThatSkipsAll(String total) {
    JsonNode step = Json.parse(engine.explain(rows(among(List.of())))).path(0);
    while (step.path("name").asText().strip().matches("PROJECTION|FILTER")) {
      step = step.path("children").path(0);
    }
    JsonNode scan = step.path("extra_info");
    return scan.path("Scanning Files").asText().equals("0/" + total)
        ? scan.path("Function").asText()
        : null;
  }

  /**
   * Runs the filter. A folder whose files have no rows is not a key, so the listing can stand in
   * for the rows only where such a folder cannot change the fate of another.
   */
  private Collection<String> chosenIds(KeyFilter filter) {
    Reach reach = filter.reach();
    Set<String> empty = new HashSet<>();
    for (int i = 0; i < MOST_CHOICES && reach != Reach.ALL_KEYS; i++) {
      String renamed = keys(key -> name(key) + " AS " + InputPlan.columnName(key));
      List<String> chosen =
          choose(filter, Query.of("SELECT " + renamed + " FROM ", listed("NOT " + among(empty))));
      Set<String> missing = new HashSet<>(reach == Reach.OWN_KEY ? List.of() : chosen);
      if (!missing.isEmpty()) {
        ids(distinctKeys(rows(among(chosen)))).forEach(missing::remove);
      }
      if (missing.isEmpty()) {
        return chosen;
      }
      empty.addAll(missing);
    }
    return choose(filter, source.input().rows());
  }

  private List<String> choose(KeyFilter filter, Query rows) {
    return ids(
        Query.of(
            "WITH asterism_keys AS MATERIALIZED (",
            distinctKeys(rows),
            ") ",
            filter.restrict(Query.of("asterism_keys"))));
  }

  private Query distinctKeys(Query rows) {
    return Query.of("SELECT DISTINCT " + keys(InputPlan::columnName) + " FROM (", rows, ")");
  }

  private List<String> ids(Query keys) {
    return column(Query.of("SELECT " + id(InputPlan::columnName) + " FROM (", keys, ")"));
  }

  private Query rows(String condition) {
    Query table =
        source.source().get(0).kind() == Token.Kind.STRING
            ? engine.file(FileReference.parse(source.source()), condition)
            : files.whole();
    return Query.of(source.selecting().apply(table), " WHERE " + condition);
  }

  private Query listed(String condition) {
    return Query.of(files.listing(), " WHERE " + condition);
  }

  /** The engine evaluates this anew for each file, which is far quicker with one constant. */
  private String among(Collection<String> ids) {
    String lines = ids.stream().collect(joining("\n", "\n", "\n"));
    return "contains(%s, chr(10) || %s || chr(10))"
        .formatted(Quoting.string(lines), id(this::name));
  }

  private String id(IntFunction<String> column) {
    return "to_json([" + keys(key -> "CAST(" + column.apply(key) + " AS VARCHAR)") + "])";
  }

  /** Lists some SQL for each key, made from the index of its column. */
  private String keys(IntFunction<String> sql) {
    return source.input().keys().stream().distinct().map(sql::apply).collect(joining(", "));
  }

  private String name(int column) {
    return Quoting.name(source.input().columns().get(column).name());
  }

  private List<String> column(Query query) {
    return engine.ask(query).stream().map(row -> row.get(0)).toList();
  }
}
