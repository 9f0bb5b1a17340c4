package io.asterism.cli;

import io.asterism.error.QueryException;
import io.asterism.exec.environment.SecretFolder;
import io.asterism.loader.Home;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code act secret}: edits a home's secrets, which each statement reads anew. */
@CommandLine.Command(
    name = "act secret",
    sortOptions = false,
    usageHelpWidth = 100,
    customSynopsis = "act secret COMMAND [OPTION]...",
    description = {
      "Manages the secrets that functions read. A running server sees each change at once.",
      "",
      "  set NAME      set or replace a secret",
      "  remove NAME   remove a secret",
      "  list          show the names",
      "",
      "A value is asked for on a terminal, and is otherwise all of standard input.",
      ""
    })
final class SecretCommand {
  private static final String EXPECTED =
      "expected set NAME, remove NAME or list; a value is read from standard input";

  @Parameters(hidden = true)
  private List<String> words = List.of();

  @Option(
      names = "--home",
      paramLabel = "DIR",
      description = "the home ($ASTERISM_HOME, else ~/.asterism)")
  private @Nullable Path home;

  @Option(
      names = {"-?", "--help"},
      description = "show this help")
  private boolean help;

  private final Streams streams;
  private final CommandLine commandLine;

  private SecretCommand(Streams streams) {
    this.streams = streams;
    commandLine = new CommandLine(this).setExpandAtFiles(false);
  }

  /** Runs the arguments after the first, which is {@code secret}, and returns the exit status. */
  static int run(Streams streams, String... arguments) {
    SecretCommand command = new SecretCommand(streams);
    try {
      command.commandLine.parseArgs(Arrays.copyOfRange(arguments, 1, arguments.length));
      command.run();
      return Exit.OK;
    } catch (CommandLine.ParameterException e) {
      // The parser's own message would repeat an argument, which may be a misplaced value.
      streams.err().println("act: " + EXPECTED + "\nact secret --help lists the options.");
      return Exit.BAD_OPTIONS;
    } catch (QueryException | Failure e) {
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
    SecretFolder secrets = new SecretFolder(home == null ? Home.byDefault() : home);
    switch ((words.isEmpty() ? "" : words.get(0)) + " " + (words.size() - 1)) {
      case "list 0" -> secrets.names().forEach(this::say);
      case "set 1" -> {
        secrets.set(name(), readValue());
        say("Set the secret " + name());
      }
      case "remove 1" -> {
        if (!secrets.remove(name())) {
          throw new Failure("there is no secret named " + name());
        }
        say("Removed the secret " + name());
      }
      default -> throw new CommandLine.ParameterException(commandLine, EXPECTED);
    }
  }

  private String name() {
    return SecretFolder.checkName(words.get(1));
  }

  private String readValue() {
    try {
      return streams.inIsTerminal()
          ? Streams.askUnseen("Value of " + name())
          : SecretFolder.read(name(), streams.in());
    } catch (IOException e) {
      throw Failure.of("cannot read the value: ", e);
    }
  }

  private void say(String line) {
    Printer.line(streams.out(), line);
  }
}
