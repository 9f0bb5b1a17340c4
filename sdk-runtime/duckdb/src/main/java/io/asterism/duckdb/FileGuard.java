package io.asterism.duckdb;

import static java.util.Objects.requireNonNull;

import io.asterism.data.ValueText;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.engine.DataFolders;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks the paths in confined SQL. The engine keeps SQL within the data folders, but excepts its
 * own files: the database, its log and what it spills. This closes those too.
 */
final class FileGuard {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  /** The engine reads a table name with this anywhere in it as a pattern of files. */
  private static final Pattern READABLE_PATTERN = Pattern.compile("(csv|tsv|jsonl?|parquet|db)\\?");

  private final DataFolders folders;
  private final Path home;
  private final String spillName;
  private final Set<String> copies;

  /** Takes the patterns of those files in the spill folder that statements have made to read. */
  FileGuard(DataFolders folders, Path home, Path spillFolder, Set<String> copies) {
    this.copies = copies;
    this.folders = folders;
    this.home = realPath(home);
    spillName = spillFolder.getFileName().toString();
  }

  /** Requires a plain string, or a list of them, in the data folders. */
  void checkPaths(Tokens tokens, Span argument) {
    boolean isList =
        tokens.get(argument.from()).is("[") && tokens.skip(argument.from()) == argument.to();
    for (Span path :
        isList ? tokens.splitAtCommas(tokens.inside(argument.from())) : List.of(argument)) {
      Token first = tokens.get(path.from());
      if (path.size() != 1 || first.kind() != Token.Kind.STRING || !first.text().startsWith("'")) {
        throw first.error(
            SqlState.NOT_PERMITTED,
            "permission denied: on a server, a path is a string or a parameter, not an expression");
      } else if (!copies.contains(first.value()) && !isInside(first.value())) {
        throw outside(first);
      }
    }
  }

  /** Checks a string or a dotted name, which the engine may take for a file wherever it stands. */
  void checkPossiblePath(Token at, String folded) {
    if ((folded.contains(spillName) && !isCopy(at, folded))
        || ((folded.contains("..") || folded.contains(".duckdb"))
            && READABLE_PATTERN.matcher(folded).find())) {
      throw outside(at);
    }
  }

  private boolean isCopy(Token at, String wholeName) {
    return copies.contains(at.value()) && wholeName.equals(at.folded());
  }

  QueryException outside(Token path) {
    return path.error(
        SqlState.NOT_PERMITTED,
        "permission denied for %s: %s"
            .formatted(
                ValueText.brief(path.value()),
                folders.folders().isEmpty()
                    ? "the server has no data folders (act serve --data DIR)"
                    : "it is not within the server's data folders, " + folders.folders()));
  }

  private boolean isInside(String pattern) {
    // The engine gives each of these a meaning that a Path does not.
    if (pattern.matches("(?s)~.*|\\w+:.*|.*[\\\\\0].*|(.*/)?\\.\\.(/.*)?")) {
      return false;
    }
    Path whole = Path.of(pattern).toAbsolutePath();
    Path fixed = whole;
    while (WILDCARD.matcher(fixed.toString()).find()) {
      fixed = requireNonNull(fixed.getParent());
    }
    int depth =
        pattern.contains("**") ? Integer.MAX_VALUE : whole.getNameCount() - fixed.getNameCount();
    Path real = realPath(fixed);
    return folders.contain(real) && (depth == 0 || !hasLinkOut(real, depth));
  }

  /** The engine would list a linked folder's files, although it refuses to open them. */
  private boolean hasLinkOut(Path folder, int depth) {
    if (!Files.isDirectory(folder)) {
      return false;
    }
    try (Stream<Path> links = Files.find(folder, depth, (path, file) -> file.isSymbolicLink())) {
      return links
          .map(FileGuard::realPath)
          .anyMatch(to -> !folders.contain(to) && (Files.isDirectory(to) || to.startsWith(home)));
    } catch (IOException | UncheckedIOException e) {
      throw new QueryException(SqlState.IO_FAILED, "cannot list " + folder + ": " + e.getMessage());
    }
  }

  /** Follows the links in as much of a path as exists. */
  private static Path realPath(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      Path parent = path.getParent();
      return parent == null ? path : realPath(parent).resolve(path.getFileName());
    }
  }
}
