package io.asterism.duckdb;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.Query;
import io.asterism.planner.plan.SharedQuery;
import io.asterism.planner.plan.Views;
import io.asterism.planner.sql.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the body of a view over a call mean what it would in a plain view.
 *
 * <p>The engine binds a plain view under the view's own search path, where it sees neither the
 * reader's columns nor its CTEs. Our body becomes part of the reader's query, so that filters and
 * limits reach its calls. To make that safe, its tables get the full names that the engine finds
 * under the view's path, and it must first bind alone. Macros, types and sequences cannot be
 * renamed like that. If the engine binds one of them differently for the reader, the body runs
 * first and alone, under the view's path.
 */
final class ViewBinder implements Views.Names {
  /** The table functions whose argument names tables. */
  static final Set<String> READ_SQL_FROM_TEXT = Set.of("query", "query_table");

  private static final String MISSING_TABLE = "asterism_missing_table";

  private final String body;
  private final @Nullable String path;
  private final EngineConnection link;
  private final SessionState state;
  private final Describer describer;
  private final Execution execution;

  /** Takes the view's search path, or null if that is the session's. */
  ViewBinder(
      String body,
      @Nullable String path,
      EngineConnection link,
      SessionState state,
      Describer describer,
      Execution execution) {
    this.body = body;
    this.path = path;
    this.link = link;
    this.state = state;
    this.describer = describer;
    this.execution = execution;
  }

  @Override
  public List<String> qualify(List<String> table) {
    CatalogNames catalog = state.catalog(execution);
    return catalog
        .resolve(table, path, execution)
        .or(() -> catalog.resolve(table, null, execution))
        .orElse(table);
  }

  @Override
  public Query bind(Supplier<Query> planBody, Set<String> readersCtes) {
    if ((state.paths().isInEffect(path) && readersCtes.isEmpty()) || !mayHideNames()) {
      Query query = planBody.get();
      var unused = Signatures.of(Placeholders.fill(query), link, execution);
      return query;
    }
    Query query = inView(planBody);
    Query described = Placeholders.of(inView(() -> describer.describe(query)), 1);
    return bindsAlike(query) && !readsAny(readersCtes, query)
        ? query
        : Query.of(
            "SELECT * FROM ", new SharedQuery(query, Query.of("SELECT * FROM ", described), path));
  }

  private <T> T inView(Supplier<T> work) {
    return state.paths().within(path, execution, work);
  }

  /** Says whether any word of the body, even in a string, could lead to a name that it lacks. */
  private boolean mayHideNames() {
    String words = withoutQuotes(body.toLowerCase(Locale.ROOT));
    return Stream.concat(
            READ_SQL_FROM_TEXT.stream(),
            state.catalog(execution).otherObjects(execution).keySet().stream())
        .map(name -> Pattern.compile("(?<!\\w)" + Pattern.quote(withoutQuotes(name)) + "(?!\\w)"))
        .anyMatch(word -> word.matcher(words).find());
  }

  private static String withoutQuotes(String text) {
    return text.replaceAll("['\"]+", " ");
  }

  /** A plan that reads files cannot be serialized, and so is not known to be the same. */
  private boolean bindsAlike(Query query) {
    if (state.paths().isInEffect(path)) {
      return true;
    }
    Supplier<List<JsonNode>> plans = () -> query.withInputs().stream().map(this::planOf).toList();
    List<JsonNode> own = inView(plans);
    return own.stream().allMatch(plan -> plan.has("plans")) && own.equals(plans.get());
  }

  /** The engine binds a CTE only if something reads it, and these cannot be bound. */
  private boolean readsAny(Set<String> ctes, Query query) {
    String with =
        ctes.stream()
            .map(name -> "WITH " + Quoting.name(name) + " AS (FROM " + MISSING_TABLE + ") FROM (")
            .collect(joining());
    return !ctes.isEmpty()
        && planOf(Query.of(with, query, ")".repeat(ctes.size())))
            .path("error_message")
            .asText()
            .contains(MISSING_TABLE);
  }

  private JsonNode planOf(Query query) {
    Query plain = Placeholders.fill(query);
    link.checkAllowed(plain, List.of());
    return link.bind(plain, execution);
  }
}
