package io.asterism.verification;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.planner.sql.Quoting;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What COPY writes, ON reads back, without being told how it was written. */
abstract class CsvRoundTripCases extends FileCases {
  private static final List<String> DELIMITERS = List.of(",", ";", "|", "\t");
  private static final List<String> PIECES =
      List.of(
          ",", ", ", ";", "|", "\t", "\"", "\"\"", "'", "\n", "\r\n", "\r", "\n\n", " ", "  ", "#",
          "\\", "\\\"", "word", "é", "😀", "sep=;", "null");
  private static final int[] ROW_COUNTS = {1, 2, 3, 10, 400};

  private enum Type {
    VARCHAR,
    BIGINT,
    DOUBLE,
    DATE,
    BOOLEAN
  }

  CsvRoundTripCases(String engine) {
    super(engine);
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("csv.seeds", 48));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCopiedTableComesBack(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    String delimiter = DELIMITERS.get(seed % DELIMITERS.size());
    List<Type> types =
        Stream.generate(() -> Type.values()[random.nextBoolean() ? 0 : random.nextInt(5)])
            .limit(1 + random.nextInt(5))
            .toList();
    // Few kinds of piece make rows that look alike under a wrong delimiter.
    List<String> pieces =
        random.ints(1 + random.nextInt(6), 0, PIECES.size()).mapToObj(PIECES::get).toList();
    List<List<String>> table = new ArrayList<>();
    for (int rows = ROW_COUNTS[random.nextInt(ROW_COUNTS.length)]; table.size() < rows; ) {
      // One column shows no delimiter, so its first value must not look like a header below a
      // title.
      boolean plain = types.size() == 1 && table.isEmpty();
      List<String> row = new ArrayList<>();
      types.forEach(type -> row.add(value(type, plain ? List.of("word") : pieces, random)));
      // A row of nothing but NULLs and spaces is an empty row, which is left out.
      if (row.stream().anyMatch(cell -> cell != null && !cell.matches("[ \t]+"))) {
        table.add(row);
      }
    }
    copy(query(types, table), "t.csv", "DELIMITER " + Quoting.string(delimiter));

    assertThat(rows("t.csv"))
        .as("%s between %s", types, delimiter)
        .containsExactlyInAnyOrderElementsOf(table.stream().map(CsvRoundTripCases::shown).toList());
  }

  private static String value(Type type, List<String> pieces, Random random) {
    if (random.nextInt(8) == 0) {
      return null;
    }
    return switch (type) {
      case VARCHAR ->
          random.ints(random.nextInt(5), 0, pieces.size()).mapToObj(pieces::get).collect(joining());
      case BIGINT -> String.valueOf(random.nextLong() >> random.nextInt(64));
      case DOUBLE -> BigDecimal.valueOf(random.nextInt(100_000) * 10L + 5, 2).toPlainString();
      case DATE -> LocalDate.ofEpochDay(random.nextInt(30_000)).toString();
      case BOOLEAN -> String.valueOf(random.nextBoolean());
    };
  }

  private static String query(List<Type> types, List<List<String>> table) {
    String values =
        table.stream()
            .map(
                row ->
                    row.stream()
                        .map(cell -> cell == null ? "NULL" : Quoting.string(cell))
                        .collect(joining(", ", "(", ")")))
            .collect(joining(", "));
    return IntStream.range(0, types.size())
        .mapToObj(i -> "CAST(col%d AS %s) AS c%1$d".formatted(i, types.get(i)))
        .collect(joining(", ", "SELECT ", " FROM (VALUES " + values + ")"));
  }

  private static String shown(List<String> row) {
    return row.stream()
        .map(cell -> cell == null ? "NULL" : cell.isEmpty() ? "(empty)" : cell)
        .collect(joining(" | "));
  }
}
