package io.asterism.harness;

import static io.asterism.harness.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.asterism.api.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.opentest4j.AssertionFailedError;

class HarnessTest {
  @RegisterExtension static final Harness shared = new Harness();
  @RegisterExtension final Harness harness = Subjects.harness();

  @BeforeAll
  static void createSharedTable() {
    shared.table("kept", "n integer", row(1));
  }

  @RepeatedTest(2)
  void eachTestHasItsOwnDatabaseUnlessTheFieldIsStatic() {
    harness.execute("CREATE TABLE fresh AS SELECT ? AS n", 1);
    harness.query("FROM fresh").assertRows(shared.query("FROM kept"));
  }

  @Test
  void textGivesColumnsTheTypesThatTheyLookLike() {
    harness.table(
        "t",
        """
        n    | x   | ok   | day        | at                  | zip | quoted | "a b" decimal(4,2)
        -----+-----+------+------------+---------------------+-----+--------+-------------------
        1    | 1   | true | 2026-05-01 | 2026-05-01 10:00:01 | 007 | '1'    | 1.5
        NULL | 2.5 | NULL | NULL       | 2026-05-02          | 8   | NULL   | NULL
        """);
    harness
        .query("FROM t")
        .assertColumns(
            "n bigint, x double, ok boolean, day date, at timestamp, zip varchar, quoted text, \"a b\" numeric(4,2)")
        .assertRows(
            row(
                1,
                1,
                true,
                LocalDate.of(2026, 5, 1),
                LocalDateTime.of(2026, 5, 1, 10, 0, 1),
                "007",
                "1",
                1.5),
            row(null, 2.5, null, null, LocalDateTime.of(2026, 5, 2, 0, 0), "8", null, null));
  }

  @Test
  void awkwardTextStaysText() {
    harness.table(
        "it's \"odd\"",
        """
        | s                      |
        |------------------------|
        | ''                     |
        | ' a | b '              |
        | 'NULL'                 |
        | it's                   |
        | '''); DROP TABLE t; --' |
        | NULL                   |
        """);
    Rows rows = harness.query("FROM \"it's \"\"odd\"\"\"");
    assertThat(rows.column("s"))
        .containsExactly("", " a | b ", "NULL", "it's", "'); DROP TABLE t; --", null);
    rows.assertRowsInOrder(rows.toString());
  }

  @Test
  void javaValuesComeBackAsTheyWentIn() {
    Row values =
        row(
            Long.MIN_VALUE,
            new BigDecimal("1.25"),
            0.1f,
            Double.NaN,
            new byte[] {0, -1},
            Instant.parse("2026-03-29T01:30:00Z"),
            new UUID(1, 2),
            new Interval(1, 2, 3),
            Arrays.asList(1, null),
            Map.of("x", 0.5, "y", "z"),
            "a\nb");
    harness.table(
        "t",
        "a bigint, b decimal(5,2), c real, d double, e bytea, f timestamptz, g uuid, h interval, i integer[], j struct(x double, y text), k text",
        values);
    harness.query("FROM t").assertRows(values);
    harness
        .query("SELECT c, d, f, i, j FROM t")
        .assertRows(
            """
        c   | d   | f                      | i         | j
        0.1 | nan | 2026-03-29 01:30:00+00 | [1, NULL] | {'x': 0.5, 'y': z}
        """);
  }

  @Test
  void readsTablesAndInstalledFilesFromDisk(@TempDir Path folder) throws IOException {
    harness.table("t", Files.writeString(folder.resolve("it's.csv"), "k,v\na,1\nb,2\n"));
    harness.installFile("factor.txt", Files.writeString(folder.resolve("f"), "10"));
    harness
        .call("scale(ON t)")
        .assertRows(row("a", 1, 10), row("b", 2, 20))
        .assertWarning("scaling by 10");
    assertThatThrownBy(() -> harness.call("twice(ON t)").assertWarning("scaling"))
        .isInstanceOf(AssertionFailedError.class);
  }

