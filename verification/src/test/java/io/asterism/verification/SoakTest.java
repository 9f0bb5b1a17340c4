package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.ChildJvm;
import io.asterism.loader.testing.TestJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cancels, failures and reinstalls neither crash the process nor make it grow. A longer run takes
 * {@code -Dsoak.rounds=N}.
 */
@EnabledOnOs(OS.LINUX)
@Tag("long")
class SoakTest {
  private static final String ROW_FUNCTION =
      """
      import io.asterism.api.*;
      public final class Stamp implements RowFunction {
        public Stamp(RuntimeContract contract) {
          contract.setOutputInfo(OutputInfo.builder().add("version", SqlType.integer()).build());
          contract.complete();
        }
        public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
          while (rows.advanceToNextRow()) { out.addInt(%s); out.emitRow(); }
        }
      }""";

  private static final String AGGREGATE =
      """
      import io.asterism.api.*;
      public final class MeanStamp extends MapReduceFormula {
        public MeanStamp(AggregateContract contract) { super(contract, 1, t -> t[0] / t[1], sum(x -> %s), count()); }
      }""";

  @TempDir Path folder;

  @Test
  void nothingCrashesOrGrows() throws Exception {
    String report = soak(Integer.getInteger("soak.rounds", 12), 0);
    System.out.print(report);

    assertThat(report).endsWith(Soak.NOTHING_GREW + "\n");
  }

  @Test
  void aLeakIsNoticed() throws Exception {
    assertThat(soak(3, 512 << 10)).contains("grew: bytes from malloc");
  }

  private String soak(int rounds, int bytesLeakedInAStep) throws Exception {
    for (int version = 1; version <= 2; version++) {
      new TestJar()
          .compile(ROW_FUNCTION.formatted(version), AGGREGATE.formatted(version))
          .writeTo(Files.createDirectory(folder.resolve("v" + version)).resolve("stamps.jar"));
    }
    // The heap is all resident from the start, and the optimizing compiler's memory comes and goes.
    List<String> options =
        List.of(
            "-Xms256m",
            "-Xmx256m",
            "-XX:+AlwaysPreTouch",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:ErrorFile=" + Path.of("target", "soak-crash.log"));
    return ChildJvm.run(
        Soak.class,
        options,
        folder.toString(),
        String.valueOf(rounds),
        String.valueOf(bytesLeakedInAStep));
  }
}
