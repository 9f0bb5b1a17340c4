package io.asterism.duckdb.capi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.transfer.TextRows;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tries the binding against the library itself, since a wrong signature would compile. */
class BindingTest {
  private final DuckInstance instance = new DuckInstance(":memory:", Map.of("threads", "4"));
  private final DuckConnection connection = instance.connect();

  @AfterEach
  void close() {
    connection.close();
    instance.close();
  }

  private static List<List<String>> rows(DuckConnection on, String sql) {
    try (DuckResult result = on.execute(sql)) {
      return TextRows.of(result);
    }
  }

  /** The numbers below a count, each as that many x's modulo 40, in batches of 100. */
  private record Strings(long estimatedRows, AtomicLong batches, IntConsumer onBatch)
      implements TableFunction.Table {
    @Override
    public List<Field> columns() {
      return List.of(new Field("n", "BIGINT"), new Field("text", "VARCHAR"));
    }

    @Override
    public TableFunction.Scanner scan(List<Integer> wanted) {
      return new TableFunction.Scanner() {
        private long batch;

        @Override
        public int next() {
          batch = batches.getAndIncrement();
          onBatch.accept((int) batch);
          return batch * 100 < estimatedRows ? 100 : 0;
        }

        @Override
        public void write(int column, OutputVector vector) {
          int[] offsets = new int[101];
          long[] numbers = new long[100];
          for (int row = 0; row < 100; row++) {
            numbers[row] = batch * 100 + row;
            offsets[row + 1] = offsets[row] + (int) (numbers[row] % 40);
          }
          if (wanted.get(column) == 0) {
            vector.data(Long.BYTES).asLongBuffer().put(numbers);
          } else {
            vector.putStrings("x".repeat(offsets[100]).getBytes(UTF_8), offsets, 0);
          }
        }

        @Override
        public long batchIndex() {
          return batch;
        }
      };
    }
  }

  private void registerStrings(IntConsumer onBatch) {
    TableFunctions.register(
        connection,
        "strings",
        List.of("BIGINT"),
        arguments -> new Strings(Long.parseLong(arguments.get(0)), new AtomicLong(), onBatch));
  }

  @Test
  void aTableFunctionsRowsKeepTheirOrderAndCompareEqualOnManyThreads() {
    registerStrings(batch -> {});
    connection.run("CREATE TABLE t AS FROM strings(300000)");
    assertThat(
            rows(
                connection,
                "SELECT count(*) FROM t WHERE n = rowid AND text = repeat('x', n % 40)"))
        .containsExactly(List.of("300000"));
    assertThat(rows(connection, "SELECT count(DISTINCT text) FROM strings(1000)"))
        .containsExactly(List.of("40"));
  }

  @Test
  void anErrorInACallbackFailsTheStatementAndLeavesNothingHeld() {
    registerStrings(
        batch -> {
          if (batch == 50) {
            throw new StackOverflowError("at batch 50");
          }
        });
    int held = Callbacks.objectsHeld();
    assertThatThrownBy(() -> rows(connection, "SELECT sum(n) FROM strings(100000)"))
        .isInstanceOf(EngineException.class)
        .hasMessageContaining("at batch 50");
    assertThat(rows(connection, "SELECT 1")).containsExactly(List.of("1"));
    assertThat(Callbacks.objectsHeld()).isEqualTo(held);
  }

  @Test
  void aSinkGetsEveryRowOnceEvenIfItsValuesAreConstantOrNull() {
    AtomicLong taken = new AtomicLong();
    List<String> bound = new ArrayList<>();
    SinkFunction.register(
        connection,
        "sink",
        (name, types) -> {
          bound.add(name + types);
          return chunk -> taken.addAndGet(chunk.size());
        });
    int held = Callbacks.objectsHeld();

    connection.run("SELECT last(sink('a', 1, NULL::DATE)) FROM range(5000)");
    connection.run("SELECT last(sink('b', k)) FROM (SELECT ['x'] AS k)");

    assertThat(taken).hasValue(5001);
    assertThat(bound).containsExactly("a[INTEGER, DATE]", "b[VARCHAR[]]");
    assertThat(Callbacks.objectsHeld()).isEqualTo(held);
  }

  private record Filtered(List<Expression> offered) implements TableFunction.FilteredTable {
    @Override
    public List<Field> columns() {
      return List.of(
          new Field("unused", "DATE"), new Field("a", "INTEGER"), new Field("b", "INTEGER"));
    }

    @Override
    public long estimatedRows() {
      return 1;
    }

    @Override
    public boolean applies(List<Expression> filters) {
      return offered.addAll(filters);
    }