  @Test
  void refusesTablesThatAreBadlyWritten() {
    assertThatThrownBy(() -> harness.table("t", "a | b\n1"))
        .hasMessageContaining("the header has 2 columns, but this row has 1");
    assertThatThrownBy(() -> harness.table("t", "a | b\n1 |"))
        .hasMessageContaining("write NULL or ''");
    assertThatThrownBy(() -> harness.table("t", "a integer\n1.5"))
        .hasMessageContaining("a integer cannot hold 1.5");
    assertThatThrownBy(() -> harness.table("t", "a integer[]", row(List.of(1.6))))
        .hasMessageContaining("cannot hold 1.6");
    assertThatThrownBy(() -> harness.table("t", "a decimal(4,1)", row(1.25)))
        .hasMessageContaining("cannot hold 1.25");
    assertThatThrownBy(() -> harness.table("t", "a, b", row(1, 2)))
        .hasMessageContaining("give each column a type");
    assertThatThrownBy(() -> harness.table("t", "a date", row("soon")))
        .hasMessageContaining("soon");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          date;                2026-05-01 10:30;               2026-05-01 00:00:00
          time;                2026-05-01 10:30;               10:30
          time;                10:30:00+02;                    00:00:00.000001
          time;                10:30:00.0000001;               10:30:00.120000000
          timestamp;           2026-05-01 10:30:00+02;         2026-05-01T10:30:00Z
          timestamp;           2026-05-01 10:30:00.123456789;  infinity
          timestamp_s;         2026-05-01 10:30:00.5;          2026-05-01
          timestamp_ns;        2026-05-01 10:30:00.1234567891; 2026-05-01 10:30:00.123456789
          timestamptz;         2026-05-01 10:30:00.0000001+02; 2026-05-01 10:30:00.000001+02
          interval;            00:00:01.0000001;               90 minutes
          integer;             +.5;                            1_000
          integer;             15e-1;                          1.50e2
          decimal(9,2);        1_000.125;                      1.120
          double;              1e-400;                         2e23
          real;                16777217;                       0.123456789
          real;                1e-60;                          1e30
          double;              9007199254740993;               1152921504606846976
          integer[];           [1, 2.5];                       [1, NULL]
          struct(d date[]);    {d: [2026-05-01 10:30]};        {d: [2026-05-01]}
          map(text, integer);  {a=1.5};                        {a=1}
          """)
  void refusesTextThatItsColumnWouldChange(String type, String changed, String kept) {
    assertThatThrownBy(() -> harness.table("t", "a " + type + "\n" + changed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("the column a " + type + " cannot hold ");

    harness.table("t", "a " + type + "\n" + kept);
    harness.query("FROM t").assertRows(harness.query("SELECT CAST(? AS " + type + ")", kept));
  }

  static Stream<Arguments> changedJavaValues() {
    return Stream.of(
        arguments("date", LocalDateTime.of(2026, 5, 1, 10, 30)),
        arguments("date", Instant.parse("2026-05-01T10:30:00Z")),
        arguments("time", LocalTime.of(10, 30, 0, 1)),
        arguments("timestamp", LocalDateTime.of(2026, 5, 1, 10, 30, 0, 1)),
        arguments("timestamptz", Instant.ofEpochSecond(0, 1)),
        arguments("boolean", 2),
        arguments("double", Long.MAX_VALUE),
        arguments("bigint[]", List.of((1L << 53) + 1, 1.0)),
        arguments("struct(n integer)", Map.of("n", 1.5)),
        arguments("struct(n integer)", Map.of("n", 1, "misspelled", 2)));
  }

  @ParameterizedTest
  @MethodSource("changedJavaValues")
  void refusesAJavaValueThatItsColumnWouldChange(String type, Object value) {
    assertThatThrownBy(() -> harness.table("t", "a " + type, row(value)))
        .hasMessageStartingWith("the column a " + type + " cannot hold ");
  }

  static Stream<Arguments> nearMisses() {
    return Stream.of(
        arguments("9007199254740992::DOUBLE", (1L << 53) + 1),
        arguments("0::DOUBLE", new BigDecimal("1e-400")),
        arguments("'inf'::DOUBLE", new BigDecimal("1e400")),
        arguments("DATE '2026-05-01'", LocalDateTime.of(2026, 5, 1, 10, 30)),
        arguments("TIME '10:30'", LocalTime.of(10, 30, 0, 1)),
        arguments("TIMESTAMP '2026-05-01'", LocalDateTime.of(2026, 5, 1, 0, 0, 0, 1)),
        arguments("TIMESTAMPTZ '1970-01-01'", Instant.ofEpochSecond(0, 1)),
        arguments("1.12", 1.121));
  }

  @ParameterizedTest
  @MethodSource("nearMisses")
  void anExpectedValueIsNotRoundedToMatch(String actual, Object expected) {
    Rows rows = harness.query("SELECT " + actual);

    assertThatThrownBy(() -> rows.assertRows(row(expected))).hasMessageContaining("rows differ");
  }

  @Test
  void aToleranceCoversAWholeNumberThatNoDoubleEquals() {
    harness.query("SELECT 9007199254740992::DOUBLE").within(1).assertRows(row((1L << 53) + 1));
  }

  @Test
  void makesAnEmptyTableFromColumnsAlone() {
    harness
        .table("t", "k text, v integer")
        .call("total(ON t PARTITION BY k)")
        .assertColumns("k, result double")
        .assertEmpty();
  }

  @Test
  void showsHowRowsDiffer() {
    Rows rows =
        harness.query("FROM (VALUES ('ann', 1), ('bob', 2), ('bob', 2), ('cy', NULL)) t(name, n)");
    assertThatThrownBy(() -> rows.assertRows("name | n\n ann | 1\n bob | 2\n cy | 30"))
        .isInstanceOfSatisfying(
            AssertionFailedError.class,
            error -> assertThat(error.getActual().getValue()).isEqualTo(rows.toString()))
        .hasMessage(
            """
            The rows differ: 1 missing (-), 2 unexpected (+), 2 the same

              name | n
              ann  | 1
              bob  | 2
            - cy   | 30
            + bob  | 2
            + cy   | NULL
            """);
  }

  @Test
  void keepsTheDiffOfALargeResultShort() {
    assertThatThrownBy(
            () ->
                harness
                    .query("SELECT i / 1 FROM range(20000) r(i)")
                    .assertRows(harness.query("SELECT i + 0.5 FROM range(20000) r(i)")))
        .hasMessageContaining("20000 missing")
        .message()
        .hasLineCount(43);
  }

  @Test
  void orderMattersOnlyWhenAsserted() {
    Rows rows = harness.query("FROM range(3) ORDER BY 1").assertRows(row(0), row(2), row(1));
    assertThatThrownBy(() -> rows.assertRowsInOrder(row(0), row(2), row(1)))
        .hasMessageContainingAll("row 2", "- 2\n+ 1");
  }

  @Test
  void valuesThatOnlyLookAlikeDiffer() {
    assertDiffer("SELECT 2", "n\n1.5");
    assertDiffer("SELECT 1", "n\n'1'");
    assertDiffer("SELECT 9007199254740993", "n\n9007199254740992");
    assertDiffer("SELECT 16777216::real", "n\n16777217");
    assertDiffer("SELECT 'inf'::real", "n\n1e300");
    assertDiffer("SELECT 0::real", "n\n1e-60");
    assertDiffer("SELECT 'NULL'", "n\nNULL");
    assertDiffer("SELECT 'a '", "n\na");
    assertDiffer("SELECT DATE '2026-05-01'", "n\n2026-05-01 10:00:00");
    assertDiffer("SELECT 'nan'::double", "n\n0");
    assertDiffer("SELECT 1", "n");
  }

  private void assertDiffer(String select, String expected) {
    assertThatThrownBy(() -> harness.query(select + " AS n").assertRows(expected))
        .hasMessageStartingWith("The rows differ");
  }

  @Test
  void floatingPointValuesMustBeEqualOrWithinTheTolerance() {
    Rows rows = harness.query("SELECT 0.1::double + 0.2, [1 / 3]");
    Row expected = row(0.3, List.of(0.3333));
    rows.within(1e-4).assertRows(expected);
    assertThatThrownBy(() -> rows.within(1e-5).assertRows(expected))
        .hasMessageContaining("rows differ");
    assertThatThrownBy(() -> rows.assertRows(row(0.3, List.of(1.0 / 3))))
        .hasMessageContaining("0.30000000000000004");
  }

  @Test
  void reportsOtherColumns() {
    Rows rows = harness.query("SELECT 1 AS a, 'x' AS b");
    for (String columns : List.of("a", "b, a", "a bigint, b", "a, b, c")) {
      assertThatThrownBy(() -> rows.assertColumns(columns))
          .isInstanceOf(AssertionFailedError.class)
          .hasMessageContaining("actual:   [a INTEGER, b VARCHAR]");
    }
    assertThatThrownBy(() -> rows.assertRows("a | c\n1 | x"))
        .hasMessageContaining("The columns differ");
    assertThatThrownBy(() -> rows.assertRows(row(1))).hasMessageContaining("has 1 values");
  }

  @Test
  void assertsUsageErrors() {
    harness.table("t", "k text, v integer", row("a", 2), row("a", 1));
    harness.assertUsageError("ordered_first(ON t PARTITION BY k)", "needs an ORDER BY");
    assertThatThrownBy(
            () -> harness.assertUsageError("ordered_first(ON t PARTITION BY k)", "other words"))
        .hasMessageContainingAll("other words", "needs an ORDER BY");
    assertThatThrownBy(() -> harness.assertUsageError("total(ON t PARTITION BY k)", ""))
        .hasMessageContainingAll("but the query gave", "a | 3.0");
    assertThatThrownBy(
            () -> harness.assertUsageError("SELECT * FROM total(ON typo PARTITION BY k)", ""))
        .hasMessageContaining("another kind of error");
  }

  @Test
  void aFunctionsExceptionLeadsToItsOwnLine() {
    harness.table("t", "k text, v integer", row("a", 2), row("a", 1));
    String call = "expects_ascending(ON t PARTITION BY k ORDER BY v DESC)";
    assertThat(harness.assertThrows(IllegalStateException.class, call)).hasMessage("went down");
    assertThatThrownBy(() -> harness.assertThrows(ArithmeticException.class, call))
        .isInstanceOf(AssertionFailedError.class);
    for (String query :
        List.of("FROM " + call, "FROM twice(ON (SELECT result AS v FROM " + call + "))")) {
      assertThatThrownBy(() -> harness.query(query))
          .isInstanceOf(AssertionFailedError.class)
          .hasMessageContainingAll("expects_ascending on key", "Subjects.java:", "^")
          .rootCause()
          .satisfies(
              cause ->
                  assertThat(cause.getStackTrace()[0].getClassName())
                      .isEqualTo(Subjects.ExpectsAscending.class.getName()));
    }
  }

  @Test
  void checksMoreCallsThanTheEngineStartsEarly() {
    harness.table("t", "k text, v integer", row("a", 1), row("b", 2));
    String six = "FROM total(ON t PARTITION BY k) UNION ALL ".repeat(6);
    assertThat(harness.query(six + "FROM t").list()).hasSize(14);
    assertThatThrownBy(() -> harness.query(six + "FROM leaky_total(ON t PARTITION BY k)"))
        .hasMessageContaining("leaky_total gave a different answer");
  }

  @Test
  void saysWhichMethodRunsWhat() {
    assertThatThrownBy(() -> harness.query("CREATE TABLE t (a integer)"))
        .hasMessageContaining("execute()");
    assertThatThrownBy(() -> harness.query("twice(ON t)")).hasMessageContaining("call()");
    assertThatThrownBy(() -> new Harness(String.class).query("SELECT 1"))
        .hasMessageContaining("java.lang.String is not a function");
  }
}
