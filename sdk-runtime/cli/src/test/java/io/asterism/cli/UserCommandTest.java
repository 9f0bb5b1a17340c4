package io.asterism.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.server.access.LoginRefused;
import io.asterism.server.access.Logins;
import io.asterism.server.access.Users;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserCommandTest {
  @TempDir Path home;

  private Outcome user(String input, String command) {
    return Outcome.exactly(input, ("user " + command + " --home=" + home).split(" "));
  }

  private String logIn(String name, String password) throws LoginRefused {
    return new Logins(new Users(home))
        .begin(name, InetAddress.getLoopbackAddress())
        .withPassword(password)
        .name();
  }

  @Test
  void usersAreAddedChangedListedAndRemoved() throws Exception {
    assertThat(user("pass wörd \n", "add ana").clean()).isEqualTo("ana read\n");
    assertThat(logIn("ana", "pass wörd ")).isEqualTo("ana");
    assertThat(user("", "grant ana install").clean()).isEqualTo("ana read,install\n");
    assertThat(user("", "revoke ana read").clean()).isEqualTo("ana install\n");
    user("x", "add scraper none").clean();
    assertThat(user("", "list").clean()).isEqualTo("ana install\nscraper none\n");

    String notice = user("", "password ana --generate").clean().lines().findFirst().orElseThrow();
    assertThat(logIn("ana", notice.substring(notice.lastIndexOf(' ') + 1))).isEqualTo("ana");
    assertThatThrownBy(() -> logIn("ana", "pass wörd ")).isInstanceOf(LoginRefused.class);

    user("", "remove ana").clean();
    assertThat(user("", "list").clean()).isEqualTo("scraper none\n");
  }

  @Test
  void mistakesAreExplainedAndChangeNothing() {
    assertThat(user("", "add ana").failure()).contains("no password on standard input");
    assertThat(user("pw", "add ana write").failure()).contains("query, install, administer");
    assertThat(user("", "grant bo query").failure()).contains("no user named 'bo'");
    for (String command : List.of("add", "password ana secret", "rename a b", "list --json")) {
      assertThat(user("pw", command).status()).as(command).isEqualTo(2);
    }
    assertThat(user("", "list").clean()).isEmpty();
    assertThat(user("", "--help").clean()).contains("revoke NAME RIGHTS", "--generate");
  }
}
