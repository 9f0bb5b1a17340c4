package io.asterism.planner.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.asterism.planner.sql.Token.Kind;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class LexerTest {
  private static final String SEED = "20270102";

  @Provide
  Arbitrary<String> awkwardText() {
    return Arbitraries.of(
            "'", "\"", "`", "\\", "$", "$$", "--", "/*", "*/", ";", "(", ")", "?", " ", "\n", "e",
            "r", "1", ".", "😀", "f(ON t)")
        .list()
        .ofMaxSize(12)
        .map(pieces -> String.join("", pieces));
  }

  @Property(seed = SEED)
  void eachTokenIsWhereItSaysInAnyText(@ForAll("awkwardText") String sql, @ForAll Dialect dialect) {
    int end = 0;
    for (Token token : dialect.tokenize(sql)) {
      assertThat(token.position()).isGreaterThanOrEqualTo(end);
      assertThat(sql.substring(token.position())).startsWith(token.text());
      end = token.position() + token.text().length();
    }
  }

  @Property(seed = SEED)
  void aQuotedNameStaysOneName(@ForAll("awkwardText") String name, @ForAll Dialect dialect) {
    assertThat(dialect.tokenize(dialect.name(name)))
        .extracting(Token::kind, Token::value)
        .containsExactly(tuple(Kind.QUOTED_NAME, name));
  }

  @Property(seed = SEED)
  void aQuotedStringStaysOneString(@ForAll("awkwardText") String text) {
    assertThat(Lexer.tokenize(Quoting.string(text)))
        .extracting(Token::kind, Token::value)
        .containsExactly(tuple(Kind.STRING, text));
  }

  @Property(seed = SEED)
  void noStringEndsAStatementOrStartsACall(
      @ForAll("awkwardText") String text, @ForAll Dialect dialect) {
    String statement = "SELECT " + dialect.string(text);
    assertThat(SqlStatement.split(statement + ";; " + statement, dialect))
        .hasSize(2)
        .allMatch(each -> each.text().equals(statement) && !each.tokens().hasCall());
  }

  @Test
  void commentsNestAndAreLeftOut() {
    Tokens tokens = Tokens.of("a /* b /* c */ d */ + 1 -- e");
    assertThat(tokens.text(tokens.all())).isEqualTo("a + 1");
  }

  @Test
  void theDialectDecidesWhatABackslashMeans() {
    assertThat(Dialect.STANDARD.tokenize("'a\\nb'").get(0).value()).isEqualTo("a\\nb");
    assertThat(Dialect.SPARK.tokenize("'a\\nb'").get(0).value()).isEqualTo("a\nb");
  }
}
