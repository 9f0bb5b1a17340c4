package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that are named after ON, as Spark reads them. */
class SparkFilesTest {
  @Nested
  class Csv extends CsvCases {
    Csv() {
      super("spark");
    }
  }

  @Nested
  class CsvRoundTrip extends CsvRoundTripCases {
    CsvRoundTrip() {
      super("spark");
    }
  }

  @Nested
  class Json extends JsonCases {
    Json() {
      super("spark");
    }
  }

  @Nested
  class FilePattern extends FilePatternCases {
    FilePattern() {
      super("spark");
    }
  }

  @Nested
  class OnlyHere extends FileCases {
    OnlyHere() {
      super("spark");
    }

    @Test
    void aTypeThatSparkLacksIsTextWithAWarning() throws IOException {
      write("t.csv", "a,b\n1,2024-01-01 10:30:00.123456789\n");
      assertThat(rows("t.csv")).containsExactly("1 | 2024-01-01 10:30:00.123456789");
      assertThat(warnings("t.csv")).singleElement().asString().contains("no type TIMESTAMP_NS");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet", "json", "orc"})
    void aTableThatSparkWroteIsReadByItsFolder(String format) {
      LocalSpark.session()
          .sql("SELECT * FROM VALUES ('00501', 1, 7), ('501', 2, 8) AS t(zip, n, v)")
          .coalesce(1)
          .write()
          .option("header", true)
          .partitionBy("zip", "n")
          .format(format)
          .save(folder.resolve("t").toString());
      assertThat(rows("zip, n + v", "t (FORMAT " + format + ")"))
          .containsExactlyInAnyOrder("00501 | 8", "501 | 10");
    }

    @Test
    void theQuotesThatSparkWritesAreReadWithAnOption() {
      LocalSpark.session()
          .sql("SELECT 1 AS n, 'say \"hi\", a\\\\b' AS s")
          .write()
          .option("header", true)
          .csv(folder.resolve("t.csv").toString());
      assertRefused("t.csv", "(QUOTING backslash)");
      assertThat(rows("t.csv (QUOTING backslash)")).containsExactly("1 | say \"hi\", a\\b");
    }

    @Test
    void whatSparkCannotReadIsRefusedByName() throws Exception {
      copy("SELECT uuid() AS v", "ids.parquet", "FORMAT parquet");
      assertRefused("ids.parquet", "ids.parquet", "UUID");
      write("10:30.csv", "a\n1\n");
      assertRefused("*.csv", "colon", "10:30.csv");
    }

    @ParameterizedTest
    @ValueSource(strings = {".hidden.parquet", "_2024.parquet"})
    void aParquetFileThatSparkWouldSkipIsRefused(String name) throws Exception {
      copy("SELECT 1 AS v", "2023.parquet", "FORMAT parquet");
      copy("SELECT 2 AS v", name, "FORMAT parquet");
      assertRefused("*.parquet", name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "parquet"})
    void filesAreNotOverwrittenWhileTheyAreRead(String format) throws Exception {
      copy("SELECT 1 AS a", "t/k=2/a." + format, "FORMAT " + format);
      String overwrite =
          "INSERT OVERWRITE DIRECTORY '%1$s/t' USING %2$s SELECT * FROM echo(ON '%1$s/t/*/*.%2$s')";
      assertThatThrownBy(() -> client.run(overwrite.formatted(folder, format)))
          .hasMessageContaining("also being read from");
      assertThat(rows("t/*/*." + format)).containsExactly("1 | 2");
    }
  }
}
