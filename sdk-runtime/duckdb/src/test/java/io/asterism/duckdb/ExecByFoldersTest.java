package io.asterism.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.error.QueryException;
import io.asterism.planner.sql.Quoting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A source in parentheses is never taken for folders, so it gives the answers to compare with. */
class ExecByFoldersTest {
  private static final List<List<String>> FOLDER_VALUES =
      List.of(
          List.of("1", "2", "10", "-3", "%31", "NULL", "__HIVE_DEFAULT_PARTITION__"),
          List.of("1", "01", "001", "2", "NULL", ""),
          List.of("a%20b", "a b", "B", "it's", "%2F%22%0A", "é", "__HIVE_DEFAULT_PARTITION__"),
          List.of("x[1]", "x1", "y", "null"),
          List.of("2026-01-02", "2026-1-2", "2025-12-31", "NULL"));

  private static final List<String> FILTERS =
      List.of(
          "",
          "FROM keys WHERE a IS NULL OR a::VARCHAR < '2'",
          "FROM keys WHERE false",
          "SELECT * FROM keys ORDER BY ALL LIMIT 2",
          "FROM keys ORDER BY ALL DESC NULLS FIRST LIMIT 3",
          "FROM keys ORDER BY ALL LIMIT 2 OFFSET 1",
          "FROM keys WHERE a < (SELECT max(a) FROM keys)",
          "FROM keys QUALIFY dense_rank() OVER (ORDER BY a) % 2 = 0");

  @TempDir Path root;
  private final Client client = new Client("vworkers", 3, "batch_rows", 1);

  @AfterEach
  void disconnect() {
    client.close();
  }

