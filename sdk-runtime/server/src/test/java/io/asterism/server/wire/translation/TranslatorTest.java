package io.asterism.server.wire.translation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.asterism.error.QueryException;
import io.asterism.planner.engine.Signature;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.SqlStatement;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TranslatorTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT float, numeric, t.bytea, 1e-9 * x, 1.5::NUMERIC(5, 2), s::VARCHAR FROM t WHERE s ~ '\\d+'",
        "INSERT INTO t VALUES (-1.5, '2020-01-02T03:04:05+05:30'::timestamptz, '1 days 3.0 seconds'::interval)",
        "INSERT INTO t VALUES ('{\"a\": [1]}', '2020-01-02 03:04:05+00', E'a\\\\b\\\\', ARRAY[1, 2.5], 'é')",
        "CREATE TABLE t (float REAL, numeric DECIMAL(9, 2), v VARCHAR(10) DEFAULT '{}')",
        "SELECT * FROM f(ON t Threshold(1E-3) Pattern('\\x00ff'))"
      })
  void aStatementThatMeansTheSameIsNeitherChangedNorPrepared(String sql) {
    SqlStatement statement = SqlStatement.split(sql).get(0);
    assertThat(
            Translator.translate(
                statement,
                probe -> {
                  throw new AssertionError(probe.text());
                }))
        .isSameAs(statement);
  }

  @Provide
  Arbitrary<List<String>> fragments() {
    return Arbitraries.of(
            ("SELECT|CREATE TABLE t|ALTER TABLE t|ADD|ALTER|TYPE|INSERT|VALUES|SET|EXPLAIN|PREPARE|CAST(|TRY_CAST(|round(|ANY(|AS|::|(|)|[|]|,|.|-|*|f(ON t C(|'1.5'|1e-50|x|$1"
                    + "|ARRAY[|ARRAY|DEFAULT|numeric|bytea|float|char(2)|bit(1)|interval day|TO|STRUCT(|national|1E3|1e99999999999|1_|'\\x00ff'|E'\\u'|X'1'|'{{a},'|'{1}'|'")
                .split("\\|"))
        .list()
        .ofMinSize(1)
        .ofMaxSize(9);
  }

  @Property(seed = "11", tries = 20_000)
  void malformedSqlIsPassedOnOrRefusedWithAMessage(@ForAll("fragments") List<String> fragments) {
    SqlStatement statement = SqlStatement.split(String.join(" ", fragments)).get(0);
    Throwable error =
        catchThrowable(() -> Translator.translate(statement, probe -> Signature.UNKNOWN));
    assertThat(error == null || error instanceof QueryException).as("%s", error).isTrue();
    SqlStatement forSpark = SqlStatement.split(statement.text(), Dialect.SPARK).get(0);
    error = catchThrowable(() -> SparkTranslator.translate(forSpark));
    assertThat(error == null || error instanceof QueryException).as("%s", error).isTrue();
  }
}
