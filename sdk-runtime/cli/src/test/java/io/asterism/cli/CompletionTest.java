package io.asterism.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.planner.engine.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jline.reader.Candidate;
import org.jline.reader.Parser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  private static List<String> offered(String typed) {
    return offered(typed, Map.of());
  }

  private static List<String> offered(String typed, Map<String, String> settings) {
    List<Candidate> candidates = new ArrayList<>();
    try (Backend backend = new EmbeddedBackend(Settings.parse(settings))) {
      new Completion(backend)
          .complete(
              null,
              new EntryParser(backend.dialect())
                  .parse(typed, typed.length(), Parser.ParseContext.COMPLETE),
              candidates);
    }
    return candidates.stream().map(Candidate::value).toList();
  }

  @Test
  void clausesAreThoseOfTheInnermostOpenCall() {
    assertThat(offered("FROM sessionize(ON tokenize(ON t T"))
        .contains("TextColumn(")
        .doesNotContain("TimeOut(");
    assertThat(offered("FROM sessionize(ON tokenize(ON t TextColumn(')'))\nT"))
        .contains("TimeOut(")
        .doesNotContain("TextColumn(");
  }

  @Test
  void functionsAreOfferedWhereATableCanStandButNotInStrings() {
    assertThat(offered("SELECT * FROM se")).contains("sessionize(");
    assertThat(offered("FROM sessionize(ON to")).contains("tokenize(");
    assertThat(offered("SELECT 'se")).isEmpty();
  }

  @Test
  void onlyWhatIsInstalledIsOfferedForRemoval(@TempDir Path folder) throws IOException {
    Path jar = StoreCommandsTest.greeting("hi").writeTo(folder.resolve("tools.jar"));
    Path data = Files.writeString(folder.resolve("words.txt"), "a");
    String home = folder.resolve("home").toString();
    Outcome.act("--home", home, "-c", "\\install " + jar, "-c", "\\install " + data).clean();
    Map<String, String> settings = Map.of("home", home);
    assertThat(offered("\\remove ", settings)).containsExactly("tools", "greet", "words.txt");
    assertThat(offered("\\install " + folder + "/")).contains(jar.toString());
    assertThat(offered("\\download tools " + folder + "/")).contains(home + "/");
  }

  @Test
  void commandsAndTheirArgumentsAreOffered(@TempDir Path folder) throws IOException {
    Path script = Files.createFile(folder.resolve("a.sql"));
    assertThat(offered("\\t")).contains("\\timing");
    assertThat(offered("\\dF+ ")).contains("sessionize");
    assertThat(offered("\\dF+ sessionize ")).isEmpty();
    assertThat(offered("\\i " + folder + "/")).containsExactly(script.toString());
  }
}
