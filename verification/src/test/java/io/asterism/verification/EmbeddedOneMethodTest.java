package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.duckdb.testing.Client;
import io.asterism.loader.FunctionStore;
import io.asterism.loader.testing.TestJar;
import java.lang.ref.Reference;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EmbeddedOneMethodTest extends OneMethodCases {
  @Override
  Client connect(Path home) {
    return new Client("home", home);
  }

  @Test
  void aRemovedBundleIsFreedAfterItsMethodsHaveRun() throws Exception {
    String source =
        """
        import io.asterism.api.*;
        import java.util.*;
        public final class Leaky {
          static { System.getProperties().put("leaky", new java.lang.ref.WeakReference<>(Leaky.class.getClassLoader())); }
          static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
          public enum Side { LEFT }
          public record Pair(Side side, List<Long> numbers) {}
          @SqlFunction public static long plusOne(long n) { return n + 1; }
          @SqlFunction public static Pair kept(Pair pair) { LOCAL.set(pair); return pair; }
          @SqlFunction public static Iterable<Pair> pairs(long n) { return List.of(new Pair(Side.LEFT, List.of(n))); }
        }""";
    try (FunctionStore store = new FunctionStore(home);
        Client client = connect(home)) {
      store.install(new TestJar().compile(source).writeTo(home.resolve("leaky.jar")));
      assertThat(
              client.value(
                  "SELECT kept(p).numbers FROM range(1), pairs(plus_one(range)) p, pairs(5) q"))
          .isEqualTo("[1]");
      store.remove("leaky");
      client.run("SELECT 1");
      Reference<?> loader = (Reference<?>) System.getProperties().remove("leaky");
      for (int tries = 0; tries < 50 && !loader.refersTo(null); tries++) {
        System.gc();
        Thread.sleep(20);
      }
      assertThat(loader.get()).isNull();
    }
  }
}
