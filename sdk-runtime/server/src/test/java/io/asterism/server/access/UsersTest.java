package io.asterism.server.access;

import static io.asterism.server.access.Right.ADMINISTER;
import static io.asterism.server.access.Right.INSTALL;
import static io.asterism.server.access.Right.QUERY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UsersTest {
  @TempDir Path home;
  private Users users;

  @BeforeEach
  void open() {
    users = new Users(home);
  }

  @Test
  void theFileIsItsOwnersAloneAndHoldsNoPassword() throws Exception {
    users.add("ana", "correct horse", Set.of(QUERY));
    assertThat(users.file()).content().startsWith("asterism-users 1 ").doesNotContain("horse");
    assertThat(Files.getPosixFilePermissions(users.file()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(users.file().getParent()))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void aFileOfFormatOneKeepsItsRightsAndItsFormatUntilSomeoneMayOnlyRead() throws Exception {
    users.add("ana", "pw", Set.of(QUERY));
    String released = Files.readString(users.file());
    assertThat(released).matches("asterism-users 1 [0-9a-f]{64}\nana \\S+ query\n");
    users.add("rita", "pw", Set.of(Right.READ));
    assertThat(users.file()).content().startsWith(released.replaceFirst(" 1 ", " 2 "));
    assertThat(users.list()).map(user -> user.may(QUERY)).containsExactly(true, false);
    assertThat(users.list()).allMatch(user -> user.may(Right.READ));
    assertThatThrownBy(() -> users.revoke("ana", Set.of(Right.READ)))
        .hasMessageContaining("includes reading");
    users.remove("rita");
    assertThat(users.file()).hasContent(released);
  }

  @Test
  void theFirstAdministratorsGeneratedPasswordIsShownOnce() {
    users.add("ana", "pw", Set.of(QUERY));
    String notice = users.ensureAdministrator(null).orElseThrow();
    User admin = users.find("admin").orElseThrow();
    assertThat(admin.verifier().fitsPassword(notice.substring(notice.lastIndexOf(' ') + 1)))
        .isTrue();
    assertThat(List.of(Right.values())).allMatch(admin::may);
    assertThat(users.ensureAdministrator(null)).isEmpty();
  }

  @Test
  void theEnvironmentSetsOnlyTheFirstPassword() {
    assertThat(users.ensureAdministrator("first")).isEmpty();
    assertThat(users.ensureAdministrator("first")).isEmpty();
    assertThat(users.ensureAdministrator("second").orElseThrow()).contains("is ignored");
    assertThat(users.find("admin").orElseThrow().verifier().fitsPassword("first")).isTrue();
  }

  @Test
  void aRemovedAdminStaysRemovedWhileThereIsAnotherAdministrator() {
    users.add("root", "pw", Set.of(ADMINISTER));
    assertThat(users.ensureAdministrator(null)).isEmpty();
    assertThat(users.list()).extracting(User::name).containsExactly("root");
  }

  @Test
  void aLoggedInUserFollowsChangesMadeElsewhere() {
    Users elsewhere = new Users(home);
    elsewhere.add("ana", "pw", Set.of(QUERY));
    User ana = users.find("ana").orElseThrow();
    elsewhere.grant("ana", Set.of(INSTALL));
    elsewhere.revoke("ana", Set.of(QUERY));
    assertThat(users.current(ana).orElseThrow().rights()).containsExactly(INSTALL);
    elsewhere.setPassword("ana", "pw");
    assertThat(users.current(ana)).isEmpty();
    elsewhere.remove("ana");
    assertThat(users.list()).isEmpty();
  }

  @Test
  void changesMadeAtOnceAreAllKept() {
    IntStream.range(0, 20).parallel().forEach(i -> new Users(home).add("user" + i, "pw", Set.of()));
    assertThat(users.list()).hasSize(20);
  }

  @Test
  void badChangesAreRefused() {
    users.add("root", "pw", Set.of(ADMINISTER));
    for (String name : List.of("", "a b", "a\nb", "a:b", "-a", "a".repeat(64))) {
      assertThatThrownBy(() -> users.add(name, "pw", Set.of()))
          .hasMessageContaining("cannot name a user");
    }
    assertThatThrownBy(() -> users.add("ana", "", Set.of())).hasMessageContaining("A password has");
    assertThatThrownBy(() -> users.add("root", "pw", Set.of())).hasMessageContaining("already");
    assertThatThrownBy(() -> users.remove("ana")).hasMessageContaining("no user named 'ana'");
    assertThatThrownBy(() -> users.revoke("root", Set.of(INSTALL)))
        .hasMessageContaining("includes the others");
    assertThat(users.list()).extracting(User::name).containsExactly("root");
  }

  @Test
  void aDamagedOrLaterFileIsNeitherUsedNorOverwritten() throws Exception {
    users.add("ana", "pw", Set.of(QUERY));
    String good = Files.readString(users.file());
    for (String damaged : List.of("", good.substring(0, good.length() - 20))) {
      Files.writeString(users.file(), damaged);
      assertThatThrownBy(() -> users.ensureAdministrator("pw")).hasMessageContaining("is damaged");
      assertThat(users.file()).hasContent(damaged);
    }
    Files.writeString(users.file(), good.replace("users 1", "users 3"));
    assertThatThrownBy(users::list).hasMessageContaining("Upgrade Asterism");
  }
}
