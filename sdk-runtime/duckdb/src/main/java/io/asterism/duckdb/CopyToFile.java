package io.asterism.duckdb;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.loader.FileReplacement;
import io.asterism.planner.engine.Result;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Parameters;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the file that a {@code COPY ... TO} overwrites. DuckDB would write {@code tmp_NAME} and
 * rename that. This destroys any file called {@code tmp_NAME}, puts a regular file in the place of
 * a symbolic link, and makes a private file readable by everybody.
 */
final class CopyToFile {
  /**
   * With these options the statement is left to DuckDB. They write a folder, ask for the file to be
   * written in place, or report the path that was written.
   */
  private static final Set<String> LEFT_TO_THE_ENGINE =
      Set.of(
          "partition_by",
          "per_thread_output",
          "file_size_bytes",
          "row_groups_per_file",
          "append",
          "use_tmp_file",
          "return_files",
          "return_stats");

  private static final Pattern COPY = Pattern.compile("copy", Pattern.CASE_INSENSITIVE);

  private CopyToFile() {}

  /** Has {@code runner} run any statement, pointed at a draft if it would overwrite a file. */
  static Result run(
      Query query,
      List<@Nullable Object> parameters,
      EngineConnection link,
      BiFunction<Query, List<@Nullable Object>, Result> runner) {
    Tokens tokens = tokensOfCopy(query, parameters);
    int path = indexOfTarget(tokens);
    if (path < 0) {
      return runner.apply(query, parameters);
    }
    // Nothing may touch the disk for a user who is not allowed to write there.
    link.checkAllowed(query, parameters);
    try {
      // Unlike a Path, a File can be made of any text, such as a URL on Windows.
      File target = new File(tokens.get(path).value());
      if (!target.isFile() || !FileReplacement.isNeededFor(target.toPath())) {
        return runner.apply(query, parameters);
      }
      try (FileReplacement replacement = new FileReplacement(target.toPath())) {
        Object[] pieces =
            tokens.list().stream()
                .map(token -> token.at(query.positionOf(token.position())))
                .toArray();
        pieces[path] = " " + Dialect.STANDARD.literal(replacement.draft().toString());
        Result result = runner.apply(Query.of(pieces), List.of());
        // With WRITE_EMPTY_FILE false, the engine may write nothing.
        if (Files.exists(replacement.draft())) {
          replacement.commit();
        }
        return result;
      }
    } catch (IOException e) {
      throw new QueryException(SqlState.IO_FAILED, "cannot write " + e.getMessage());
    }
  }

  /** Returns the tokens of a COPY with its parameters filled in, or none for another statement. */
  private static Tokens tokensOfCopy(Query query, List<@Nullable Object> parameters) {
    String sql = query.sql();
    // Searching for the word spares nearly every statement a second lexing.
    Tokens tokens = Tokens.of(COPY.matcher(sql).find() ? sql : "");
    if (!tokens.get(0).is("COPY")) {
      return new Tokens(List.of());
    }
    return parameters.isEmpty()
        ? tokens
        : new Parameters(tokens).bind(parameters, Dialect.STANDARD);
  }

  /** Returns the index of the string that names the one file to write, or -1. */
  private static int indexOfTarget(Tokens tokens) {
    int to = 0;
    while (to < tokens.size() && !tokens.get(to).is("TO")) {
      to = tokens.skip(to);
    }
    // The engine joins strings that follow one another.
    boolean isOneString =
        tokens.get(to + 1).kind() == Token.Kind.STRING
            && tokens.get(to + 2).kind() != Token.Kind.STRING;
    return isOneString
            && IntStream.range(to + 2, tokens.size())
                .noneMatch(i -> LEFT_TO_THE_ENGINE.contains(tokens.get(i).folded()))
        ? to + 1
        : -1;
  }
}
