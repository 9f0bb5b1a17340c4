package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.HelpInfo;
import io.asterism.duckdb.testing.Client;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.Functions;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.testing.TestJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Functions as people wrote them for Aster: Java 5 class files in the default package. */
class AsterFunctionsTest {
  @TempDir static Path home;
  private static Client client;

  @BeforeAll
  static void install() throws Exception {
    Path sources = Path.of("src/test/resources/aster");
    TestJar jar = new TestJar().forJava5();
    List<String> names = List.of("Echo", "Summary", "Numbered", "Convert", "Hoard", "Choose");
    String[] units = new String[names.size()];
    for (int i = 0; i < units.length; i++) {
      units[i] = Files.readString(sources.resolve(names.get(i) + ".java"));
    }
    jar.compile(units);
    try (FunctionStore store = new FunctionStore(home)) {
      for (String name : names) {
        store.install(jar.writeTo(home.resolve(name + ".jar")));
      }
    }
    client = new Client("home", home, "vworkers", 2);
  }

  @AfterAll
  static void close() {
    client.close();
  }

  @Test
  void holdersCarryEveryTypeUnchanged() {
    client.run(
        """
        CREATE TYPE mood AS ENUM ('sad', 'glad');
        CREATE TABLE every AS SELECT true a, 1::TINYINT b, 2::SMALLINT c, 3 d, 4::BIGINT e, 1.1::REAL f,
          '-0.0'::DOUBLE g, 12345678901234567890.123456789 h, 'żó😀' i, '\\x00\\xFF'::BLOB j, DATE '2020-02-29' k,
          TIME '01:02:03.456' l, TIMESTAMP '2025-03-30 02:30:00.123456' m, TIMESTAMPTZ '2025-10-26 01:30:00+00' n,
          INTERVAL '1 month 2 days 3 seconds' o, uuid() p, [1, NULL] q, {'x': 'y'} r, 'glad'::mood s, MAP {1: 2} t,
          170141183460469231731687303715884105727::HUGEINT u, '101'::BIT v, 18446744073709551615::UBIGINT w,
          TIMESTAMP_NS '2020-01-01 00:00:00.123456789' x, 'infinity'::DATE y;
        INSERT INTO every (d) VALUES (NULL);
        INSERT INTO every (d, i) VALUES (5, ''), (6, repeat('long', 999)), (7, 'x')""");
    for (String query : List.of("SELECT * FROM ", "SELECT typeof(COLUMNS(*)) FROM ")) {
      for (String call : List.of("echo(ON every)", "hoard(ON every)")) {
        assertThat(client.run(query + call))
            .hasSize(5)
            .containsExactlyInAnyOrderElementsOf(client.run(query + "every"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 32768", "2, 3", "7, 2", "2, 1"})
  void aPartitionsLastRowCanBeReadAfterItsEnd(int vworkers, int batchRows) {
    try (Client other = new Client("home", home, "vworkers", vworkers, "batch_rows", batchRows)) {
      other.run(
          "CREATE TABLE t AS SELECT nullif(floor(sqrt(i))::INT, 3) k, i::INT n, 'row ' || i AS label FROM range(400) r(i)");
      assertThat(other.run("FROM summary(ON t PARTITION BY k ORDER BY n Keep('label') Sum('n'))"))
          .hasSize(20)
          .containsExactlyInAnyOrderElementsOf(
              other.run("SELECT k, arg_max(label, n), sum(n) FROM t GROUP BY k"));
    }
  }

  @ParameterizedTest
  @CsvSource({"32768, 6", "32768, 3000", "700, 50", "3, 6"})
  void heldValuesMixWithOthersInOneColumn(int batchRows, int ways) {
    try (Client other = new Client("home", home, "vworkers", 2, "batch_rows", batchRows)) {
      other.run(
          "CREATE TABLE t AS SELECT i, hash(i) % ? AS way, if(i % 11 = 0, NULL, 'a' || i) a, 'b' || i AS b FROM range(20000) r(i)"
              .replace("?", "" + ways));
      assertThat(other.run("FROM choose(ON t) ORDER BY id"))
          .isNotEmpty()
          .isEqualTo(
              other.run(
                  "SELECT i, CASE way WHEN 0 THEN b WHEN 1 THEN 'literal' WHEN 2 THEN NULL ELSE a END FROM t WHERE way <> 3 ORDER BY i"));
    }
  }

  @Test
  void longsMeantForIntegerColumnsAreKeptWhole() {
    assertThat(
            client.run(
                "SELECT total, typeof(total), typeof(n) FROM summary(ON (SELECT 2000000000 AS n FROM range(2)) PARTITION BY 1 + 0 * n Keep('n') Sum('n'))"))
        .containsExactly("4000000000 | BIGINT | INTEGER");
    assertThat(
            client.value("SELECT DISTINCT typeof(number) FROM numbered(ON (SELECT 1) Label('a'))"))
        .isEqualTo("INTEGER");
  }

  @Test
  void eachInstanceHasItsOwnStaticFieldsAndIsDrained() {
    String calls =
        """
        SELECT label, sum(number) FROM (
          FROM numbered(ON (FROM range(300000)) Label('a')) UNION ALL
          FROM numbered(ON (FROM range(200000)) Label('b'))) GROUP BY ALL ORDER BY label""";
    for (int run = 0; run < 2; run++) {
      assertThat(client.run(calls)).containsExactly("a | 300000", "b | 200000");
    }
  }

  @Test
  void gettersAndAddersConvertWithoutLoss() {
    String call =
        """
        convert(ON (SELECT 7::SMALLINT, 1.5::REAL, 'ab'::BLOB, DATE '2020-02-29', TIME '10:00:00',
          TIMESTAMP '2020-02-29 10:00:00.5', TIMESTAMPTZ '2025-10-26 01:30:00+00', 0.00000001::DECIMAL(9,8)))""";
    long noon =
        LocalDateTime.of(2021, 12, 31, 12, 0).atZone(ZoneId.systemDefault()).toEpochSecond();
    assertThat(
            client.value(
                "SELECT * REPLACE (epoch(g)::BIGINT AS g, epoch(made)::BIGINT AS made) FROM "
                    + call))
        .isEqualTo(
            "7 | 1.5 | b | 2020-02-29 | 10:00:00 | 2020-02-29 10:00:00.5 | 1761442200 | "
                + noon
                + " | 7;2020-02-29;10:00:00;2020-02-29 10:00:00.5;0.00000001;8 of 9");
  }

  @Test
  void mistakesReadAsTheyDoForOtherFunctions() {
    String summary = "FROM summary(ON (SELECT 1 AS k, 'x' AS s, NULL::INT AS n) ";
    assertThatThrownBy(() -> client.run(summary + "PARTITION BY k Keep('k') Sum('s'))"))
        .hasMessage("summary: expected integer, not character varying");
    assertThatThrownBy(() -> client.run(summary + "PARTITION BY k Sum('k'))"))
        .hasMessageContaining("the clause Keep is required");
    assertThatThrownBy(() -> client.run(summary + "Keep('k') Sum('k'))"))
        .hasMessageContaining("PARTITION BY");
    assertThatThrownBy(() -> client.run(summary + "PARTITION BY k Keep('k') Sum('n'))"))
        .hasMessageContainingAll("on key 1", "the column n is NULL", "Summary.java");
  }

  @Test
  void astersHelpInfoDescribesTheFunction() {
    try (FunctionCatalog catalog = new Functions(home).snapshot()) {
      assertThat(catalog.find("Echo").orElseThrow().help().orElseThrow())
          .returns("Repeats its input.", HelpInfo::shortDescription)
          .returns("echo(ON any)", HelpInfo::usageSyntax)
          .returns("The input's.", HelpInfo::outputColumns);
    }
  }
}
