package io.asterism.planner.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.asterism.api.InputInfo.Distribution;
import io.asterism.error.QueryException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CallParserTest {
  @Test
  void readsInputsAndClauses() {
    Tokens tokens =
        Tokens.of(
            "f(ON s.t PARTITION BY k, g(a, b) ORDER BY x DESC, y NULLS FIRST ON (FROM u) AS d DIMENSION A(1, 'z') B())");
    Call call = CallParser.parse(tokens, 0);

    assertThat(call.inputs())
        .extracting(
            input -> tokens.text(input.source()), Call.Input::alias, Call.Input::distribution)
        .containsExactly(
            tuple("s.t", "t", Distribution.KEYED), tuple("(FROM u)", "d", Distribution.DIMENSION));
    assertThat(call.inputs().get(0).keys()).map(tokens::text).containsExactly("k", "g(a, b)");
    assertThat(call.inputs().get(0).order())
        .extracting(
            order -> tokens.text(order.expression()), Call.Order::ascending, Call.Order::nullsFirst)
        .containsExactly(tuple("x", false, true), tuple("y", true, true));
    assertThat(call.clauses())
        .extracting(
            clause -> clause.name().value(),
            clause -> clause.content().text(clause.content().all()))
        .containsExactly(tuple("A", "1, 'z'"), tuple("B", ""));
  }

  @Provide
  Arbitrary<List<String>> keys() {
    return Arbitraries.of(
            "k",
            "t.k",
            "\"order\"",
            "k % 2",
            "lower(s)",
            "(a + b) * 2",
            "a IS NULL",
            "s::character varying(10)",
            "CASE WHEN a THEN f(b) ELSE 1 END",
            "a AND NOT (b)",
            "l[1]",
            "x IN (1, 2)")
        .list()
        .ofMinSize(1)
        .ofMaxSize(3);
  }

  @Property(seed = "20270102")
  void aKeyEndsWhereTheNextPartOfTheCallBegins(
      @ForAll("keys") List<String> keys, @ForAll boolean ordered) {
    String listed = String.join(", ", keys);
    Tokens tokens =
        Tokens.of(
            "f(ON t PARTITION BY " + listed + (ordered ? " ORDER BY " + listed : "") + " Size(1))");
    Call call = CallParser.parse(tokens, 0);

    assertThat(call.inputs().get(0).keys()).map(tokens::text).isEqualTo(keys);
    assertThat(call.inputs().get(0).order())
        .map(order -> tokens.text(order.expression()))
        .isEqualTo(ordered ? keys : List.of());
    assertThat(call.clauses()).map(clause -> clause.name().value()).containsExactly("Size");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "f(ON SELECT 1)|SELECT|needs parentheses",
        "f(ON t A(1)|(ON|never closed",
        "f(ON t A('x))|'x|never closed",
        "f(ON 7)|7|expected a table"
      })
  void aMistakeIsReportedAtItsPlace(String sql, String place, String problem) {
    assertThatExceptionOfType(QueryException.class)
        .isThrownBy(() -> CallParser.parse(Tokens.of(sql), 0))
        .withMessageContaining(problem)
        .extracting(QueryException::position)
        .isEqualTo(sql.indexOf(place));
  }

  @Test
  void findsTablesAndCallsOnlyWhereATableCanStand() {
    Tokens tokens =
        Tokens.of(
            "WITH c AS (FROM a) SELECT extract(year FROM d), x IS DISTINCT FROM y FROM c JOIN f(ON b) ON p");
    assertThat(new Outline(tokens).references())
        .extracting(
            each -> tokens.text(each.span()), TableReference::isCall, each -> each.cte() != null)
        .containsExactlyInAnyOrder(
            tuple("a", false, false),
            tuple("c", false, true),
            tuple("f(ON b)", true, false),
            tuple("b", false, false));
  }
}
