package io.asterism.cli;

import io.asterism.error.QueryException;
import io.asterism.exec.catalog.FunctionManual;
import io.asterism.loader.Installed;
import io.asterism.loader.InstalledFunction;
import io.asterism.loader.StoreException;
import io.asterism.loader.UserPaths;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/**
 * Offers the names of commands, files, bundles, functions and clauses. JLine picks those that
 * match.
 */
final class Completion implements Completer {
  private final Backend backend;

  Completion(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    String before = line.line().substring(0, line.cursor() - line.wordCursor());
    try {
      offer(before, line.word()).forEach(candidates::add);
    } catch (QueryException | StoreException | Failure e) {
      // A function that cannot be loaded has nothing to offer. Calling it says what is wrong.
    }
  }

  private Stream<Candidate> offer(String before, String word) throws StoreException {
    if (word.startsWith("\\")) {
      return Commands.ALL.stream().map(each -> whole(each.name(), each.help()));
    }
    Optional<String> command = new EntryParser(backend.dialect()).commandAtEnd(before);
    if (command.isPresent()) {
      String parameter = parameterAfter(command.get().split("\\s+", -1));
      if (parameter.contains("FUNCTION")) {
        return backend.functions().stream().map(row -> whole(row.get(0), row.get(row.size() - 1)));
      }
      if (parameter.contains("INSTALLED")) {
        return backend.store().list().stream().flatMap(Completion::namesOf);
      }
      return parameter.contains("FILE") ? files(word) : Stream.of();
    }
    Tokens tokens = Tokens.of(before);
    if (tokens.get(tokens.size() - 1).kind() == Token.Kind.UNFINISHED) {
      return Stream.of();
    }
    List<List<String>> clauses =
        enclosingCall(tokens).map(backend::manual).map(FunctionManual::clauses).orElse(List.of());
    return (clauses.isEmpty() || tokens.get(tokens.size() - 1).is("ON")
            ? backend.functions()
            : clauses)
        .stream().map(row -> opening(row.get(0), row.get(row.size() - 1)));
  }

  private static Stream<Candidate> namesOf(Installed installed) {
    return Stream.concat(
            Stream.of(installed.name()),
            installed.functions().stream().map(InstalledFunction::name))
        .distinct()
        .map(name -> whole(name, installed.describe()));
  }

  private static String parameterAfter(String[] words) {
    List<String> parameters = Commands.find(words[0]).map(Command::parameters).orElse(List.of());
    return words.length <= parameters.size() ? parameters.get(words.length - 1) : "";
  }

  /** Returns the function whose parenthesis is the innermost one still open. */
  private static Optional<String> enclosingCall(Tokens tokens) {
    for (int i = tokens.size() - 1, depth = 0; i > 0; i--) {
      depth += tokens.closes(i) ? 1 : tokens.opens(i) ? -1 : 0;
      if (depth < 0) {
        return tokens.isCall(i - 1) ? Optional.of(tokens.get(i - 1).value()) : Optional.empty();
      }
    }
    return Optional.empty();
  }

  private static Stream<Candidate> files(String word) {
    String folder = word.substring(0, word.lastIndexOf('/') + 1);
    File[] files = UserPaths.of(folder.isEmpty() ? "." : folder).toFile().listFiles();
    return Stream.of(files == null ? new File[0] : files)
        .map(
            file -> {
              String name = file.getName() + (file.isDirectory() ? "/" : "");
              return new Candidate(folder + name, name, null, null, null, null, file.isFile());
            });
  }

  private static Candidate whole(String name, String description) {
    return new Candidate(name, name, null, description, null, null, true);
  }

  private static Candidate opening(String name, String description) {
    return new Candidate(name + "(", name, null, description, null, null, false);
  }
}
