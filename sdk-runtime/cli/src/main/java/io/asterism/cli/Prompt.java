package io.asterism.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.asterism.planner.engine.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive shell. JLine's editor is loaded only through this class. */
final class Prompt {
  /** A statement that outlasts a cancel by this long is stuck in a function's own code. */
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int HISTORY_ENTRIES = 5000;

  private final Shell shell;
  private final Settings settings;
  private volatile @Nullable Instant cancelledAt;

  Prompt(Shell shell, Settings settings) {
    this.shell = shell;
    this.settings = settings;
  }

  void run() {
    // Asking the terminal about grapheme clusters takes a round trip, and swallows typing ahead.
    try (Terminal terminal =
        TerminalBuilder.builder().system(true).encoding(UTF_8).graphemeCluster(false).build()) {
      terminal.handle(Terminal.Signal.INT, signal -> interrupt());
      shell.printer().status(Act.version() + ". \\? lists commands, \\dF functions; \\q quits.");
      converse(reader(terminal));
    } catch (IOException e) {
      throw Failure.of("cannot use the terminal: ", e);
    }
  }

  private LineReader reader(Terminal terminal) {
    return LineReaderBuilder.builder()
        .appName("act")
        .terminal(terminal)
        .parser(new EntryParser(shell.backend().dialect()))
        .completer(new Completion(shell.backend()))
        .variable(LineReader.HISTORY_FILE, historyFile())
        .variable(LineReader.HISTORY_SIZE, HISTORY_ENTRIES)
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P -> ")
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
        .option(LineReader.Option.CASE_INSENSITIVE, true)
        .option(LineReader.Option.COMPLETE_MATCHER_TYPO, false)
        .option(LineReader.Option.INSERT_TAB, true)
        .build();
  }

  /** Statements can hold secrets, so the file is for its owner alone. */
  private @Nullable Path historyFile() {
    try {
      Path file = Files.createDirectories(settings.home()).resolve("history");
      if (Files.notExists(file)
          && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
      return file;
    } catch (IOException e) {
      shell.printer().diagnostic("WARNING: history will not be kept: " + e);
      return null;
    }
  }

  private void converse(LineReader reader) {
    String unfinished = "";
    while (true) {
      try {
        String prompt =
            shell.backend().database() + (shell.backend().inTransaction() ? "=*> " : "=> ");
        String typedSoFar = unfinished;
        unfinished = "";
        String entry = reader.readLine(prompt, null, typedSoFar);
        if (EntryParser.isFarewell(entry)) {
          return;
        }
        Splitter splitter = new Splitter(shell.backend().dialect());
        List<Step> steps = splitter.addAll(entry);
        unfinished = splitter.finish().map(step -> step.text() + "\n").orElse("");
        cancelledAt = null;
        shell.resume();
        shell.run("", steps);
      } catch (UserInterruptException e) {
        // Ctrl-C at the prompt drops what was typed.
      } catch (EndOfFileException e) {
        return;
      } catch (Failure e) {
        shell.report(e);
      }
    }
  }

  private void interrupt() {
    Instant first = cancelledAt;
    if (first == null) {
      cancelledAt = Instant.now();
      shell.cancel();
    } else if (Instant.now().isAfter(first.plus(PATIENCE))) {
      System.exit(Exit.INTERRUPTED);
    }
  }
}
