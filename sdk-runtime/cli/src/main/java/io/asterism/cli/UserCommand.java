package io.asterism.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.asterism.loader.Home;
import io.asterism.server.access.AccessException;
import io.asterism.server.access.Right;
import io.asterism.server.access.User;
import io.asterism.server.access.Users;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code act user}: edits a home's user file, which a running server follows. */
@CommandLine.Command(
    name = "act user",
    sortOptions = false,
    usageHelpWidth = 100,
    customSynopsis = "act user COMMAND [OPTION]...",
    description = {
      "Manages the users of act serve. A running server sees each change at once.",
      "",
      "  add NAME [RIGHTS]    add a user, who by default may only read",
      "  password NAME        set a new password",
      "  grant NAME RIGHTS    add rights",
      "  revoke NAME RIGHTS   take rights away",
      "  remove NAME          remove a user",
      "  list                 show the users and their rights",
      "",
      "RIGHTS is none, or any of read, query, install and administer, with commas between.",
      "A password is asked for on a terminal, and is otherwise the first line of standard input.",
      ""
    })
final class UserCommand {
  @Parameters(hidden = true)
  private List<String> words = List.of();

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "the server's home ($ASTERISM_HOME, else ~/.asterism)")
  private @Nullable Path home;

  @Option(names = "--generate", description = "make up the password, and show it once")
  private boolean generate;

  @Option(
      names = {"-?", "--help"},
      description = "show this help")
  private boolean help;

  private final Streams streams;
  private final CommandLine commandLine;

  private UserCommand(Streams streams) {
    this.streams = streams;
    commandLine = new CommandLine(this).setExpandAtFiles(false);
  }

  /** Runs the arguments after the first, which is {@code user}, and returns the exit status. */
  static int run(Streams streams, String... arguments) {
    UserCommand command = new UserCommand(streams);
    try {
      command.commandLine.parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length));
      command.run();
      return Exit.OK;
    } catch (CommandLine.ParameterException e) {
      streams.err().println("act: " + e.getMessage() + "\nact user --help lists the commands.");
      return Exit.BAD_OPTIONS;
    } catch (AccessException | Failure e) {
      streams.err().println("ERROR: " + e.getMessage());
      return Exit.FAILED;
    } catch (Exit e) {
      return e.status();
    }
  }

  private void run() {
    if (help) {
      say(commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).strip());
      return;
    }
    Users users = new Users(home == null ? Home.byDefault() : home);
    String verb = words.isEmpty() ? "" : words.get(0);
    // Nothing else is repeated in a message, in case it is a password in the wrong place.
    switch (verb + " " + (words.size() - 1)) {
      case "list 0" -> users.list().forEach(this::show);
      case "remove 1" -> {
        users.remove(name());
        say("Removed " + name());
      }
      case "add 1", "add 2" -> {
        Set<Right> rights = words.size() > 2 ? rights() : Set.of(Right.READ);
        withPassword(password -> users.add(name(), password, rights));
      }
      case "password 1" -> withPassword(password -> users.setPassword(name(), password));
      case "grant 2" -> users.grant(name(), rights());
      case "revoke 2" -> users.revoke(name(), rights());
      default ->
          throw new CommandLine.ParameterException(
              commandLine,
              "expected add NAME [RIGHTS], password NAME, grant NAME RIGHTS, revoke NAME RIGHTS, remove NAME or list");
    }
    if (words.size() > 1) {
      users.find(name()).ifPresent(this::show);
    }
  }

  private String name() {
    return words.get(1);
  }

  private Set<Right> rights() {
    return words.get(2).equals("none") ? Set.of() : Right.parse(words.get(2));
  }

  private void withPassword(Consumer<String> use) {
    String password = generate ? Users.generatePassword() : readPassword();
    use.accept(password);
    if (generate) {
      say("The password of user " + name() + ", which is shown only this once: " + password);
    }
  }

  private String readPassword() {
    if (streams.inIsTerminal()) {
      return Streams.askUnseen("Password for " + name());
    }
    try {
      String line = new BufferedReader(new InputStreamReader(streams.in(), UTF_8)).readLine();
      if (line == null) {
        throw new Failure("there is no password on standard input. --generate makes one up.");
      }
      return line;
    } catch (IOException e) {
      throw Failure.of("cannot read the password: ", e);
    }
  }

  private void show(User user) {
    say(user.name() + " " + (user.rights().isEmpty() ? "none" : Right.labels(user.rights())));
  }

  private void say(String line) {
    Printer.line(streams.out(), line);
  }
}
