package io.asterism.server.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.data.BatchSource;
import io.asterism.error.QueryException;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.run.Execution;
import io.asterism.loader.testing.TestJar;
import io.asterism.planner.engine.Settings;
import io.asterism.session.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricsTest extends ApiFixture {
  private static final String TWICE =
      """
      import io.asterism.api.*;
      public class Twice implements RowFunction {
        public Twice(RuntimeContract contract) {
          contract.setOutputInfo(new OutputInfo(java.util.List.of(new ColumnDefinition("n", SqlType.bigint()))));
          contract.complete();
        }
        public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
          while (rows.advanceToNextRow()) {
            for (int i = 0; i < 2; i++) {
              out.addLong(100 / rows.getLongAt(0));
              out.emitRow();
            }
          }
        }
      }
      """;

  private void run(String... statements) {
    Settings settings = Settings.parse(Map.of("home", home.toString(), "database", ":memory:"));
    try (Session session = new Session(settings, new Functions(home)::snapshot)) {
      for (String sql : statements) {
        Execution execution = new Execution();
        QueryException failure = null;
        try (BatchSource rows = session.execute(sql, List.of(), execution).rows()) {
          while (rows.next() != null) {}
        } catch (QueryException e) {
          failure = e;
        }
        metrics.record(execution, failure);
      }
    }
  }

  private Map<String, Double> scrape() throws Exception {
    Map<String, Double> values = new HashMap<>();
    answerTo(head("GET /metrics", "quinn"))
        .lines()
        .filter(line -> line.startsWith("asterism_"))
        .map(line -> line.substring("asterism_".length()).replace("\"", "").split(" ", -1))
        .forEach(parts -> values.put(parts[0], Double.valueOf(parts[1])));
    return values;
  }

  @Test
  void callsRowsTimeAndErrorsAreCountedForEachFunction() throws Exception {
    as("ana").install(new TestJar().compile(TWICE).writeTo(dir.resolve("twice.jar")));
    run(
        "SELECT * FROM twice(ON (FROM range(1, 11)))",
        "SELECT * FROM antiselect(ON (SELECT n, n AS m FROM twice(ON (SELECT 5::BIGINT))) Exclude('m'))",
        "EXPLAIN SELECT * FROM twice(ON (FROM range(1, 11)))");
    assertThat(scrape())
        .containsEntry("function_calls_total{function=twice}", 2.0)
        .containsEntry("function_rows_in_total{function=twice}", 11.0)
        .containsEntry("function_rows_out_total{function=twice}", 22.0)
        .containsEntry("function_errors_total{function=twice}", 0.0)
        .containsEntry("function_rows_in_total{function=antiselect}", 2.0)
        .hasEntrySatisfying(
            "function_seconds_total{function=twice}",
            time -> assertThat(time).isBetween(1e-9, 60.0));

    run(
        "SELECT * FROM antiselect(ON (SELECT n, n AS m FROM twice(ON (FROM range(1)))) Exclude('m'))",
        "SELECT * FROM twice(ON (FROM range(1, 11)) Unknown('x'))",
        "SELECT error('the engine') FROM twice(ON (FROM range(1, 11)))");
    assertThat(scrape())
        .containsEntry("function_errors_total{function=twice}", 2.0)
        .containsEntry("function_errors_total{function=antiselect}", 0.0)
        .containsEntry("statements_total{outcome=ok}", 3.0)
        .containsEntry("statements_total{outcome=failed}", 3.0);
  }

  @Test
  void anAggregateIsCountedUnderItsOwnName() throws Exception {
    run(
        "SELECT harmonic_mean(i) FROM range(1, 101) t(i) GROUP BY i % 4",
        "SELECT harmonic_mean('a'::BLOB)");
    assertThat(scrape())
        .containsEntry("function_calls_total{function=harmonic_mean}", 1.0)
        .containsEntry("function_rows_in_total{function=harmonic_mean}", 100.0)
        .containsEntry("function_rows_out_total{function=harmonic_mean}", 4.0)
        .containsEntry("function_errors_total{function=harmonic_mean}", 1.0)
        .doesNotContainKey("function_calls_total{function=map}");
  }
}
