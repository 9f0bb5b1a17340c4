package io.asterism.harness;

import static io.asterism.harness.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.Interval;
import io.asterism.api.Nondeterministic;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowView;
import io.asterism.api.ScalarContract;
import io.asterism.api.ScalarFunction;
import io.asterism.api.SqlFunction;
import io.asterism.api.SqlType;
import io.asterism.api.TypeGroup;
import io.asterism.exec.method.Methods;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.AssertionFailedError;

/** Functions in one method, and scalars with a contract. */
class ScalarsTest {
  @RegisterExtension
  static final Harness harness =
      new Harness(
              Correct.class,
              Typed.class,
              Cached.class,
              Flawed.class,
              LastElement.class,
              Previous.class)
          .withSeed(42);

  public static final class Correct {
    public record Token(String text, int place) {}

    private static final AtomicInteger requests = new AtomicInteger();

    @SqlFunction
    public static String initial(String name) {
      if (name.isEmpty()) {
        throw new IllegalArgumentException("no name");
      }
      return name.substring(0, 1);
    }

    @SqlFunction
    public static long orZero(@Nullable Long number) {
      return number == null ? 0 : number;
    }

    @SqlFunction
    public static Token firstToken(String line) {
      return tokens(line).findFirst().orElseThrow();
    }

    @SqlFunction
    public static float[] pairOf(float x) {
      return new float[] {x, -x};
    }

    @SqlFunction
    public static Map<String, Integer> lengths(String a, String b) {
      return Map.of(a, a.length(), b, b.length());
    }

    @SqlFunction
    public static Stream<Token> tokens(String line) {
      String[] words = line.split(" ", -1);
      return IntStream.range(0, words.length).mapToObj(i -> new Token(words[i], i));
    }

    @SqlFunction
    public static Iterable<Token> anyOrder(String line) {
      List<Token> all = new ArrayList<>(tokens(line).toList());
      Collections.shuffle(all);
      return all;
    }

    @SqlFunction
    @Nondeterministic
    public static double noise(String name) {
      return ThreadLocalRandom.current().nextDouble();
    }

    @SqlFunction
    @Nondeterministic
    public static Stream<Double> noises() {
      return Stream.of(ThreadLocalRandom.current().nextDouble());
    }

    @SqlFunction(concurrency = 64)
    public static long slowDouble(long number) throws InterruptedException {
      requests.incrementAndGet();
      Thread.sleep(100);
      return 2 * number;
    }
  }

  /** Its fields change with every row, but its results do not depend on them. */
  public static final class Cached {
    private final StringBuilder buffer = new StringBuilder();
    private final Map<String, String> known = new HashMap<>();

    @SqlFunction
    public String backwards(String text) {
      buffer.setLength(0);
      return known.computeIfAbsent(text, unused -> buffer.append(text).reverse().toString());
    }
  }

  public static final class Flawed {
    private static final AtomicInteger instances = new AtomicInteger();
    private static volatile String shared = "";
    private final int vworker = instances.incrementAndGet();
    private final Set<String> seen = new HashSet<>();
    private final List<String> collected = new ArrayList<>();
    private long rows;

    @SqlFunction
    public long numbered(String name) {
      return ++rows;
    }

    @SqlFunction
    public boolean isNew(String name) {
      return seen.add(name);
    }

    @SqlFunction
    public String onVworker(String name) {
      return name + vworker;
    }

    @SqlFunction
    public static double dice(String name) {
      return ThreadLocalRandom.current().nextDouble();
    }

    @SqlFunction
    public static String viaStatic(String name) {
      shared = name;
      LockSupport.parkNanos(1_000_000);
      return shared;
    }

    @SqlFunction
    public Iterable<String> words(String line) {
      collected.addAll(List.of(line.split(" ", -1)));
      return collected;
    }
  }

  public static final class LastElement implements ScalarFunction {
    public LastElement(ScalarContract contract) {
      contract.requireArguments(TypeGroup.ARRAY);
      contract.setResultType(contract.getArgumentType(0).getElementType());
      contract.complete();
    }

    @Override
    public void evaluate(RowView arguments, RowEmitter out) {
      List<Object> elements = arguments.getArrayAt(0);
      out.addObject(elements.get(elements.size() - 1));
    }
  }

  public static final class Previous implements ScalarFunction {
    private String previous = "";

    public Previous(ScalarContract contract) {
      contract.setResultType(SqlType.varchar());
      contract.complete();
    }

    @Override
    public void evaluate(RowView arguments, RowEmitter out) {
      out.addString(previous);
      previous = arguments.isNullAt(0) ? "" : arguments.getStringAt(0);
    }
  }

  /** Has a parameter of each type, for the examples that an install makes up. */
  public static final class Typed {
    public enum Size {
      SMALL
    }

    @SqlFunction
    public static int numbers(
        boolean a, byte b, short c, int d, long e, float f, double g, BigInteger h, BigDecimal i) {
      return 1;
    }

    @SqlFunction
    public static int times(
        LocalDate a,
        LocalTime b,
        LocalDateTime c,
        Instant d,
        ZonedDateTime e,
        Duration f,
        Period g,
        Interval h) {
      return 1;
    }