    @Override
    public TableFunction.Scanner scan(List<Integer> columns) {
      throw new IllegalStateException("it is only explained");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a = 1                    | =(#1, 1)
          a <> 1                   | !=(#1, 1)
          b < 1                    | <(#2, 1)
          b > 1                    | >(#2, 1)
          b <= 1                   | <=(#2, 1)
          b >= 1                   | >=(#2, 1)
          a IS DISTINCT FROM b     | IS DISTINCT FROM(#1, #2)
          a IS NOT DISTINCT FROM b | IS NOT DISTINCT FROM(#1, #2)
          a IS NULL                | IS NULL(#1)
          a IS NOT NULL            | IS NOT NULL(#1)
          a IN (1, 5, NULL)        | IN(#1, 1, 5, null)
          a BETWEEN 1 AND 5        | BETWEEN(#1, 1, 5)
          a = 1 AND b = 2 OR a = 3 | OR(AND(=(#1, 1), =(#2, 2)), =(#1, 3))
          abs(a) = 1               | =(abs()(#1), 1)
          a NOT IN (1, 5)          | ?
          """)
  void aTableIsOfferedItsFilters(String filter, String expected) {
    List<Expression> offered = new ArrayList<>();
    TableFunctions.register(connection, "filtered", List.of(), none -> new Filtered(offered));

    assertThat(rows(connection, "EXPLAIN SELECT b FROM filtered() WHERE " + filter).toString())
        .doesNotContain("Filter ─");
    assertThat(offered).map(BindingTest::written).contains(expected);
  }

  private static String written(Expression expression) {
    if (expression instanceof Expression.Operation operation) {
      List<String> operands = operation.operands().stream().map(BindingTest::written).toList();
      return operation.name() + "(" + String.join(", ", operands) + ")";
    } else if (expression instanceof Expression.Column column) {
      return "#" + column.index();
    }
    return expression instanceof Expression.Constant constant
        ? String.valueOf(constant.text())
        : "?";
  }

  @Test
  void parametersKeepTheirValuesAndTypes() {
    List<Object> values =
        Arrays.asList(
            null,
            "é\0",
            (short) 1,
            2,
            3L,
            0.1f,
            0.1,
            true,
            new byte[] {0, -1},
            new BigDecimal("-1.50"),
            LocalDate.of(-43, 3, 15),
            Instant.parse("2026-05-01T10:30:00.123456Z"));
    connection.run("SET TimeZone = 'Asia/Tokyo'");
    try (PreparedQuery query =
        connection.prepare("SELECT typeof($1) || ' ' || coalesce($1::TEXT, '-')")) {
      assertThat(values)
          .map(
              value -> {
                try (DuckResult result = query.execute(Arrays.asList(new Object[] {value}))) {
                  return TextRows.of(result).get(0).get(0);
                }
              })
          .containsExactly(
              "\"NULL\" -",
              // A string takes the type that its place needs, as a literal does.
              "UNKNOWN é\0",
              "SMALLINT 1",
              "INTEGER 2",
              "BIGINT 3",
              "FLOAT 0.1",
              "DOUBLE 0.1",
              "BOOLEAN true",
              "BLOB \\x00\\xFF",
              "DECIMAL(3,2) -1.50",
              "DATE 0044-03-15 (BC)",
              "TIMESTAMP WITH TIME ZONE 2026-05-01 19:30:00.123456+09");
    }
  }

  @Test
  void aPivotHasItsColumnsAndAChangeItsCount() {
    connection.run("CREATE TABLE t AS SELECT range % 2 AS k, range AS v FROM range(4)");
    assertThat(connection.describe("PIVOT t ON k USING max(v)").columns()).isEmpty();
    try (DuckResult pivot = connection.execute("PIVOT t ON k USING max(v)")) {
      assertThat(pivot.columns())
          .containsExactly(new Field("0", "BIGINT"), new Field("1", "BIGINT"));
      assertThat(TextRows.of(pivot)).containsExactly(List.of("2", "3"));
    }
    try (DuckResult insert = connection.execute("INSERT INTO t VALUES (7, 8)")) {
      assertThat(insert.kind()).isEqualTo(DuckResult.Kind.COUNT);
      assertThat(insert.drain()).isEqualTo(1);
    }
  }

  @Test
  void aSessionsSettingsAndValuesAreCopied() {
    connection.run("SET TimeZone = 'Asia/Tokyo'; SET integer_division = true");
    try (DuckConnection other = instance.connect()) {
      List<String> changed = SessionCopy.changedSettings(connection, other);
      changed.forEach(name -> SessionCopy.copySetting(name, connection, other));
      SessionCopy.copyValue("SELECT [1.50]", connection, "SET VARIABLE v = $1", other);

      assertThat(changed).containsExactlyInAnyOrder("TimeZone", "integer_division");
      assertThat(rows(other, "SELECT current_setting('TimeZone'), 7 / 2, getvariable('v')"))
          .containsExactly(List.of("Asia/Tokyo", "3", "[1.50]"));
    }
  }
}
