package io.asterism.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import io.asterism.duckdb.capi.StatementKind;
import io.asterism.duckdb.transfer.Json;
import io.asterism.exec.run.Execution;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Explain;
import io.asterism.planner.sql.Parameters;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a statement would do, as the engine's own plan for it says.
 *
 * @param steps the names of the plan's operators and table functions, in upper case
 */
record PlannedEffects(List<String> steps) {
  /** Plans a statement, or the one that it explains, without running it. */
  static PlannedEffects of(
      Query query, List<@Nullable Object> parameters, EngineConnection link, Execution execution) {
    Tokens written = Tokens.of(query.sql());
    int start = Explain.of(written).map(Explain::body).orElse(0);
    Query body = query;
    if (start > 0 || !parameters.isEmpty()) {
      Tokens bound = new Parameters(written).bind(parameters, Dialect.STANDARD);
      int position = query.positionOf(0);
      body =
          Query.of(
              bound.in(new Span(start, bound.size())).stream()
                  .map(token -> token.at(position))
                  .toArray());
    }
    // The engine's parser must be given nothing that a confinement refuses as too deeply nested.
    link.checkAllowed(body, List.of());
    if (link.kindOf(body) == StatementKind.STAGED) {
      return asWritten(written, start);
    }
    JsonNode plan = Json.parse(link.explain(body, execution));
    return new PlannedEffects(
        Stream.of("name", "Function")
            .flatMap(field -> plan.findValuesAsText(field).stream())
            .map(step -> step.strip().toUpperCase(Locale.ROOT))
            .toList());
  }

  /**
   * Stands in where planning would run a part of the statement. The steps are then the first words
   * of the statement, of each of its CTEs, and of a change that follows them.
   */
  static PlannedEffects asWritten(Tokens tokens, int start) {
    List<String> verbs = new ArrayList<>(List.of(tokens.get(start).keyword()));
    for (int i = start + 1; i < tokens.size(); i++) {
      if (tokens.match(i - 2, "AS", "(")
          || tokens.match(i - 2, "MATERIALIZED", "(")
          || (tokens.closes(i - 1) && !tokens.get(i).is("COPY") && tokens.get(i + 1).isName())) {
        verbs.add(tokens.get(i).keyword());
      }
    }
    return new PlannedEffects(verbs);
  }

  boolean changes() {
    return has("(BATCH_)?INSERT|UPDATE|DELETE|MERGE(_INTO)?|TRUNCATE") || writesFile();
  }

  boolean writesFile() {
    return has("COPY|.*COPY_TO_FILE");
  }

  boolean checkpoints() {
    return has("(FORCE_)?CHECKPOINT");
  }

  private boolean has(String pattern) {
    return steps.stream().anyMatch(step -> step.matches(pattern));
  }
}