    @SqlFunction
    public static int others(
        String a,
        byte[] b,
        UUID c,
        float[] d,
        List<LocalDate> e,
        List<UUID> f,
        List<byte[]> g,
        String... h) {
      return 1;
    }

    @SqlFunction
    public static int nested(
        @Nullable Size a,
        Correct.@Nullable Token b,
        @Nullable Map<String, Long> c,
        @Nullable List<List<Size>> d,
        @Nullable List<Size> e) {
      return 1;
    }

    @SqlFunction
    public static IntStream ones(long a, Instant b, List<String> c) {
      return IntStream.of(1);
    }
  }

  @BeforeAll
  static void createPeople() {
    harness.table("people", "name varchar", row("ann lee"), row("bob"), row((Object) null));
  }

  @Test
  void aScalarNeedsNoTable() {
    harness.call("initial('ann')").assertValue("a");
    harness.call("initial(?)", "bob").assertValue("b");
    harness.call("initial(NULL)").assertValue(null);
    harness.call("or_zero(NULL)").assertValue(0);
    harness.call("last_element([1.5, 2.5])").assertValue(2.5);
  }

  @Test
  void aResultIsComparedWithTheJavaValueThatTheMethodReturns() {
    harness.call("first_token('a b')").assertValue(new Correct.Token("a", 0));
    harness.call("pair_of(2)").assertValue(new float[] {2, -2});
    harness.call("lengths('bb', 'a')").assertValue(Map.of("a", 1, "bb", 2));
    assertThatThrownBy(() -> harness.call("initial('ann')").assertValue("b"))
        .hasMessageContainingAll("- b", "+ a");
  }

  @Test
  void aTableMethodIsCalledAloneOrLaterally() {
    harness.call("tokens('a b')").assertRows(row("a", 0), row("b", 1));
    harness
        .query("SELECT t.* FROM people, any_order(name) t")
        .assertRows(row("ann", 0), row("lee", 1), row("bob", 0));
  }

  @Test
  void theExampleThatIsMadeUpForAMethodRuns() {
    assertThat(Methods.of(Typed.class))
        .hasSize(5)
        .allSatisfy(each -> harness.query(each.function().example()).assertValue(1));
  }

  @Test
  void mistakesInACallAreAsserted() {
    assertThat(harness.assertThrows(IllegalArgumentException.class, "initial('')"))
        .hasMessage("no name");
    harness.assertUsageError("initial('a', 'b')", "2 arguments");
    harness.assertUsageError("tokens()", "0 arguments");
    harness.assertUsageError("last_element(1)", "array");
    assertThatThrownBy(() -> harness.query("initial('a')")).hasMessageContaining("call()");
  }

  @Test
  void anUnknownFunctionSaysWhatATestMayHaveForgotten() {
    assertThatThrownBy(() -> harness.call("unmarked('a')"))
        .hasMessageContainingAll("unmarked", "new Harness(...)", "@SqlFunction");
    assertThatThrownBy(() -> harness.query("SELECT unmarked('a')"))
        .hasMessageContaining("@SqlFunction");
  }

  @Test
  void aRowThatFailsUnderTryIsNoFinding() {
    harness
        .query("SELECT try(initial(name)) FROM (VALUES ('ann'), ('')) t(name)")
        .assertRows(row("a"), row((Object) null));
  }

  @Test
  void aCacheAndABufferPass() {
    harness
        .query("SELECT backwards(name) FROM people")
        .assertRows(harness.query("SELECT reverse(name) FROM people"));
  }

  @Test
  void aMethodThatIsRandomOnPurposePasses() {
    harness.query("SELECT count(DISTINCT noise(name)) FROM people").assertValue(2);
    assertThat(harness.call("noises()").list()).hasSize(1);
  }

  @Test
  void aSlowServiceIsAskedAboutFewRowsAgain() {
    harness.query("SELECT sum(slow_double(i)) FROM range(200) r(i)").assertValue(199 * 200);
    assertThat(Correct.requests).hasValueBetween(201, 240);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "SELECT numbered(name) FROM people | earlier rows",
        "SELECT numbered('one row') | earlier rows",
        "SELECT 1 FROM people WHERE is_new(name) | earlier rows",
        "SELECT previous(name) FROM people | earlier rows",
        "SELECT w.* FROM people, words(name) w | earlier rows",
        "FROM words('a b') | one call of the method to the next",
        "SELECT on_vworker(name) FROM people | static field",
        "SELECT dice(name) FROM people | @Nondeterministic",
        "SELECT via_static(name) FROM people | not thread-safe"
      })
  void aResultThatDependsOnMoreThanTheArgumentsIsCaught(String query, String suspect) {
    assertThatThrownBy(() -> harness.query(query))
        .isInstanceOf(AssertionFailedError.class)
        .hasMessageContainingAll("gave a different answer when rerun", suspect);
  }

  @Test
  void reportsACounterAsTheManualShows() throws IOException {
    String manual = Files.readString(Path.of("../../docs/testing.md"));
    int start = manual.indexOf("numbered gave");
    assertThatThrownBy(() -> harness.call("numbered('ann')"))
        .hasMessage(manual.substring(start, manual.indexOf("\n```", start)));
  }
}
