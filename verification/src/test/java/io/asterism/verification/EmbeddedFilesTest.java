package io.asterism.verification;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Files that are named after ON, as the embedded engine reads them. */
class EmbeddedFilesTest {
  @Nested
  class Csv extends CsvCases {
    Csv() {
      super("duckdb");
    }
  }

  @Nested
  class CsvRoundTrip extends CsvRoundTripCases {
    CsvRoundTrip() {
      super("duckdb");
    }
  }

  @Nested
  class Json extends JsonCases {
    Json() {
      super("duckdb");
    }
  }

  @Nested
  class FilePattern extends FilePatternCases {
    FilePattern() {
      super("duckdb");
    }
  }

  @Nested
  class OnlyHere extends FileCases {
    OnlyHere() {
      super("duckdb");
    }

    @Test
    void timesOfDayAndNanosecondsHaveTypes() throws IOException {
      write("t.csv", "a,b\n10:30,2024-01-01 10:30:00.123456789\n");
      assertThat(columns("t.csv")).isEqualTo("a TIME, b TIMESTAMP_NS");
      assertThat(rows("t.csv")).containsExactly("10:30:00 | 2024-01-01 10:30:00.123456789");
    }

    @Test
    void whatTheEnginesReaderRefusesIsNamed() throws IOException {
      write("mixed.csv", "n,d\n" + "1,2\n".repeat(21_000) + "3,4\r\n5,6\n");
      write("spaces.csv", "n,d\n" + "1,2\n".repeat(21_000) + "  \n");
      assertRefused("mixed.csv", "mixed line ends");
      assertRefused("spaces.csv", "Line: 21002\nThe line has only spaces");
    }

    @Test
    void aJsonRowMayExceedTheEnginesUsualLimit() throws IOException {
      String quarter = "\"" + "x".repeat(9 << 20) + "\"";
      write("t.json", "{\"a\":[%1$s,%1$s,%1$s,%1$s]}".formatted(quarter));
      assertThat(rows("len(a)", "t.json")).containsExactly("4");
    }

    @Test
    void aDecodedCopyGoesWhenItsStatementEnds() throws IOException {
      write("t.csv", "a,b\né,2\n".getBytes(UTF_16));
      Path spill = Path.of(client.value("SELECT current_setting('temp_directory')"));
      assertThat(rows("t.csv")).containsExactly("é | 2");
      try (Stream<Path> left = Files.list(spill)) {
        assertThat(left).containsExactly(spill.resolve("owner.lock"));
      }
    }
  }
}
