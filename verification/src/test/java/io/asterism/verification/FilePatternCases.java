package io.asterism.verification;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files of a pattern make one table, which loses nothing of any of them. */
abstract class FilePatternCases extends FileCases {
  FilePatternCases(String engine) {
    super(engine);
  }

  private void save(String query, String name, String format) throws Exception {
    copy(query, name + "." + format, "FORMAT " + format);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          **/*.csv     | 0 1 2 3 4 5 6
          */*.csv      | 1 3 4 5
          a/**/*.csv   | 1 2 5
          */**/two.csv | 2
          *.csv        | 0 6
          [!a]*/*.csv  | 3 4
          x[[]1]/?.csv | 4
          a/.five.csv  | 5""")
  void aPatternMatchesAtEveryDepth(String pattern, String values) throws Exception {
    String[] names = {"zero", "a/one", "a/b/two", ".hidden/three", "x[1]/4", "a/.five", "_six"};
    for (int i = 0; i < names.length; i++) {
      write(names[i] + ".csv", "v\n" + i + "\n");
    }
    Files.createSymbolicLink(folder.resolve("a/b/again"), folder.resolve("a"));
    assertThat(rows(pattern)).containsExactlyInAnyOrder(values.split(" "));
  }

  @Test
  void parquetFilesAreFoundAtEveryDepthAndInATablesFolder() throws Exception {
    save("SELECT 0 AS v", "t.parquet/zero", "parquet");
    save("SELECT 1 AS v", "t.parquet/a/one", "parquet");
    save("SELECT 2 AS v", "t.parquet/a/b/two", "parquet");
    assertThat(rows("t.parquet/**/*.parquet")).containsExactlyInAnyOrder("0", "1", "2");

    write("t.parquet/_SUCCESS", "");
    save("SELECT 3 AS v", "t.parquet/_temporary/0/unfinished", "parquet");
    assertThat(rows("t.parquet")).containsExactlyInAnyOrder("0", "1", "2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void columnsAreMatchedByNameAndWidened(String format) throws Exception {
    save("SELECT 1 AS id, 2 AS amount, 'x' AS early", "a", format);
    save("SELECT 2.6::DOUBLE AS amount, 4294967297 AS id, 'y' AS late", "b", format);
    save("SELECT 3 AS id", "c", format);

    assertThat(columns("*." + format))
        .isEqualTo("id BIGINT, amount DOUBLE, early VARCHAR, late VARCHAR");
    assertThat(rows("*." + format))
        .containsExactlyInAnyOrder(
            "1 | 2.0 | x | NULL", "4294967297 | 2.6 | NULL | y", "3 | NULL | NULL | NULL");
  }

  @Test
  void typesThatNoOneTypeHoldsAreRefusedByFileName() throws Exception {
    save("SELECT 9007199254740993 AS v", "a", "parquet");
    save("SELECT 2.6 AS v", "b", "parquet");
    assertThat(rows("*.parquet")).containsExactlyInAnyOrder("9007199254740993.0", "2.6");

    save("SELECT 2.6::DOUBLE AS v", "c", "parquet");
    assertRefused("*.parquet", "c.parquet: its column v is DOUBLE", "a.parquet");

    save("SELECT {'x': 1} AS s", "nested/a", "parquet");
    save("SELECT {'x': 1, 'y': 2} AS s", "nested/b", "parquet");
    assertRefused("nested/*.parquet", "b.parquet: its column s is STRUCT");
  }

  @Test
  void eachCsvFileHasItsOwnDialect() throws Exception {
    write("k=1/a.csv", "x;y\n1;20\n");
    write("k=2/b.csv", "Export\n\ny,X\r\n30,4\r\n \r\n");
    write("k=3/c.csv", "x\ty\n5\t60\n".getBytes(UTF_16));
    write("k=4/d.csv", "");
    write("k=5/e.csv", "x,y\n");
    assertThat(rows("*/*.csv")).containsExactlyInAnyOrder("1 | 20 | 1", "4 | 30 | 2", "5 | 60 | 3");
  }

  @Test
  void aLaterFileMayHaveLinesOfSpaces() throws Exception {
    write("a.csv", "x,y\n" + "1,2\n".repeat(21_000));
    write("b.csv", "x,y\n" + "1,2\n".repeat(50) + "  \n");
    assertThat(rows("count(*)", "*.csv")).containsExactly("21050");
  }

  @Test
  void aHeaderThatIsNotTextIsNotTakenForThatOfTheOtherFiles() throws Exception {
    write("k=1/a.csv", "a,b\nx,y\n");
    write("k=2/a.csv", "é,a\ny,x\n".getBytes(ISO_8859_1));
    assertRefused("*/a.csv", "k=2/a.csv: line 1 is not UTF-8 text");
  }

  @Test
  void foldersThatNameOneColumnTwiceAreRefused() throws Exception {
    write("k=1/K=2/a.csv", "a,b\nx,y\n");
    assertRefused("k=1/K=2/a.csv", "two of its folders name one column");
  }

  @Test
  void aFileThatIsNotMoreOfTheTableIsRefusedByName() throws Exception {
    write("a.csv", "name,city\n" + "ann,1\n".repeat(21_000));
    write("b.csv", "name,city\nbob,2.6\n");
    assertRefused("*.csv", "b.csv: the first rows of the column city are whole numbers");

    write("b.csv", "bob,Oslo\ncy,Rome\n");
    assertRefused("*.csv", "b.csv: it shares no column with", "a.csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void foldersGiveColumnsThatKeepTheirValues(String format) throws Exception {
    save("SELECT 7::BIGINT AS v", "zip=00501/k=NULL/day=2026-01-02/s=a%20b+c/f", format);
    save("SELECT 8::BIGINT AS v", "zip=501/k=2/day=__HIVE_DEFAULT_PARTITION__/s=NULL/f", format);

    assertThat(columns("**/*." + format))
        .isEqualTo("v BIGINT, day DATE, k BIGINT, s VARCHAR, zip VARCHAR");
    assertThat(rows("**/*." + format))
        .containsExactlyInAnyOrder(
            "7 | 2026-01-02 | NULL | a b+c | 00501", "8 | NULL | 2 | NULL | 501");
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "json", "parquet"})
  void aFolderCountsForOneFileAndHidesItsColumn(String format) throws Exception {
    save("SELECT 'own' AS k, 7::BIGINT AS v", "k=1/a", format);
    assertThat(rows("k=1/a." + format)).containsExactly("1 | 7");

    save("SELECT 7::BIGINT AS v", "k=1/a", format);
    save("SELECT 8::BIGINT AS v", "b", format);
    assertThat(rows("v, k", "**/*." + format)).containsExactlyInAnyOrder("7 | 1", "8 | NULL");
  }
}
