package io.asterism.verification;

import io.asterism.duckdb.testing.RandomTables;
import java.util.List;
import java.util.Random;

/**
 * Seeded queries with calls, installed aggregates and scalars, each with a twin in plain SQL.
 *
 * <p>They read the tables t and u of {@link RandomTables}, whose columns k0 to k2 have any types.
 * None gives the key of a group, because keys that are equal can be spelled differently.
 */
final class RandomQueries {
  /** Two ways to write one thing. */
  record Twins(String ours, String plain) {
    static Twins same(String sql) {
      return new Twins(sql, sql);
    }

    /** Puts each of the two in the place of a word in some SQL. */
    Twins into(Twins around, String word) {
      return new Twins(around.ours.replace(word, ours), around.plain.replace(word, plain));
    }

    Twins into(String around, String word) {
      return into(same(around), word);
    }
  }

  private final Random random;
  private final boolean hasOuterJoins;
  private final String listed;

  RandomQueries(long seed, List<String> types) {
    random = new Random(seed);
    // Even in plain SQL, DuckDB 2.0.0 reads garbage for arrays of a fixed size under an outer join.
    hasOuterJoins = types.stream().noneMatch(type -> type.contains("FLOAT[2]"));
    // A function can copy values of these types from a row, but cannot make a list of them.
    listed =
        types.get(2).matches(".*(UHUGEINT|BIGNUM|BIT|TIMETZ).*") ? "CAST(k2 AS VARCHAR)" : "k2";
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Returns a query that uses a call. */
  Twins overCall() {
    String around =
        pick(
            "FROM ROWS_ c",
            "SELECT k2, x FROM ROWS_ c",
            "FROM ROWS_ c WHERE " + filter(),
            "FROM ROWS_ c ORDER BY x DESC, id LIMIT 17",
            "SELECT c.*, u.k2 FROM u %s JOIN ROWS_ c ON c.id = u.id * 3 AND %s"
                .formatted(join("INNER", "LEFT", "RIGHT", "FULL"), filter()),
            "FROM ROWS_ c %s JOIN (FROM u WHERE id < 4) u ON c.k0 %s u.k0"
                .formatted(join("SEMI", "ANTI", "LEFT"), pick("=", "IS NOT DISTINCT FROM")),
            "WITH c AS (FROM ROWS_) SELECT a.*, b.k2, b.x FROM c a JOIN c b ON a.id = b.id + 1",
            "SELECT id, k2, sum(x) OVER (%s) FROM ROWS_ c".formatted(window(false)),
            "SELECT min(id), grouping(k0, o), sum(x) FROM ROWS_ c GROUP BY " + groupingSets());
    return call().into(around, "ROWS_");
  }

  private String join(String... kinds) {
    return hasOuterJoins ? pick(kinds) : kinds[0];
  }

  private String filter() {
    return pick(
        "c.k0 IS NULL",
        "c.k0 IS NOT NULL AND c.id % 2 = 1",
        "c.k0 = (SELECT k0 FROM t WHERE id = 0)",
        "c.k1 > (SELECT k1 FROM t WHERE id = 1)",
        "c.o IN (1, 3)",
        "c.o > 2 OR c.o IS NULL");
  }

  /** Returns a call with the columns of t, and x. */
  private Twins call() {
    String keys = pick("k0", "k0, k1", "o, k0", "o", "id % 997, k1");
    String order =
        pick("", "k1 DIRECTION, ", "k2 DIRECTION, ", "o DIRECTION, k2 ASC NULLS LAST, ")
                .replace("DIRECTION", pick("ASC", "DESC") + " NULLS " + pick("FIRST", "LAST"))
            + "id";
    String by = "PARTITION BY %s ORDER BY %s".formatted(keys, order);
    String echo = pick("echo", "echo_copied", "echo_decoded", "echo_held");
    Twins input =
        pick(
            Twins.same("t"),
            Twins.same("(FROM t WHERE id % 64 <> 1)"),
            new Twins(echo + "(ON t)", "t"),
            new Twins("echo(ON t " + by + ")", "t"));
    // GROUP BY defines which keys are equal. The first id of a group stands for its key.
    String groups =
        "(SELECT min(id) AS g, unnest(list(id)) AS id FROM INPUT_ GROUP BY %s)".formatted(keys);
    String cogroups =
        """
        (SELECT min(id) FILTER (own) AS g, count(*) FILTER (NOT own) AS others, unnest(list(id) FILTER (own)) AS id
        FROM (SELECT *, true AS own FROM INPUT_ UNION ALL SELECT *, false FROM u) GROUP BY %s)"""
            .formatted(keys);
    String over = "OVER (PARTITION BY g ORDER BY %s)".formatted(order);
    Twins call =
        pick(
            new Twins(
                "(SELECT *, id AS x FROM %s(ON INPUT_ %s))".formatted(echo, pick("", by)),
                "(SELECT *, id AS x FROM INPUT_)"),
            new Twins(
                "(SELECT * RENAME total AS x FROM running_sum(ON INPUT_ %s Value('id')))"
                    .formatted(by),
                "(SELECT i.*, CAST(sum(id) %s AS BIGINT) AS x FROM INPUT_ i JOIN %s USING (id))"
                    .formatted(over, groups)),
            new Twins(
                "(SELECT *, id AS x FROM first_row(ON INPUT_ %s))".formatted(by),
                "(SELECT i.*, id AS x FROM INPUT_ i JOIN %s USING (id) QUALIFY row_number() %s = 1)"
                    .formatted(groups, over)),
            new Twins(
                "(SELECT * RENAME number AS x FROM number_rows(ON INPUT_ %s ON u PARTITION BY %s))"
                    .formatted(by, keys),
                "(SELECT i.*, others + row_number() %s AS x FROM INPUT_ i JOIN %s USING (id))"
                    .formatted(over, cogroups)));
    return input.into(call, "INPUT_");
  }

  /** Returns a query that passes values through a scalar. */
  Twins withScalar() {
    String query =
        pick(
            "SELECT id, AS_IS(k0), AS_IS(k1), AS_IS(k2) FROM t c",
            "SELECT id, AS_IS(AS_IS(k0)), AS_IS(k2) FROM t c WHERE " + filter(),
            "SELECT id, AS_IS([k0, NULL]), AS_IS({'a': k1, 'b': k2}) FROM t",
            "SELECT id, CASE WHEN o > 1 THEN CAST(AS_IS(k1) AS VARCHAR) END FROM t",
            "SELECT t.id, AS_IS(u.k2) FROM t JOIN u ON AS_IS(t.o) = u.id",
            "SELECT min(id), count(*) FROM t GROUP BY AS_IS(k0)",
            "SELECT id, rank() OVER (ORDER BY AS_IS(k1)) FROM t");
    return new Twins("as_is", "").into(query, "AS_IS");
  }

  /** Returns a query with an installed aggregate beside a built-in one. */
  Twins withAggregate() {
    Twins source =
        pick(
            Twins.same("t"),
            Twins.same("(SELECT t.* REPLACE (u.o AS o) FROM t LEFT JOIN u ON t.id % 50 = u.id)"),
            new Twins("echo(ON t)", "t"),
            new Twins("echo(ON t PARTITION BY k1)", "t"));
    boolean lists = random.nextInt(3) == 0;
    String filter = pick("", "", " FILTER (id % 3 > 0)", " FILTER (k1 IS NULL)");
    Twins grouped = aggregate(lists, filter);
    Twins query =
        pick(
            grouped.into("SELECT VALUE_, count(*) FROM ROWS_ c WHERE " + filter(), "VALUE_"),
            grouped.into(
                "SELECT min(id), VALUE_ FROM ROWS_ c GROUP BY "
                    + pick("k0", "k0, k1", "id // 3", "k1, id % 997"),
                "VALUE_"),
            grouped.into(
                "SELECT min(id), grouping(k0, o), VALUE_ FROM ROWS_ c GROUP BY " + groupingSets(),
                "VALUE_"),
            grouped.into(
                "SELECT id, (SELECT VALUE_ FROM ROWS_ c WHERE c.o = u.o) FROM u WHERE id < 9",
                "VALUE_"),
            new Twins("my_first", "any_value")
                .into(
                    pick(
                        "SELECT id, FIRST_(k0), FIRST_(k1), FIRST_(k2) FROM ROWS_ c GROUP BY id",
                        "SELECT id, FIRST_(k0) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) FROM ROWS_ c"),
                    "FIRST_"),
            overWindow(lists, filter),
            overWindow(lists, filter));
    return source.into(query, "ROWS_");
  }

  private Twins overWindow(boolean lists, String filter) {
    Twins value = aggregate(lists, filter + " OVER w");
    // These take time for each row of each frame.
    boolean narrow = lists || value.ours().contains("DISTINCT");
    return value.into(
        "SELECT id, VALUE_, count(*) OVER w FROM ROWS_ c WINDOW w AS (%s)"
            .formatted(window(narrow)),
        "VALUE_");
  }

  /**
   * Returns an aggregate's value.
   *
   * @param lists whether its state holds values of any type, and grows with the rows
   * @param after its FILTER and OVER
   */
  private Twins aggregate(boolean lists, String after) {
    Twins value =
        lists
            ? new Twins("my_list(" + listed + ")AFTER_", "list(k2)AFTER_")
                .into("list_sort([CAST(e AS VARCHAR) FOR e IN coalesce(LIST_, [])])", "LIST_")
            : pick(
                new Twins("my_sum(id)AFTER_", "CAST(sum(id)AFTER_ AS BIGINT)"),
                new Twins(
                    "my_sum(DISTINCT id % 7)AFTER_", "CAST(sum(DISTINCT id % 7)AFTER_ AS BIGINT)"),
                new Twins("my_mean(o)AFTER_", "CAST(sum(o)AFTER_ AS DOUBLE) / count(o)AFTER_"),
                new Twins(
                    "my_spread(id, o)AFTER_",
                    "CAST(max(id * o)AFTER_ - min(id * o)AFTER_ AS DOUBLE)"));
    return Twins.same(after).into(value, "AFTER_");
  }

  private String groupingSets() {
    return pick("ROLLUP (k0, o)", "CUBE (o, k0)", "GROUPING SETS ((k0), (o, id % 997), ())");
  }

  /** Returns a window's definition. A narrow one has only a few rows in each frame. */
  private String window(boolean narrow) {
    String unit = pick("ROWS", "RANGE", "GROUPS");
    // Only rows of the same id // 3 are peers, and ROWS must have none to be repeatable.
    String order = (unit.equals("ROWS") ? "id" : "id // 3") + pick("", " DESC");
    List<String> bounds =
        List.of(
            narrow ? "5 PRECEDING" : "UNBOUNDED PRECEDING",
            narrow ? "3 PRECEDING" : "300 PRECEDING",
            "1 PRECEDING",
            "CURRENT ROW",
            "2 FOLLOWING",
            narrow ? "4 FOLLOWING" : "UNBOUNDED FOLLOWING");
    int start = random.nextInt(bounds.size() - 1);
    int end = Math.max(1, start + random.nextInt(bounds.size() - start));
    String frame =
        " ORDER BY %s %s BETWEEN %s AND %s %s"
            .formatted(
                order,
                unit,
                bounds.get(start),
                bounds.get(end),
                pick("", "", "EXCLUDE CURRENT ROW", "EXCLUDE GROUP", "EXCLUDE TIES"));
    String partition = pick("", "PARTITION BY o", "PARTITION BY k0", "PARTITION BY id % 997");
    return partition + (narrow ? frame : pick(frame, frame, frame, "", " ORDER BY o"));
  }
}
