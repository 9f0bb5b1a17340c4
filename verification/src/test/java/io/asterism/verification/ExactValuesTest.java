package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.testing.TestJar;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Installed functions that lean on the corners of the API get exact values, or an error. */
class ExactValuesTest {
  private static final String PROBE =
      """
      import io.asterism.api.*;
      public class Probe implements RowFunction {
        enum Unit { Mb, MB }
        private final Object value;
        public Probe(RuntimeContract contract) {
          ArgumentClause whole = contract.useArgumentClause("Whole"), real = contract.useArgumentClause("Real"),
              unit = contract.useArgumentClause("Unit");
          value = whole.isPresent() ? (Object) whole.getLong() : real.isPresent() ? (Object) real.getDouble()
              : unit.isPresent() ? unit.getEnum(Unit.class).name() : null;
          contract.setOutputInfo(OutputInfo.builder().add("o", contract.getInputInfo().getColumnType(0)).build());
          contract.complete();
        }
        public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
          while (rows.advanceToNextRow()) {
            out.addObject(value == null ? rows.getObjectAt(0) : value);
            out.emitRow();
          }
        }
      }""";

  private static final String ASTER =
      """
      import com.asterdata.ncluster.sqlmr.*;
      import com.asterdata.ncluster.sqlmr.data.*;
      import java.util.*;
      public final class Texts implements RowFunction {
        public interface Counter { int next(); }
        enum Once { ONLY; int count; }
        public static final class Own implements Counter { public int next() { return ++Once.ONLY.count; } }
        public Texts(RuntimeContract contract) {
          contract.setOutputInfo(new OutputInfo(Arrays.asList(
              new ColumnDefinition("text", SqlType.varchar()), new ColumnDefinition("n", SqlType.integer()))));
          contract.complete();
        }
        public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
          while (rows.advanceToNextRow()) {
            out.addString(rows.getStringAt(0));
            out.addInt(ServiceLoader.load(Counter.class).iterator().next().next() * Once.ONLY.count);
            out.emitRow();
          }
        }
      }""";

  @TempDir static Path home;
  private static Client client;

  @BeforeAll
  static void install() throws Exception {
    try (FunctionStore store = new FunctionStore(home)) {
      store.install(new TestJar().compile(PROBE).writeTo(home.resolve("probe.jar")));
      store.install(
          new TestJar()
              .compile(ASTER)
              .with("META-INF/services/Texts$Counter", "Texts$Own")
              .writeTo(home.resolve("texts.jar")));
    }
    client = new Client("home", home);
  }

  @AfterAll
  static void close() {
    client.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          1::UTINYINT; Whole(256); out of range
          1::UTINYINT; Whole(-1); out of range
          1::DOUBLE; Real(1e-400); too small
          42::VARIANT; ''; cast it in SQL
          """)
  void whatWouldChangeIsRefused(String input, String clause, String cause) {
    assertThatThrownBy(() -> client.run("FROM probe(ON (SELECT %s) %s)".formatted(input, clause)))
        .hasMessageContaining(cause);
  }

  @Test
  void theirNeighboursAreTaken() {
    assertThat(client.value("FROM probe(ON (SELECT 1::UTINYINT) Whole(255))")).isEqualTo("255");
    assertThat(client.value("FROM probe(ON (SELECT 1::SMALLINT) Whole(-300))")).isEqualTo("-300");
    assertThat(client.value("FROM probe(ON (SELECT '') Unit('MB'))")).isEqualTo("MB");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "['a,b', 'it''s \\', NULL, 'NULL']",
        "['\\xAA'::BLOB]",
        "{'a b': [1.5], 'c': DATE '2020-01-01'}",
        "TIME '24:00:00'",
        "'-infinity'::DATE",
        "'infinity'::TIMESTAMPTZ"
      })
  void astersTextOfAValueCastsBack(String value) {
    assertThat(
            client.value(
                "SELECT cast_to_type(text, %1$s) IS NOT DISTINCT FROM %1$s FROM texts(ON (SELECT %1$s))"
                    .formatted(value)))
        .isEqualTo("true");
  }

  @Test
  void anAsterFunctionsEnumsAndServicesAreItsOwn() {
    for (int run = 0; run < 2; run++) {
      assertThat(client.value("SELECT n FROM texts(ON (SELECT 'x'))")).isEqualTo("1");
    }
  }

  @Test
  void anArrayOfDecimalsThatNoTypeHoldsIsRefused() {
    List<BigDecimal> spread = List.of(new BigDecimal("1e30").setScale(0), new BigDecimal("1e-20"));

    assertThatThrownBy(() -> client.run("SELECT ?", spread))
        .hasMessageContaining("more than 38 digits");
  }
}
