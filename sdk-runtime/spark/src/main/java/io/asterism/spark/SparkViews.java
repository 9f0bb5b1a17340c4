package io.asterism.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.asterism.api.ColumnDefinition;
import io.asterism.planner.plan.Query;
import io.asterism.planner.plan.Views;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Outline;
import io.asterism.planner.sql.Tokens;
import io.asterism.spark.plan.Scope;
import io.asterism.spark.rows.Scala;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.plans.logical.View;
import scala.Option;

/**
 * Views over calls. Each is a real view in Spark's catalog, so that it is listed, renamed and
 * dropped like any other. It has the right columns, holds the body, and fails if Spark reads it.
 */
final class SparkViews implements Views {
  private static final Pattern BODY = Pattern.compile("'" + MARKER + "' <> '(\\p{XDigit}*)'");

  private final Scope scope;
  private final Map<List<String>, Optional<View>> found = new HashMap<>();

  SparkViews(Scope scope) {
    this.scope = scope;
  }

  /**
   * Returns the query to store for a view. In hexadecimal, no setting changes what the body says.
   */
  static String standIn(String body, List<ColumnDefinition> columns) {
    String failure =
        "raise_error('this view calls a function, and can be read only by name, through Asterism')";
    String select =
        columns.stream()
            .map(
                column ->
                    "CAST(%s AS %s) AS %s"
                        .formatted(
                            failure,
                            Dialect.SPARK.typeName(column.type()),
                            Dialect.SPARK.name(column.name())))
            .collect(joining(", "));
    return " SELECT %s WHERE '%s' <> '%s' AND %s IS NULL"
        .formatted(select, MARKER, HexFormat.of().formatHex(body.getBytes(UTF_8)), failure);
  }

  @Override
  public Optional<View> find(List<String> written) {
    List<String> name = written.stream().map(part -> part.toLowerCase(Locale.ROOT)).toList();
    if (!found.containsKey(name)) {
      // Stands while its body is looked at, in case that refers to it.
      found.put(name, Optional.empty());
      found.put(name, scope.attempt(() -> lookUp(name).flatMap(this::ifOurs)));
    }
    return requireNonNull(found.get(name));
  }

  private Optional<CatalogTable> lookUp(List<String> name) {
    SessionCatalog catalog = scope.spark().sessionState().catalog();
    boolean qualified = name.size() == 3 && name.get(0).equals("spark_catalog");
    if (name.size() > 2 && !qualified) {
      return Optional.empty();
    }
    TableIdentifier table =
        new TableIdentifier(
            name.get(name.size() - 1),
            Option.apply(name.size() > 1 ? name.get(name.size() - 2) : null));
    boolean exists =
        catalog.isTempView(table)
            || ((qualified || scope.spark().catalog().currentCatalog().equals("spark_catalog"))
                && name.stream().allMatch(part -> part.matches("\\w+"))
                && catalog.tableExists(table));
    return exists
        ? Optional.of(catalog.getTempViewOrPermanentTableMetadata(table))
        : Optional.empty();
  }

  /** Returns a view if it has a call, or reads one that has. */
  private Optional<View> ifOurs(CatalogTable table) {
    if (table.viewText().isEmpty()) {
      return Optional.empty();
    }
    Matcher stored = BODY.matcher(table.viewText().get());
    boolean ours = stored.find();
    String body =
        ours ? new String(HexFormat.of().parseHex(stored.group(1)), UTF_8) : table.viewText().get();
    List<String> namespace = Scala.list(table.viewCatalogAndNamespace());
    boolean temporary =
        table.identifier().database().isEmpty()
            || scope.spark().sessionState().catalog().isTempView(table.identifier());
    UnaryOperator<List<String>> qualify =
        name ->
            name.size() > 1
                    || (temporary
                        && scope
                            .spark()
                            .sessionState()
                            .catalog()
                            .isTempView(Scala.<String>seq(name)))
                ? name
                : Stream.concat(namespace.stream(), name.stream()).toList();
    Tokens tokens = new Tokens(Dialect.SPARK.tokenize(body));
    if (!ours
        && new Outline(tokens)
            .references().stream()
                .noneMatch(
                    each ->
                        each.cte() == null
                            && find(qualify.apply(tokens.nameParts(each.span()))).isPresent())) {
      return Optional.empty();
    }
    String columns =
        Stream.of(table.schema().fieldNames())
            .map(Dialect.SPARK::name)
            .collect(joining(", ", "(", ")"));
    // As in Spark's own views, columns are found by the names that they had.
    List<String> names = Scala.list(table.viewQueryColumnNames());
    String byName =
        names.isEmpty() || Set.copyOf(names).size() < names.size()
            ? body
            : "SELECT %s FROM (%s\n)"
                .formatted(names.stream().map(Dialect.SPARK::name).collect(joining(", ")), body);
    return Optional.of(new View(table.identifier().table(), columns, byName, namesOf(qualify)));
  }

  private Views.Names namesOf(UnaryOperator<List<String>> qualify) {
    return new Views.Names() {
      @Override
      public List<String> qualify(List<String> table) {
        return qualify.apply(table);
      }

      /** Once Spark has analyzed the body alone, nothing of the reader's can change its names. */
      @Override
      public Query bind(Supplier<Query> planBody, Set<String> readersCtes) {
        return Query.of("SELECT * FROM ", scope.refer(scope.analyze(planBody.get())));
      }
    };
  }
}
