package io.asterism.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import io.asterism.loader.FunctionStore;
import io.asterism.loader.Installed;
import io.asterism.loader.RemoteStore;
import io.asterism.loader.Store;
import io.asterism.server.access.Right;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RightsTest extends ApiFixture {
  private static List<ThrowingCallable> changes(Store store, Path jar) {
    return List.of(
        () -> store.install(jar), () -> store.remove("greet"), () -> store.rollback("tools"));
  }

  private List<Installed> installTwoVersionsAsAna() throws Exception {
    as("ana").install(jar("tools.jar", "Greet", "one"));
    as("ana").install(jar("tools.jar", "Greet", "two"));
    return as("ana").list();
  }

  @Test
  void aWrongPasswordAndAnUnknownUserGetTheSameAnswer() throws Exception {
    Path large = Files.write(dir.resolve("large"), new byte[20_000_000]);
    assertThatThrownBy(() -> new RemoteStore(api.url(), "ana", "guess", null).install(large))
        .hasMessageContaining("password authentication failed")
        .hasMessage(catchThrowable(() -> as("nobody").list()).getMessage());
    assertThat(storedVersions()).isEmpty();
  }

  @Test
  void guessingIsThrottled() throws Exception {
    String guess = head("GET /v1/installed", "nobody");
    List<String> answers = new ArrayList<>();
    for (int i = 0; i < 15; i++) {
      answers.add(answerTo(guess));
    }
    assertThat(answers.subList(0, 10)).allMatch(answer -> answer.startsWith("HTTP/1.1 401"));
    assertThat(answers)
        .anyMatch(answer -> answer.startsWith("HTTP/1.1 429") && answer.contains("Retry-After: "));
    assertThat(as("ana").list()).isEmpty();
  }

  @Test
  void healthFailsWhileTheDatabaseIsNotWorking() throws Exception {
    healthy = false;
    assertThat(answerTo(head("GET /health", null))).startsWith("HTTP/1.1 503");
  }

  @Test
  void onlyHealthNeedsNoLogin() throws Exception {
    assertThat(answerTo(head("GET /health", null))).startsWith("HTTP/1.1 200");
    for (String line :
        List.of("GET /metrics", "GET /v1/installed", "POST /v1/prune?keep=0", "GET /")) {
      assertThat(answerTo(head(line, null))).startsWith("HTTP/1.1 401");
    }
    users.add("scraper", password("scraper"), Set.of());
    assertThat(answerTo(head("GET /metrics", "scraper"))).contains("asterism_statements_total");
    assertThatThrownBy(() -> as("scraper").list()).hasMessageContaining("lacks the right to read");
  }

  @Test
  void aQueryUserListsAndDoesNothingElse() throws Exception {
    List<Installed> before = installTwoVersionsAsAna();
    Store quinn = as("quinn");
    List<ThrowingCallable> refused = new ArrayList<>(changes(quinn, jar("new.jar", "Other", "x")));
    refused.addAll(List.of(() -> quinn.prune(0), () -> quinn.download("tools", dir)));
    for (ThrowingCallable call : refused) {
      assertThatThrownBy(call).hasMessageContaining("User quinn lacks the right to install");
    }
    String upload = "POST /v1/install?file=a.txt&sha256=" + sha256("a");
    assertThat(answerTo(head(upload, "quinn", "Content-Length: 1") + "a"))
        .startsWith("HTTP/1.1 403");
    assertThat(quinn.list()).isEqualTo(before);

    users.grant("quinn", Set.of(Right.INSTALL));
    assertThat(quinn.install(jar("new.jar", "Other", "x")).installed().owner()).isEqualTo("quinn");
  }

  @Test
  void onlyTheOwnerOrAnAdministratorChangesABundle() throws Exception {
    List<Installed> before = installTwoVersionsAsAna();
    Path third = jar("tools.jar", "Greet", "three");
    restart(null, HttpLimits.DEFAULT);
    for (ThrowingCallable call : changes(as("bo"), third)) {
      assertThatThrownBy(call).hasMessageContaining("Only ana or an administrator may");
    }
    assertThat(as("bo").prune(0)).isZero();
    assertThat(as("bo").list()).isEqualTo(before);
    assertThat(storedVersions()).hasSize(2);

    assertThat(as("root").install(third).installed().owner()).isEqualTo("ana");
    assertThat(as("root").rollback("tools").owner()).isEqualTo("ana");
    assertThat(as("root").prune(0)).isEqualTo(1);
    as("root").remove("tools");
    assertThat(as("bo").install(third).installed().owner()).isEqualTo("bo");
  }

  @Test
  void whatTheOperatorInstalledIsForAdministrators() throws Exception {
    Path words = Files.writeString(dir.resolve("words.txt"), "a");
    try (Store local = new FunctionStore(home)) {
      local.install(words);
    }
    assertThatThrownBy(() -> as("ana").install(words))
        .hasMessageContaining("Only an administrator");
    assertThat(as("root").remove("words.txt").owner()).isEmpty();
  }

  @Test
  void anotherUsersFunctionNameCannotBeTaken() throws Exception {
    List<Installed> before = installTwoVersionsAsAna();
    assertThatThrownBy(() -> as("bo").install(jar("mine.jar", "GREET", "x")))
        .hasMessageContaining("taken by bundle tools of user ana");
    assertThatThrownBy(() -> as("bo").install(jar("greet.jar", "Other", "x")))
        .hasMessageContaining("the name of its function greet");
    assertThat(as("bo").list()).isEqualTo(before);
  }

  @Test
  void onlyAnAdministratorHidesABuiltInFunction() throws Exception {
    Path hiding = jar("tools.jar", "Sessionize", "x");
    assertThatThrownBy(() -> as("ana").install(hiding))
        .hasMessageContaining("sessionize is a built-in function");
    as("ana").install(jar("tools.jar", "Greet", "one"));
    as("root").install(hiding);
    as("root").install(jar("tools.jar", "Greet", "two"));
    assertThatThrownBy(() -> as("ana").rollback("tools")).hasMessageContaining("built-in");
  }

  @Test
  void ofTwoUsersWhoRaceForANameOneGetsIt() throws Exception {
    for (int round = 0; round < 10; round++) {
      String name = "contested" + round;
      List<FutureTask<Installed>> installs = new ArrayList<>();
      for (String user : List.of("ana", "bo")) {
        Path file = Files.writeString(dir.resolve(user), user);
        Store store = as(user);
        installs.add(new FutureTask<>(() -> store.install(file, name).installed()));
      }
      installs.forEach(install -> new Thread(install).start());
      assertThat(installs).filteredOn(install -> catchThrowable(install::get) == null).hasSize(1);
    }
    assertThat(as("ana").list())
        .extracting(Installed::owner, Installed::digest, Installed::earlierVersions)
        .hasSize(10)
        .isSubsetOf(tuple("ana", sha256("ana"), 0), tuple("bo", sha256("bo"), 0));
  }
}
