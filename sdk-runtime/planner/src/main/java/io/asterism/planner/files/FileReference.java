package io.asterism.planner.files;

import io.asterism.error.SqlState;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.Map;
import java.util.Optional;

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
