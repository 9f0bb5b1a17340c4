package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.ChildJvm;
import io.asterism.duckdb.testing.Client;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Memory does not grow with rows, partitions, groups or output: each of these is far past 768 MB.
 */
@Timeout(300)
@Tag("long")
class MemoryTest {
  @TempDir Path temp;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          one huge key beside small ones; SELECT count(*), max(t), sum(t) FROM count_rows(ON (SELECT greatest(0, range - 19999999) AS k, repeat('x', 20) || range AS s FROM range(20001000)) AS t PARTITION BY k ORDER BY s); 1001 | 20000000 | 20001000
          a huge key read second side first; SELECT a, b FROM count_rows(ON range(20000000) AS a PARTITION BY 1 ON range(20000000) AS b PARTITION BY 1); 20000000 | 20000000
          echoing 50M rows; SELECT sum(a), sum(b) FROM echo(ON (SELECT range AS a, 1 AS b FROM range(50000000))); 1249999975000000 | 50000000
          emitting 50M rows from one; SELECT sum(n) FROM generate(ON range(1) Rows(50000000)); 1249999975000000
          a dimension larger than the heap; SELECT total FROM add_dimension(ON range(1) AS facts ON range(50000000) AS dim DIMENSION); 1249999975000000
          a group for each of 10M rows; SELECT count(*), sum(s) FROM (SELECT my_sum(range) AS s FROM range(10000000) GROUP BY range); 10000000 | 49999995000000
          states that grow with their rows; SELECT sum(len(l)) FROM (SELECT my_list(range) AS l FROM range(10000000) GROUP BY range % 5000); 10000000
          one huge match, in both modes; WITH t AS NOT MATERIALIZED (FROM range(5000000)) SELECT * FROM npath(ON t PARTITION BY 1 ORDER BY range Mode(OVERLAPPING) Pattern('^A+') Symbols(TRUE AS A) Result(LAST(range OF A))) a, npath(ON t PARTITION BY 1 ORDER BY range Mode(NONOVERLAPPING) Pattern('A+') Symbols(TRUE AS A) Result(NTH(range, -2 OF A))) b; 4999999 | 4999998
          long lists; SELECT sum(len(l)) FROM echo(ON (SELECT range % 500 AS k, list_resize([range % 2 = 0], 12000, true) AS l FROM range(4096)) PARTITION BY k); 49152000
          one key's output held back; SELECT count(*), sum(range) FROM exec_by(ON range(40000000) PARTITION BY 1 Function('echo')); 40000000 | 799999980000000
          """)
  void passesUnder768Megabytes(String name, String sql, String expected) throws Exception {
    check(sql, expected);
  }

  /** A temporary table is read for every call before any of them starts. */
  @Test
  void manyStagedInputsShareTheHeap() throws Exception {
    String calls =
        String.join(
            " UNION ALL ", Collections.nCopies(40, "SELECT max(a + b) AS n FROM echo(ON t)"));
    check(
        "CREATE TEMP TABLE t AS SELECT range AS a, 1 AS b FROM range(500000); SELECT sum(n) FROM ("
            + calls
            + ")",
        "20000000");
  }

  private void check(String sql, String expected) throws Exception {
    // What the launcher gives under --memory 768M.
    List<String> options =
        List.of("-Xmx192m", "-XX:+UseParallelGC", "-XX:GCTimeRatio=19", "-XX:TLABSize=128k");

    assertThat(ChildJvm.run(Limited.class, options, temp.toString(), sql)).isEqualTo(expected);
    assertThat(temp).isEmptyDirectory();
  }

  /** Runs in a JVM of its own, and complains if the whole process outgrew the limit. */
  static final class Limited {
    private Limited() {}

    public static void main(String[] arguments) throws IOException {
      try (Client client =
          new Client("memory", "768M", "vworkers", 2, "temp_directory", arguments[0])) {
        System.out.print(client.value(arguments[1]));
      }
      Path status = Path.of("/proc/self/status");
      for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
        if (line.startsWith("VmHWM") && Long.parseLong(line.replaceAll("\\D", "")) > 768 * 1024) {
          System.out.print(", but " + line);
        }
      }
    }
  }
}
