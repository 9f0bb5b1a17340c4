package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;
import static io.asterism.verification.benchmark.Table.random;
import static io.asterism.verification.benchmark.Target.timesFaster;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.SparkProgram;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Workload;
import io.asterism.verification.benchmark.functions.Expressions;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A row function that emits many rows of text. */
record Words(long rows) implements Workload {
  private static final int WORDS_PER_LINE = 10;

  /** The engines share no cheap hash of text, so only the audit reads every letter. */
  private static final Check CHECK =
      Check.of("words", "id", "bit_length(token) + CASE WHEN token < 'n' THEN 1 ELSE 0 END")
          .auditedBy(
              """
    SELECT count(*), sum(ids * ascii(md5(token)))
    FROM (SELECT token, sum(id) AS ids FROM output GROUP BY token) AS words""");

  private static final String CALL =
      "SELECT * FROM tokenize(ON 'lines.parquet' TextColumn('line') Accumulate('id'))";
  private static final String LATERAL =
      "SELECT id, token FROM 'lines.parquet', words_of(line) AS words(token)";
  private static final String PLAIN =
      "SELECT id, unnest(string_split(line, ' ')) AS token FROM 'lines.parquet'";

  @Override
  public String name() {
    return "words";
  }

  @Override
  public String description() {
    return rows / WORDS_PER_LINE + " lines split into " + rows + " words, each with its line's id";
  }

  @Override
  public List<Table> tables() {
    return List.of(lines());
  }

  @Override
  public List<Contender> contenders() {
    return List.of(
        Contender.of("Asterism", asterism(CALL), CHECK),
        Contender.of("Spark", SparkProgram.of("words"), CHECK).with(timesFaster(2)),
        Contender.onSpark(CALL, CHECK, 1),
        Contender.of("Asterism, one method", asterism(LATERAL).calling(Expressions.class), CHECK),
        Contender.of("DuckDB SQL", duckDb(PLAIN), CHECK).with(timesFaster(0.9)));
  }

  Table lines() {
    String words =
        IntStream.range(0, WORDS_PER_LINE).mapToObj(Words::word).collect(Collectors.joining(", "));
    return new Table(
        "lines", rows / WORDS_PER_LINE, "i AS id, concat_ws(' ', " + words + ") AS line");
  }

  /** Returns SQL for 2 to 9 letters, drawn from a vocabulary of some thousands. */
  private static String word(int position) {
    String number = random(100 + position, 10_000);
    String letters = "translate(hash(" + number + ")::VARCHAR, '0123456789', 'etaoinshru')";
    return "right(" + letters + ", 2 + " + number + " % 8)";
  }
}