  private void write(String file, String query) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    client.run("COPY (" + query + ") TO " + Quoting.string(root.resolve(file).toString()));
  }

  private String pattern(String glob) {
    return Quoting.string(root + "/" + glob);
  }

  private static String call(String source, String keysAndOrder, String filter) {
    return "FROM exec_by(ON %s PARTITION BY %s Function('list_rows') %s)"
        .formatted(
            source,
            keysAndOrder,
            filter.isEmpty() ? "" : "KeyFilter(" + Quoting.string(filter) + ")");
  }

  /** Returns each key with its rows, which are sorted here unless the call orders them. */
  private List<String> answer(String source, String keysAndOrder, String filter) {
    String rows =
        keysAndOrder.contains("ORDER") ? "listed" : "list_sort(string_split(listed, ' '))";
    return client.run(
        "SELECT * REPLACE (%s AS listed) %s ORDER BY ALL"
            .formatted(rows, call(source, keysAndOrder, filter)));
  }

  private String explained(String source, String keysAndOrder, String filter) {
    return String.join("\n", client.run("EXPLAIN " + call(source, keysAndOrder, filter)))
        .lines()
        .filter(line -> line.startsWith("  folders: "))
        .map(line -> line.substring("  folders: ".length()))
        .findFirst()
        .orElse("general");
  }

  private void assertSameAnswer(String source, String keysAndOrder, String filter, String plan) {
    assertThat(explained(source, keysAndOrder, filter)).contains(plan);
    assertThat(answer(source, keysAndOrder, filter))
        .as(call(source, keysAndOrder, filter))
        .isEqualTo(answer("(FROM " + source + ")", keysAndOrder, filter));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          parquet | k                 | FROM keys WHERE k IN (9, 10)     | 2 of 30 files, read in key order, with no sort
          parquet | k ORDER BY v DESC | SELECT k FROM keys WHERE k >= 28 | 2 of 30 files, sorted in 2 runs of whole keys
          parquet | k                 | FROM keys ORDER BY k LIMIT 5     | 5 of 30 files, read in key order, with no sort
          csv     | k ORDER BY v      | FROM keys WHERE k IN (9, 10)     | 2 of 30 files, sorted together
          csv     | k                 | FROM keys ORDER BY k LIMIT 5     | 5 of 30 files, sorted together""")
  void theFilesOfOtherKeysAreNotRead(String format, String keys, String filter, String plan)
      throws IOException {
    for (int k = 0; k < 30; k++) {
      String rows = k == 2 ? "0" : "300";
      write(
          "k=" + k + "/data." + format, "SELECT hash(range) % 99999 AS v FROM range(" + rows + ")");
    }
    String source = pattern("*/*." + format);
    String general = "(FROM " + source + ")";
    List<String> expected = answer(general, keys, filter);
    for (int k : List.of(6, 7, 8, 27)) {
      Files.write(root.resolve("k=" + k + "/data." + format), new byte[] {'v', '\n', -1, -2, '\n'});
    }
    assertThat(answer(source, keys, filter)).isNotEmpty().isEqualTo(expected);
    assertThat(explained(source, keys, filter)).isEqualTo(plan);
    assertThatThrownBy(() -> answer(source, keys, "")).isInstanceOf(QueryException.class);
  }

  static IntStream seeds() {
    return IntStream.range(0, 15);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomFoldersGiveTheGeneralAnswer(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    String format = seed % 4 == 3 ? "csv" : "parquet";
    List<String> outer = FOLDER_VALUES.get(seed % FOLDER_VALUES.size());
    List<String> inner = pick(random, FOLDER_VALUES);
    for (int file = 0; file < 12; file++) {
      write(
          "a=%s/b=%s/%d.%s".formatted(pick(random, outer), pick(random, inner), file, format),
          "SELECT range * 12 + %d AS v FROM range(%d)".formatted(file, random.nextInt(3) * 2));
    }
    for (int i = 0; i < 4; i++) {
      String keys = pick(random, List.of("a", "a, b", "b, a", "A"));
      String filter = FILTERS.get((seed * 4 + i) % FILTERS.size());
      assertSameAnswer(
          pattern("**/*." + format),
          keys + pick(random, List.of("", " ORDER BY v DESC")),
          filter,
          filter.isEmpty() && format.equals("csv") ? "general" : " of 12 files");
    }
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          read_parquet(%s, hive_partitioning = true, file_row_number := true) | k | with no sort
          read_parquet([%1$s, %1$s])                      | k    | 4 of 6 files
          read_parquet(%s, union_by_name = true)          | k    | sorted together
          read_parquet(%s, filename = true)               | k    | sorted together
          read_parquet(%s, hive_partitioning = false)     | k    | general
          read_parquet(%s, hive_types = {'k': 'TINYINT'}) | k    | general
          read_parquet(%s, hive_types_autocast = false)   | k    | general
          read_parquet(%s)                                | k, v | general
          read_parquet(%s)         | k ORDER BY v - avg(v) OVER () | general""")
  void optionsAndUnlikeFilesKeepTheirMeaning(String source, String keys, String plan)
      throws IOException {
    // To the engine's reader, the first file decides the columns, and each file has a k that its
    // folder hides.
    write("k=1/data.parquet", "SELECT 7 AS k, 1 AS v");
    write("k=2/data.parquet", "SELECT 'extra' AS w, 2.4 AS v, 7 AS k");
    write("k=3/data.parquet", "SELECT 8 AS k, 3::BIGINT AS v");
    assertSameAnswer(
        source.formatted(pattern("*/*.parquet")), keys, "FROM keys WHERE k::INTEGER > 1", plan);
  }

  @Test
  void filesThatDifferAreWidenedWhicheverKeysAreChosen() throws IOException {
    write("k=1/data.parquet", "SELECT 1 AS v");
    write("k=2/data.parquet", "SELECT 2.4 AS v, 'extra' AS w");
    assertThat(answer(pattern("*/*.parquet"), "k", "FROM keys WHERE k = 2"))
        .singleElement()
        .asString()
        .contains("2.4:2:extra");
  }

  @Test
  void largeFilesStayInKeyOrderOnManyThreads() {
    try (Client large = new Client("vworkers", 3)) {
      large.run(
          """
          COPY (SELECT range %% 12 AS k, range AS v FROM range(600000)) TO %s
            (FORMAT parquet, PARTITION_BY k, ROW_GROUP_SIZE 5000);
          SET threads = 8"""
              .formatted(pattern("")));
      assertThat(
              large.value(
                  """
                  SELECT count(*), count(DISTINCT k) FILTER (k = v %% 12) FROM exec_by(
                    ON %s PARTITION BY k Function('first_row'))"""
                      .formatted(pattern("*/*.parquet"))))
          .isEqualTo("12 | 12");
    }
  }

  @Test
  void manyFoldersWithoutRowsAreNotAmongTheFirstKeys() throws IOException {
    for (int k = 0; k < 12; k++) {
      write("k=" + k + "/data.parquet", "SELECT 1 AS v WHERE " + (k > 9));
    }
    assertSameAnswer(pattern("*/*.parquet"), "k", "FROM keys ORDER BY k LIMIT 1", "1 of 12");
  }

  @Test
  void theSessionsTablesAndCollationCount() throws IOException {
    write("k=a/data.parquet", "SELECT 1 AS v");
    write("k=B/data.parquet", "SELECT 2 AS v");
    write("k=b%20/data.parquet", "SELECT 3 AS v");
    String source = pattern("*/*.parquet");
    client.run("BEGIN; CREATE TEMP TABLE todo AS SELECT 'B' AS k");
    assertSameAnswer(source, "k ORDER BY v", "FROM keys WHERE k IN (FROM todo)", "1 of 3");
    assertSameAnswer(source, "k", "FROM echo(ON todo)", "general");
    client.run("COMMIT; SET default_collation = 'nocase'");
    assertSameAnswer(source, "k", "FROM keys WHERE k = 'b'", "general");
  }

  @Test
  void aPatternThatMatchesNothingIsTheEnginesError() {
    assertThatThrownBy(() -> answer(pattern("*/*.parquet"), "k", "FROM keys"))
        .hasMessageContaining("No files found");
  }
}
