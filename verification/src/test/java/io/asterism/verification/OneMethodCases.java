package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import io.asterism.duckdb.testing.Client;
import io.asterism.loader.BundleBuilder;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.InstalledFunction;
import io.asterism.loader.testing.TestJar;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A bundle of methods with a library from Maven, as each engine runs it. */
@Timeout(120)
abstract class OneMethodCases {
  private static final String TEXT =
      """
      package com.acme;
      import com.google.i18n.phonenumbers.*;
      import io.asterism.api.*;
      import java.util.stream.*;
      public final class Text {
        public record Token(String text, int place) {}
        @SqlFunction public static String e164(String phone, String region) throws NumberParseException {
          PhoneNumberUtil phones = PhoneNumberUtil.getInstance();
          return phones.format(phones.parse(phone, region), PhoneNumberUtil.PhoneNumberFormat.E164);
        }
        @SqlFunction public static Stream<Token> tokens(String line) {
          String[] words = line.split(" ");
          return IntStream.range(0, words.length).mapToObj(i -> new Token(words[i], i));
        }
      }""";

  @TempDir Path home;

  abstract Client connect(Path home);

  @Test
  void aScalarUsesItsLibraryAndAStreamIsATable() throws Exception {
    Path library =
        Path.of(PhoneNumberUtil.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Path jar = new TestJar().against(library).compile(TEXT).writeTo(home.resolve("text.jar"));
    BundleBuilder bundle = new BundleBuilder("text", "1", jar);
    bundle.dependency(library);
    bundle.writeTo(home.resolve("text.zip"));
    try (FunctionStore store = new FunctionStore(home);
        Client client = connect(home)) {
      var functions = store.install(home.resolve("text.zip")).installed().functions();
      assertThat(functions).map(InstalledFunction::name).containsExactly("e164", "tokens");
      client.run(
          """
          CREATE TEMPORARY VIEW people AS SELECT * FROM (VALUES
            ('22 12 34 56', '+46 8 123 456 78'), ('0047 400 00 000', NULL), ('+1 650 253 0000', '22123456')) AS v(home, work);
          CREATE TEMPORARY VIEW posts AS SELECT * FROM (VALUES (1, 'to be'), (2, NULL)) AS v(id, body)""");

      assertThat(
              client.run(
                  "SELECT e164(home, 'NO'), e164(work, 'NO') FROM people WHERE e164(home, 'NO') LIKE '+47%'"))
          .containsExactlyInAnyOrder("+4722123456 | +46812345678", "+4740000000 | NULL");
      assertThat(client.run("SELECT id, t.text FROM posts, tokens(posts.body) t"))
          .containsExactlyInAnyOrder("1 | to", "1 | be");
      assertThat(client.run("SELECT * FROM tokens('a b c')"))
          .containsExactly("a | 0", "b | 1", "c | 2");
      assertThat(client.run(functions.get(1).example())).containsExactly("some | 0", "text | 1");
    }
  }
}
