package io.asterism.planner.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.error.QueryException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorExcerptTest {
  @Test
  void anErrorWithoutAPlaceHasNoExcerpt() {
    assertThat(ErrorExcerpt.of("SELECT 1", QueryException.NOWHERE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void showsOnlyTheLineAtFault(String lineEnd) {
    String text = String.join(lineEnd, "SELECT 1,", "\toops", "FROM t");
    assertThat(ErrorExcerpt.of(text, text.indexOf("oops"))).isEqualTo("LINE 2:  oops\n         ^");
  }

  @Test
  void countsTheColumnsThatCharactersTakeOnATerminal() {
    String text = "'日本😀e\u0301' x";
    assertThat(ErrorExcerpt.of(text, text.indexOf('x')))
        .isEqualTo("LINE 1: " + text + "\n" + " ".repeat(8 + 10) + "^");
  }

  @Test
  void theEndOfTheInputIsJustAfterItsLastWord() {
    assertThat(ErrorExcerpt.of("SELECT (\n", 9)).isEqualTo("LINE 1: SELECT (\n                ^");
  }

  @Property(tries = 300, seed = "1")
  void aLongLineIsCutAroundTheCaret(
      @ForAll @IntRange(max = 200) int before, @ForAll @IntRange(max = 200) int after) {
    String text = "a".repeat(before) + "X" + "b".repeat(after);
    String excerpt = ErrorExcerpt.of(text, before);
    String line = excerpt.lines().findFirst().orElseThrow();
    assertThat(excerpt).isEqualTo(line + "\n" + " ".repeat(line.indexOf('X')) + "^");
    assertThat(line.length()).isLessThan(95);
    assertThat(line.startsWith("LINE 1: ...")).isEqualTo(!line.contains("a".repeat(before)));
    assertThat(line.endsWith("...")).isEqualTo(!line.contains("b".repeat(after)));
  }
}
