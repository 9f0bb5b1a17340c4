package io.asterism.duckdb.testing;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded tables of keys of any type, with NULLs, duplicates and awkward values. */
public final class RandomTables {
  /** Each turns the small number n into a key; several give one key different spellings. */
  public static final List<String> KEYS =
      List.of(
          "n % 2 = 0",
          "CAST(n - 5 AS TINYINT)",
          "CAST(n AS UINTEGER) * 100000000",
          "(n - 5) * 4294967297",
          "CAST(n - 5 AS HUGEINT) * 9223372036854775807",
          "CAST(n AS UBIGINT) * 461168601842738790",
          "CAST((n - 5) / 4 AS DECIMAL(6,2))",
          "CAST(n - 5 AS DECIMAL(38,20)) * 1000000",
          "CAST(['nan', '-nan', '0', '-0.0', 'inf', '-inf', '1e-300', '-2.5'][n % 8 + 1] AS DOUBLE)",
          "CAST(['nan', '0', '-0.0', '-1.5', '1.5'][n % 5 + 1] AS FLOAT)",
          "['', 'a', 'A', 'é', '😀', '�', 'ｚ', 'a' || chr(0), 'a long key that is not inlined'][n % 9 + 1] || repeat('x', n // 9)",
          "['a', 'A', 'b', 'É', 'é', 'B'][n % 6 + 1] COLLATE nocase",
          "['a', 'ä', 'z', 'Z', 'ß'][n % 5 + 1] COLLATE de",
          "unhex(['', '00', 'FF', '80', '7F00', '7F'][n % 6 + 1])",
          "DATE '1970-01-03' - CAST(n AS INTEGER)",
          "TIME '12:00' + to_minutes(n)",
          "TIMESTAMP '1970-01-01' + to_microseconds(n - 5)",
          "CAST(TIMESTAMP '1970-01-01' + to_seconds(n - 5) AS TIMESTAMP_S)",
          "make_timestamp_ns(n - 5)",
          "to_timestamp(n - 5)",
          "[to_months(1), to_days(30), to_hours(720), to_days(-1), to_hours(25)][n % 5 + 1]",
          "CAST(md5(CAST(n AS VARCHAR)) AS UUID)",
          "CAST(['z', 'a', 'm'][n % 3 + 1] AS ENUM('z', 'a', 'm'))",
          "range(n % 4) || CASE WHEN n % 3 = 0 THEN [NULL] ELSE [] END",
          "{'a': nullif(n % 3, 0), 'b': to_days(30 * (n % 2))}");

  /** The keys, and the remaining types. */
  public static final List<String> VALUES =
      Stream.concat(
              KEYS.stream(),
              Stream.of(
                  "CAST(n - 5 AS SMALLINT)",
                  "CAST(n AS UHUGEINT) * 18446744073709551615",
                  "CAST(repeat('9', n + 1) AS BIGNUM)",
                  "CAST((n - 5) / 8 AS DECIMAL(4,3))",
                  "CAST(n * 1234567.891 AS DECIMAL(18,3))",
                  "CAST(CAST(n AS SMALLINT) AS BIT)",
                  "CAST('12:00:00+0' || n % 10 AS TIMETZ)",
                  "CAST(TIMESTAMP '1970-01-01' + to_milliseconds(n - 5) AS TIMESTAMP_MS)",
                  "to_json({'a': n % 4})",
                  "CAST([n % 3, nullif(n % 2, 0)] AS FLOAT[2])",
                  "MAP {'a': n % 3, repeat('b', n % 2 + 1): NULL}",
                  "CAST(union_value(i := n % 3) AS UNION(i BIGINT, s VARCHAR))",
                  "[[n % 2], NULL, range(n % 3)]",
                  "[{'s': repeat('long enough to be apart ', n % 3), 'd': CAST(n % 2 AS DECIMAL(30,5))}]",
                  "[CAST(['z', 'a'][n % 2 + 1] AS ENUM('z', 'a'))]",
                  "{'c': ['a', 'A', 'b'][n % 3 + 1] COLLATE nocase}"))
          .toList();

  private final Client client;
  private final Random random;

  public RandomTables(Client client, long seed) {
    this.client = client;
    random = new Random(seed);
  }

  /** Picks the key expressions for a set of tables. */
  public List<String> keys() {
    return random.ints(1 + random.nextInt(3), 0, KEYS.size()).mapToObj(KEYS::get).toList();
  }

  /** Creates a table with the columns k0, k1, ..., a unique id, and o, which has ties and NULLs. */
  public void create(String name, List<String> keys) {
    create(name, keys, new int[] {0, 1, 5, 40, 300, 2500}[random.nextInt(6)]);
  }

  public void create(String name, List<String> keys, int rows) {
    int distinct = 1 + random.nextInt(random.nextBoolean() ? 3 : 40);
    StringJoiner select = new StringJoiner(", ");
    for (int i = 0; i < keys.size(); i++) {
      String number =
          "CAST(hash(id, %s) %% %s AS BIGINT)".formatted(random.nextInt(1000), distinct);
      String key = keys.get(i).replaceAll("\\bn\\b", number);
      select.add(
          "CASE WHEN hash(id, %s) %% 8 > 0 THEN %s END AS k%s"
              .formatted(random.nextInt(1000), key, i));
    }
    client.run(
        "CREATE OR REPLACE TABLE %s AS SELECT %s, id, nullif(hash(id) %% 5, 0) AS o FROM range(%s) r(id)"
            .formatted(name, select, rows));
  }

  public static String keyNames(List<String> keys) {
    return IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).collect(joining(", "));
  }
}
