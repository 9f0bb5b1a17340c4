package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.i18n.phonenumbers.PhoneNumberUtil;
import io.asterism.duckdb.testing.Client;
import io.asterism.loader.BundleBuilder;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.InstalledFunction;
import io.asterism.loader.testing.TestJar;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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

  private static final String QUITTER =
      """
      package org.lib;
      import java.util.concurrent.*;
      public class Quitter {
        static final ExecutorService POOL = Executors.newFixedThreadPool(1);
        static class Broken { static final long N = quit("direct"); }
        public static long quit(String how) {
          try {
            switch (how) {
              case "direct" -> System.exit(3);
              case "initializer" -> { return Broken.N; }
              case "caught" -> { try { Runtime.getRuntime().halt(3); } catch (Throwable ignored) {} }
              case "thread" -> { new Thread(Quitter::quietly).start(); Thread.sleep(100_000); }
              case "pool" -> { POOL.execute(Quitter::quietly); Thread.sleep(100_000); }
              default -> POOL.submit(() -> {}).get();
            }
            return 1;
          } catch (InterruptedException | ExecutionException e) { throw new IllegalStateException(e); }
        }
        static void quietly() {
          try { java.util.stream.IntStream.of(3).forEach(System::exit); } catch (SecurityException ignored) {}
        }
      }""";

  @Test
  void aLibraryThatExitsFailsItsStatementAndNoOther() throws Exception {
    Path library = new TestJar().compile(QUITTER).writeTo(home.resolve("library.jar"));
    TestJar own =
        new TestJar()
            .against(library)
            .compile(
                """
                package com.acme;
                public class Scalars {
                  @io.asterism.api.SqlFunction public static long quitOne(String how) { return org.lib.Quitter.quit(how); }
                }""",
                """
                package com.acme;
                import io.asterism.api.*;
                public class QuitRows implements RowFunction {
                  public QuitRows(RuntimeContract contract) {
                    contract.setOutputInfo(OutputInfo.builder().add("n", SqlType.bigint()).build());
                    contract.complete();
                  }
                  public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
                    while (rows.advanceToNextRow()) { out.addLong(org.lib.Quitter.quit(rows.getStringAt(0))); out.emitRow(); }
                  }
                }""");
    Path bundle = home.resolve("quit.zip");
    new BundleBuilder("quit", "1", own.writeTo(home.resolve("quit.jar")))
        .dependency(library)
        .writeTo(bundle);
    try (FunctionStore store = new FunctionStore(home);
        Client client = connect(home)) {
      assertThat(store.install(bundle).warnings()).isEmpty();
      String input = "(SELECT CASE WHEN n = 0 THEN '%s' END AS how FROM range(1) AS r(n))";
      Map.of(
              "quit_one",
              "SELECT quit_one(how) FROM " + input,
              "quit_rows",
              "SELECT * FROM quit_rows(ON " + input + ")")
          .forEach(
              (function, query) -> {
                for (String how : List.of("direct", "caught", "thread", "pool")) {
                  assertThat(client.value(query.formatted("fine"))).isEqualTo("1");
                  assertThatThrownBy(
                          () -> client.run(query.formatted(how)), "%s, %s", function, how)
                      .hasMessageContainingAll(
                          function, "(3) was called, and a function may not end the process");
                }
              });
      assertThatThrownBy(() -> client.run("SELECT quit_one('initializer')"))
          .hasMessageContaining("quit_one");
      assertThat(client.value("SELECT quit_one('fine')")).isEqualTo("1");
      store.remove("quit");
    }
  }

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
