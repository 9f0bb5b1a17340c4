package io.asterism.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Set;

/**
 * Lets the input of an aggregate's map stage, whose order does not matter, be read on every core.
 * The engine may run the last stage of a streaming query on one thread if it must keep the order of
 * the rows.
 */
final class ParallelScan {
  static final String SETTING = "preserve_insertion_order";

  /** The engine gives no thread fewer rows than this. */
  private static final long ROWS_PER_ROW_GROUP = 122_880;

  /** Others, such as LIMIT and windows, may give different rows without the setting. */
  private static final Set<String> IGNORE_ORDER =
      Set.of("PROJECTION", "FILTER", "HASH_JOIN", "UNION", "UNNEST");

  private ParallelScan() {}

  /** Says whether a plan, from {@code EXPLAIN (FORMAT JSON)}, gains from it and is safe. */
  static boolean suits(JsonNode plan) {
    return plan.valueStream().allMatch(ParallelScan::ignoresOrder)
        && plan.findValues("extra_info").stream().anyMatch(ParallelScan::mayBeLarge);
  }

  /** The engine's estimate for a file of text can be a constant. */
  private static boolean mayBeLarge(JsonNode facts) {
    return facts.path("Estimated Cardinality").asLong() > ROWS_PER_ROW_GROUP
        || facts.path("Function").asText().matches("READ_(CSV|JSON|NDJSON).*");
  }

  private static boolean ignoresOrder(JsonNode operator) {
    JsonNode children = operator.path("children");
    return children.isEmpty()
        || (IGNORE_ORDER.contains(operator.path("name").asText())
            && children.valueStream().allMatch(ParallelScan::ignoresOrder));
  }

  /** Turns it on for good, on a connection that streams nothing else. */
  static void enable(EngineConnection link) {
    link.run("SET SESSION " + SETTING + " = false");
  }
}
