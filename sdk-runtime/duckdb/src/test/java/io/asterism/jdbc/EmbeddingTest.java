package io.asterism.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's example as a program of its own. */
class EmbeddingTest {
  @TempDir Path folder;

  private record Exit(int status, String output) {}

  private static String block(String language) throws IOException {
    String manual = Files.readString(Path.of("../../docs/jdbc.md")).replace("\r\n", "\n");
    return manual.split("```" + language + "\n", 2)[1].split("```", 2)[0];
  }

  private Exit runExample(String... jarsInFront) throws Exception {
    Path source = Files.writeString(folder.resolve("Example.java"), block("java"));
    String classPath =
        Stream.concat(
                Stream.of(jarsInFront),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)))
            .filter(entry -> !entry.endsWith("test-classes"))
            .collect(Collectors.joining(File.pathSeparator));
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    if (Runtime.version().feature() >= 24) {
      command.add("--enable-native-access=ALL-UNNAMED");
    }
    command.addAll(List.of("-Dasterism.home=" + folder, "-cp", classPath, source.toString()));
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    // The JVM announces these.
    builder
        .environment()
        .keySet()
        .removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("exits by itself").isTrue();
      return new Exit(process.exitValue(), Files.readString(output));
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void theExamplePrintsItsRowsAndNothingElseAndExits() throws Exception {
    Exit exit = runExample();
    assertThat(exit.output()).isEqualToNormalizingNewlines(block("text"));
    assertThat(exit.status()).isZero();
  }

  @Test
  void withAnotherLibraryOneSentenceNamesTheDriverThatIsNeeded() throws Exception {
    // Like the library of an older driver, this one loads but lacks version 2 of the C API.
    Path older = Files.createDirectory(folder.resolve("older"));
    Path library = Path.of(System.getProperty("java.home"), "lib", System.mapLibraryName("zip"));
    for (String platform : List.of("linux_amd64", "linux_arm64", "macos_arm64")) {
      Files.copy(library, older.resolve("libduckdb_java.so_" + platform));
    }
    Exit exit = runExample(older.toString());
    assertThat(exit.output().lines().findFirst().orElseThrow())
        .contains(
            "SQLNonTransientConnectionException", "Asterism needs org.duckdb:duckdb_jdbc 2.0.0.1");
    assertThat(exit.status()).isNotZero();
  }
}
