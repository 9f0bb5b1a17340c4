package io.asterism.loader;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.loader.testing.TestJar;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What installing finds among the methods of a jar, and what it refuses. */
class MethodCheckTest extends StoreFixture {
  private Path jar(String members, String... others) throws Exception {
    String source =
        """
        package com.acme;
        import io.asterism.api.*;
        import java.util.*;
        import java.util.stream.*;
        public final class Tools {
          @interface Nullable {}
          %s
        }"""
            .formatted(members);
    TestJar jar = new TestJar().compile(source);
    return (others.length == 0 ? jar : jar.compile(others)).writeTo(dir.resolve("tools.jar"));
  }

  @Test
  void methodsAreFoundWithoutRunningTheirClass() throws Exception {
    Path jar =
        jar(
            """
            static { if (true) throw new IllegalStateException("installing ran this"); }
            public record Token(String text, int placeInLine) {}
            @SqlFunction public static String padLeft(String text, int width) { return text; }
            @SqlFunction public static String padLeft(String text) { return text; }
            @SqlFunction public static Stream<Token> tokens(String line) { return null; }
            @SqlFunction @Nondeterministic @FunctionName("dice") public static int roll() { return 4; }
            public static String helper(String text) { return text; }""");
    List<InstalledFunction> found = store.install(jar).installed().functions();
    assertThat(found)
        .map(function -> function.name() + ": " + function.kindLabels())
        .containsExactly("dice: volatile scalar", "pad_left: scalar", "tokens: table");
    assertThat(found.get(1).usageSyntax().lines()).hasSize(2);
    assertThat(found.get(2).usageSyntax())
        .endsWith("RETURNS TABLE(text VARCHAR, place_in_line INTEGER)");
    assertThat(found.get(2).example()).isEqualTo("SELECT * FROM tokens('some text') LIMIT 10");
  }

  @Test
  void everyMistakeIsReportedAtOnceWithItsFix() throws Exception {
    Path jar =
        jar(
            """
            private Tools() {}
            public record Node(Node next) {}
            @SqlFunction static int shy(int n) { return n; }
            @SqlFunction public int needy(int n) { return n; }
            @SqlFunction public static void silent(int n) {}
            @SqlFunction public static int letter(char c) { return c; }
            @SqlFunction public static Set<String> distinctWords(String line) { return null; }
            @SqlFunction public static Stream raw(String line) { return null; }
            @SqlFunction public static <T> T generic(int n) { return null; }
            @SqlFunction public static Node chain(int n) { return null; }
            @SqlFunction public static int maybe(@Nullable int n) { return n; }
            @SqlFunction public static int twin(int n) { return n; }
            @SqlFunction public static int twin(String s) { return 0; }
            @SqlFunction public static String upper(String s) { return s; }
            @SqlFunction public static Stream<String> glob(String s) { return null; }
            @SqlFunction(concurrency = 5000) public static int eager(int n) { return n; }
            @SqlFunction public static int taken(int n) { return n; }""",
            function("Taken", "1", ""));
    assertThat(refusalOf(jar))
        .startsWith("Bundle tools has 14 problems:")
        .contains(
            "com.acme.Tools.shy is not public. Fix: declare it public",
            "com.acme.Tools.needy needs an instance, and Tools cannot be constructed. Fix: declare the method static",
            "In the result of com.acme.Tools.silent, void is no value",
            "In parameter 1 of com.acme.Tools.letter, char has no SQL type: use String",
            "In the result of com.acme.Tools.distinctWords, java.util.Set has no SQL type: use List",
            "the rows have no type; write one, as in Stream<String>",
            "In the result of com.acme.Tools.generic, T is a wildcard or a type variable",
            "contains itself",
            "int is @Nullable, but cannot be null; use its box",
            "both answer to twin with the same number of arguments",
            "has the name upper, which is a function or keyword of SQL. Fix: rename it, as with @FunctionName(\"my_upper\")",
            "has the name glob",
            "has the concurrency 5000. Fix: ask for 1 to 1024",
            "both answer to taken");
  }
}
