package io.asterism.verification;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A JSON file after ON gives all its rows and keys, in types that keep their values. */
abstract class JsonCases extends FileCases {
  JsonCases(String engine) {
    super(engine);
  }

  /** Writes JSON that is given with single quotes. */
  private void writeJson(String content) throws IOException {
    write("t.json", content.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'z':1,'a':'é'}\n{'z':2}\n",
        "{'z':1,'a':'é'} {'z':2}",
        "{'z':1,'a':'é'}{'a':null,'z':2}\r\n\r\n",
        "{\n  'z': 1,\n  'a': 'é'\n}\n{\n  'z': 2\n}\n",
        "\uFEFF[{'z':1,'a':'é'},\n {'z':2}]"
      })
  void rowsMayBeLaidOutInAnyWay(String content) throws IOException {
    writeJson(content);
    assertThat(columns("t.json")).isEqualTo("z BIGINT, a VARCHAR");
    assertThat(rows("t.json")).containsExactlyInAnyOrder("1 | é", "2 | NULL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1;2.5                              | DOUBLE               | 1.0;2.5
          1;18446744073709551616             | DECIMAL(38,0)        | 1;18446744073709551616
          9007199254740993;0.5               | VARCHAR              | 9007199254740993;0.5
          '007';'1'                          | VARCHAR              | 007;1
          null;null                          | VARCHAR              | NULL;NULL
          true;'x';12345678.50;1e30          | VARCHAR              | true;x;12345678.5;1e+30
          {'a': [1, 'é']};2                  | VARCHAR              | {"a":[1,"é"]};2
          '2024-01-01';'2024-01-02T10:30:00' | TIMESTAMP            | 2024-01-01 00:00:00;2024-01-02 10:30:00
          ['2024-01-01'];[];[null]           | DATE[]               | [2024-01-01];[];[NULL]
          {'b':1};{'a':2.5}                  | STRUCT("b" BIGINT, "a" DOUBLE) | {'b': 1, 'a': NULL};{'b': NULL, 'a': 2.5}
          {'a':1,'A':2};{}                   | MAP(VARCHAR, BIGINT) | {a=1, A=2};{}""")
  void aKeyGetsATypeThatKeepsItsValues(String written, String type, String values)
      throws IOException {
    writeJson("{'v':" + written.replace(";", "}\n{'v':") + "}");
    assertThat(columns("t.json")).isEqualTo("v " + type);
    assertThat(rows("t.json")).containsExactlyInAnyOrder(values.split(";"));
  }

  @Test
  void timesAtDifferentOffsetsAreInstants() throws IOException {
    writeJson(
        """
        {'t':'2024-01-01T12:00:00+02:00'}
        {'t':'2024-01-01T10:00:00Z'}
        {'t':'2024-01-01 04:30:00.000-0530'}
        """);
    assertThat(columns("t.json")).isEqualTo("t TIMESTAMP WITH TIME ZONE");
    assertThat(rows("count(t), count(DISTINCT t)", "t.json")).containsExactly("3 | 1");
  }

  @Test
  void aLateKeyOrFractionIsKept() throws IOException {
    writeJson("{'n':1}\n".repeat(30_000) + "{'n':2.6,'late':true}\n");
    assertThat(rows("max(n), count(late)", "t.json")).containsExactly("2.6 | 1");
  }

  @Test
  void anObjectWithVeryManyKeysIsAMap() throws IOException {
    writeJson(
        IntStream.range(0, 300).mapToObj(i -> "{'m':{'k" + i + "':" + i + "}}").collect(joining()));
    assertThat(columns("t.json")).isEqualTo("m MAP(VARCHAR, BIGINT)");
    assertThat(rows("t.json")).hasSize(300).contains("{k0=0}", "{k299=299}");
  }

  @Test
  void valuesThatAreNotObjectsMakeOneColumn() throws IOException {
    writeJson("[1, null, 3]");
    assertThat(rows("json + 1", "t.json")).containsExactlyInAnyOrder("2", "NULL", "4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [1,2]/[3]     | [1, 2];[3]
          null/{'a':1}  | NULL;1
          {'a':1}/5/'x' | {"a":1};5;x""")
  void aLineMayHoldAnyValue(String content, String rows) throws IOException {
    writeJson(content.replace('/', '\n'));
    assertThat(rows("t.json")).containsExactlyInAnyOrder(rows.split(";"));
  }

  @Test
  void anEncodingIsDeclaredByTheFileOrNamedByTheUser() throws IOException {
    write("marked.json", "{\"a\":\"é\"}".getBytes(UTF_16));
    write("latin.json", "{\"a\":\"é\"}".getBytes(ISO_8859_1));
    assertThat(rows("marked.json")).containsExactly("é");
    assertRefused("latin.json", "line 1 is not UTF-8 text");
    assertThat(rows("latin.json (ENCODING 'latin1')")).containsExactly("é");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'a':1}/{'a':      | on line 2
          {'a':1,'a':2}      | Duplicate
          {'a':1}/{'A':2}    | the key "A" is empty or differs from another only in case
          []                 | it is empty""")
  void damageIsRefusedWithItsCause(String content, String cause) throws IOException {
    writeJson(content.replace('/', '\n'));
    assertRefused("t.json", "t.json", cause);
  }

  @Test
  void deepNestingIsRefused() throws IOException {
    writeJson("{'a':" + "[".repeat(200_000));
    assertRefused("t.json", "nesting depth");
  }
}
