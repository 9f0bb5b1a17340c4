package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecByPageTest {
  private static String block(String page, String label) {
    return page.split("```" + label + "\\R", 2)[1].split("```", 2)[0];
  }

  @Test
  void theProgramPrintsWhatThePageShows(@TempDir Path folder) throws Exception {
    String page = Files.readString(Path.of("../docs/exec-by.md"));
    Path source = Files.writeString(folder.resolve("Forecasts.java"), block(page, "java program"));
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dasterism.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                source.toString())
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    assertThat(program.waitFor()).as(Files.readString(errors)).isZero();
    assertThat(Files.readString(output)).isEqualToNormalizingNewlines(block(page, "text"));
  }
}
