package io.asterism.planner.files;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.planner.plan.Query;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A quoted file name or pattern after ON, with its options. */
public record FileReference(Token name, FileOptions options) {
  /** Parses a source that starts with a string. */
  public static FileReference parse(Tokens source) {
    FileOptions options =
        source.size() > 1 ? FileOptions.parse(source, source.inside(1)) : new FileOptions(Map.of());
    FileReference reference = new FileReference(source.get(0), options);
    for (FileOptions.Option option : options.values().keySet()) {
      FileFormat format = reference.requireFormat();
      if (!option.appliesTo(format)) {
        throw source.get(1).error(SqlState.BAD_USAGE, format + " files take no " + option);
      }
    }
    return reference;
  }

  public String pattern() {
    return name.value();
  }

  /** Returns the format that the options name, or else the one that the extension implies. */
  public Optional<FileFormat> format() {
    return options.format().or(() -> FileFormat.of(pattern()));
  }

  /**
   * Returns the SQL that some planning gives for these files. No position within that SQL or its
   * errors means anything to the user, so they all point at the name.
   */
  public Query locate(Supplier<String> planning) {
    try {
      return new Query(
          List.of(
              new Query.Text(" ", name.position()),
              new Query.Text(planning.get(), QueryException.NOWHERE)));
    } catch (QueryException e) {
      throw new QueryException(e.state(), e.getMessage(), name.position(), e.getCause());
    }
  }

  FileFormat requireFormat() {
    return format()
        .orElseThrow(
            () ->
                name.error(
                    SqlState.NOT_SUPPORTED,
                    "cannot tell the format of %s from its name. Say which it is: %s"
                        .formatted(pattern(), FileErrors.withOption("FORMAT csv"))));
  }
}
