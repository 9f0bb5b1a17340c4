package io.asterism.verification;

import io.asterism.duckdb.testing.Client;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

/** Replays every case file with several numbers of vworkers and sizes of batch. */
class SqlCasesTest {
  private static final int[][] VWORKERS_AND_BATCH_ROWS = {{1, 32_768}, {2, 3}, {7, 2}, {2, 32_768}};

  @TestFactory
  Stream<DynamicNode> cases() throws IOException {
    return SqlCase.files(Path.of("cases")).stream()
        .flatMap(
            file ->
                Stream.of(VWORKERS_AND_BATCH_ROWS).map(setup -> replay(file, setup[0], setup[1])));
  }

  private static DynamicNode replay(Path file, int vworkers, int batchRows) {
    return SqlCase.replay(
        file,
        "duckdb",
        "%s vworkers, batches of %s".formatted(vworkers, batchRows),
        () -> new Client("vworkers", vworkers, "batch_rows", batchRows));
  }
}
