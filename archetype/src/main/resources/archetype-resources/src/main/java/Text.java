package ${package};

import io.asterism.api.HelpInfo;
import io.asterism.api.SqlFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions in one method each. Their signatures give the SQL types, and HelpInfo is optional. */
public final class Text {
  public record Word(String word, int place) {}

  /** A scalar. If the name is NULL, so is the result, and the method is not called. */
  @SqlFunction
  @HelpInfo(
      shortDescription = "Gives the first letter of each word.",
      example = "SELECT initials('Ada Lovelace')")
  public static String initials(String name) {
    return words(name)
        .map(each -> Character.toString(each.word().codePointAt(0)))
        .collect(Collectors.joining());
  }

  /** A parameter that is marked Nullable is given null for NULL. */
  @SqlFunction
  @HelpInfo(
      shortDescription = "Joins a given name and a family name, which may be NULL.",
      example = "SELECT full_name('Ada', 'Lovelace')")
  public static String fullName(String given, @Nullable String family) {
    return family == null ? given : given + " " + family;
  }

  /** A method that returns a stream is a table, with a column for each part of its record. */
  @SqlFunction
  @HelpInfo(
      shortDescription = "Splits a text into numbered words.",
      example = "SELECT w.* FROM (VALUES ('to be')) t(line), words(t.line) w")
  public static Stream<Word> words(String text) {
    String[] words = text.isBlank() ? new String[0] : text.strip().split("\\s+");
    return IntStream.range(0, words.length).mapToObj(i -> new Word(words[i], i + 1));
  }
}
