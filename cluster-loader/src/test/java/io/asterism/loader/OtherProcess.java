package io.asterism.loader;

import com.sun.management.UnixOperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What {@link ProcessesTest} runs in other JVMs: {@code HOME COMMAND FILE...}. */
final class OtherProcess {
  private OtherProcess() {}

  public static void main(String[] args) throws Exception {
    List<Path> files = Stream.of(args).skip(2).map(Path::of).toList();
    try (FunctionStore store = new FunctionStore(Path.of(args[0]))) {
      switch (args[1]) {
        case "look" -> {
          store.snapshot().close();
          System.out.println("installed: " + store.list().size());
        }
        case "install" -> installTogether(store, files);
        case "replace" -> {
          store.install(files.get(0));
          store.prune(0);
        }
        case "migrate" -> store.prune(Integer.MAX_VALUE);
        case "churn" -> churn(store, files);
        case "leak" -> leak(store, files.get(0));
        default -> throw new IllegalArgumentException(args[1]);
      }
    }
  }

  private static void installTogether(FunctionStore store, List<Path> files) throws IOException {
    System.out.println("ready");
    System.in.readAllBytes();
    for (Path file : files) {
      try {
        store.install(file);
      } catch (StoreException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  /** Goes on until it is killed, or for far longer than a test that died would have let it. */
  private static void churn(FunctionStore store, List<Path> files) throws StoreException {
    for (int round = 0; round < 2000; round++) {
      store.install(files.get(round % files.size()));
      store.prune(0);
      System.out.println("installed");
    }
  }

  private static void leak(FunctionStore store, Path file) throws Exception {
    for (int round = 0; round < 200; round++) {
      store.install(file);
      try (Snapshot snapshot = store.snapshot()) {
        StoreFixture.call(snapshot, "heavy");
      }
      store.remove("heavy");
      if (round == 5 || round == 199) {
        System.out.println(
            ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
                ? unix.getOpenFileDescriptorCount()
                : 0);
      }
    }
  }
}
