package io.asterism.verification.benchmark.workloads;

import static io.asterism.verification.benchmark.JdbcProgram.asterism;
import static io.asterism.verification.benchmark.JdbcProgram.duckDb;
import static io.asterism.verification.benchmark.Table.random;

import io.asterism.verification.benchmark.Check;
import io.asterism.verification.benchmark.Contender;
import io.asterism.verification.benchmark.Table;
import io.asterism.verification.benchmark.Target;
import io.asterism.verification.benchmark.Workload;
import java.util.List;
import java.util.Map;

/** One function of the library, beside the same job in plain SQL. */
record LibraryJob(String name, String job, Table table, String call, String plain, Check check)
    implements Workload {
  private static final int ROWS_PER_KEY = 20;
  private static final String SERIES = "ON 'series.parquet' PARTITION BY k ORDER BY t";

  /** Returns the jobs, at a tenth of the benchmark's size. */
  static List<Workload> all(long benchmarkRows) {
    long rows = benchmarkRows / 10;
    long keys = rows / ROWS_PER_KEY;
    Table series =
        new Table(
            "series",
            keys * ROWS_PER_KEY,
            "i % "
                + keys
                + " AS k, i // "
                + keys
                + " AS t, 'm' || t AS measure, "
                + (random(1, 1000) + " AS x, " + random(2, 1000) + " AS y, ")
                + (random(3, 30) + " AS item"));
    Table lines = new Table("documents", rows / 5, new Words(rows).lines().columns());
    return List.of(
        ngram(lines),
        pivot(series),
        unpivot(series),
        average(series, "smavg", "WindowSize(10)", "avg(x) OVER (w ROWS 9 PRECEDING)", 9),
        average(
            series,
            "wmavg",
            "WindowSize(10)",
            "(sum(x * t) OVER (w ROWS 9 PRECEDING) - (t - 10) * sum(x) OVER (w ROWS 9 PRECEDING)) / 55",
            9),
        // This closed form overflows on long series, for which SQL needs recursion.
        average(
            series,
            "emavg",
            "Alpha(0.5) StartRows(1)",
            "sum(x * (1 << greatest(t - 1, 0))) OVER (w ROWS UNBOUNDED PRECEDING) / (1 << t)",
            0),
        average(series, "cmavg", "", "avg(x) OVER (w ROWS UNBOUNDED PRECEDING)", 0),
        baskets(series),
        stream(series));
  }

  private static LibraryJob ngram(Table lines) {
    return new LibraryJob(
        "ngram",
        "the pairs of words counted in each line",
        lines,
        "ngram(ON 'documents.parquet' TextColumn('line') Grams(2) Accumulate('id'))",
        """
        SELECT id, ngram, count(*) AS frequency
        FROM (SELECT id, unnest(list_transform(range(1, len(w)), lambda i: w[i] || ' ' || w[i + 1])) AS ngram
              FROM (SELECT id, string_split(lower(line), ' ') AS w FROM 'documents.parquet'))
        GROUP BY id, ngram""",
        Check.of("ngram", "id", "frequency * (hash(ngram) % 1000)::BIGINT"));
  }

  private static LibraryJob pivot(Table series) {
    return new LibraryJob(
        "pivot",
        "four of each key's measures as columns",
        series,
        """
        pivot(ON 'series.parquet' PARTITION BY k
          TargetColumns('x') PivotColumn('measure') PivotKeys('m0', 'm5', 'm10', 'm15'))""",
        """
        SELECT k, m0 AS x_m0, m5 AS x_m5, m10 AS x_m10, m15 AS x_m15
        FROM (PIVOT 'series.parquet' ON measure IN ('m0', 'm5', 'm10', 'm15') USING first(x) GROUP BY k)""",
        Check.of("pivot", "k", "x_m0", "x_m5", "x_m10", "x_m15"));
  }

  private static LibraryJob unpivot(Table series) {
    return new LibraryJob(
        "unpivot",
        "three columns as rows",
        series,
        "unpivot(ON 'series.parquet' Unpivot('x', 'y', 'item') Accumulate('k'))",
        "SELECT k, attribute, value FROM 'series.parquet' UNPIVOT (value FOR attribute IN (x, y, item))",
        Check.of("unpivot", "k + ascii(attribute)", "value"));
  }

  private static LibraryJob average(
      Table series, String function, String clauses, String window, int first) {
    return new LibraryJob(
        function,
        "a moving average for each key",
        series,
        function + "(" + SERIES + " TargetColumns('x') " + clauses + ")",
        "SELECT k, t, %s AS x_mavg FROM 'series.parquet' WINDOW w AS (PARTITION BY k ORDER BY t) QUALIFY t >= %s"
            .formatted(window, first),
        Check.of(function, "k * 31 + t", "x_mavg"));
  }

  private static LibraryJob baskets(Table series) {
    return new LibraryJob(
        "basket_generator",
        "the pairs of each key's distinct items",
        series,
        "basket_generator(ON 'series.parquet' PARTITION BY k BasketItem('item'))",
        """
        WITH items AS (SELECT DISTINCT k, item FROM 'series.parquet')
        SELECT k, a.item AS item1, b.item AS item2 FROM items a JOIN items b USING (k) WHERE a.item < b.item""",
        Check.of("baskets", "k + item1", "item2"));
  }

  private static LibraryJob stream(Table series) {
    return new LibraryJob(
        "stream",
        "text put in upper case by another process",
        series,
        """
        stream(ON (SELECT k, measure FROM 'series.parquet')
          Script('upper.sh') Outputs('k bigint', 'measure varchar'))""",
        "SELECT k, upper(measure) AS measure FROM 'series.parquet'",
        Check.of("stream", "k", "(hash(measure) % 1000)::BIGINT"));
  }

  @Override
  public String description() {
    return job + ", from " + table.rows() + " rows";
  }

  @Override
  public List<Table> tables() {
    return List.of(table);
  }

  @Override
  public Map<String, String> installedFiles() {
    return name.equals("stream") ? Map.of("upper.sh", "#!/bin/sh\nexec tr a-z A-Z\n") : Map.of();
  }

  @Override
  public List<Contender> contenders() {
    return List.of(
        Contender.of("Asterism", asterism("SELECT * FROM " + call), check),
        Contender.of("DuckDB SQL", duckDb(plain), check)
            .with(name.endsWith("pivot") ? Target.timesTheCost(1.5) : Target.NONE));
  }
}
