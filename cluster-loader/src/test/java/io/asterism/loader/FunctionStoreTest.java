package io.asterism.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.RowFunction;
import io.asterism.loader.testing.TestJar;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FunctionStoreTest extends StoreFixture {
  @Test
  void onlyInstallingCreatesTheHome() throws Exception {
    try (Snapshot snapshot = store.snapshot()) {
      assertThat(snapshot.functions()).isEmpty();
    }
    assertThat(store.list()).isEmpty();
    assertThat(store.prune(0)).isZero();
    assertThatThrownBy(() -> store.remove("x")).hasMessageContaining("named 'x'");
    assertThatThrownBy(() -> store.rollback("x")).hasMessageContaining("named 'x'");
    assertThatThrownBy(() -> store.download("x", dir)).hasMessageContaining("named 'x'");
    assertThatThrownBy(() -> store.install(dir.resolve("no.jar")))
        .hasMessageContaining("no.jar does not exist");
    assertThatThrownBy(() -> store.install(dir)).hasMessageContaining("not a file");
    assertThat(home).doesNotExist();
  }

  @Test
  void aPlainJarIsNamedByItsFileAndKnownByItsDigest() throws Exception {
    Path jar = jar("text-tools-1.2-SNAPSHOT.jar", "WordCount", "one");
    InstallResult result = store.install(jar);
    Installed installed = result.installed();
    assertThat(installed.name()).isEqualTo("text-tools");
    assertThat(installed.version()).isEqualTo("1.2-SNAPSHOT");
    assertThat(HexFormat.of().parseHex(installed.digest()))
        .isEqualTo(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(jar)));
    assertThat(installed.functions())
        .extracting(InstalledFunction::name)
        .containsExactly("word_count");
    assertThat(result.warnings()).isEmpty();
    assertThat(store.list()).containsExactly(installed);
    assertThat(call("WORDCOUNT")).isEqualTo("one");
  }

  @Test
  void helpAndKindsAreReadWithoutRunningAnyCode() throws Exception {
    String source =
        """
        import io.asterism.api.*;
        @FunctionName("both_ways")
        @HelpInfo(shortDescription = "Naïve \\"help\\"", usageSyntax = "both_ways(ON t)",
            clauses = @HelpInfo.Clause(name = "a", description = "b"))
        public class Both extends Base implements PartitionFunction {
          static { if (true) throw new IllegalStateException("ran"); }
          public Both(RuntimeContract contract) {}
          public void operateOnPartition(PartitionDefinition p, RowIterator rows, RowEmitter out) {}
        }
        abstract class Base implements RowFunction {
          public void operateOnSomeRows(RowIterator rows, RowEmitter out) {}
        }
        """;
    store.install(new TestJar().compile(source).writeTo(dir.resolve("both.jar")));
    try (Snapshot snapshot = store.snapshot()) {
      InstalledFunction both = snapshot.function("BothWays").orElseThrow();
      assertThat(both.kinds()).containsExactly(FunctionKind.ROW, FunctionKind.PARTITION);
      assertThat(both.shortDescription()).isEqualTo("Naïve \"help\"");
      assertThat(both.usageSyntax()).isEqualTo("both_ways(ON t)");
      assertThat(snapshot.load(both)).isAssignableTo(RowFunction.class);
    }
  }

  @Test
  void aClassFileInstalls() throws Exception {
    byte[] bytes = new TestJar().compile(function("Lone", "7", "")).bytesOf("com/acme/Lone.class");
    assertThat(store.install(Files.write(dir.resolve("Lone.class"), bytes)).installed().name())
        .isEqualTo("Lone");
    assertThat(call("lone")).isEqualTo(7);
  }

  @Test
  void aZipOfJarsInstallsAsFinderSavesIt() throws Exception {
    Path library =
        new TestJar()
            .compile("package org.lib; public class Lib { public static int n() { return 5; } }")
            .writeTo(dir.resolve("library.jar"));
    String answer =
        "org.lib.Lib.n() + new String(getClass().getResourceAsStream(\"/unit.txt\").readAllBytes())";
    Path own =
        new TestJar()
            .against(library)
            .compile(function("Uses", answer, ""))
            .writeTo(dir.resolve("z.jar"));
    Path zip =
        new TestJar()
            .with("pack/lib/library.jar", Files.readAllBytes(library))
            .with("pack/z.jar", Files.readAllBytes(own))
            .with("__MACOSX/pack/._z.jar", "attributes")
            .with("unit.txt", "kg")
            .writeTo(dir.resolve("Pack.ZIP"));
    assertThat(store.install(zip).installed().name()).isEqualTo("Pack");
    assertThat(call("uses")).isEqualTo("5kg");
  }

  @Test
  void otherFilesAreData() throws Exception {
    store.install(Files.writeString(dir.resolve("stop.csv"), "PK,a\n1,2\n"));
    store.install(Files.writeString(dir.resolve("run.py"), ""), "it's; a 'script'");
    store.install(new TestJar().with("a.csv", "1").writeTo(dir.resolve("tables.zip")));
    try (Snapshot snapshot = store.snapshot();
        InputStream in = snapshot.openFile("stop.csv")) {
      assertThat(in).hasContent("PK,a\n1,2\n");
      assertThat(snapshot.files())
          .extracting(Installed::name)
          .containsExactly("it's; a 'script'", "stop.csv", "tables.zip");
      assertThat(snapshot.functions()).isEmpty();
      assertThatThrownBy(() -> snapshot.openFile("../index"))
          .hasMessageContainingAll("No file named '../index'", "stop.csv");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"../out", "/etc/x", "a\\b", "..", " ", "", "a\nb"})
  void aNameThatIsAPathIsRefused(String name) throws Exception {
    Path file = Files.writeString(dir.resolve("a.txt"), "a");
    assertThatThrownBy(() -> store.install(file, name)).hasMessageContaining("cannot name");
    assertThat(home).doesNotExist();
  }

  @Test
  void dataDoesNotReplaceABundle() throws Exception {
    store.install(jar("tools.jar", "Tool", "one"));
    assertThat(refusalOf(Files.writeString(dir.resolve("tools"), "text")))
        .contains("taken by bundle tools");
  }

  @Test
  void rollbackWalksBackThroughDistinctVersions() throws Exception {
    store.install(jar("tools-1.jar", "Tool", "one"));
    Path second = jar("tools-2.jar", "Tool", "two");
    assertThat(store.install(second).changed()).isTrue();
    assertThat(store.install(second).changed()).isFalse();
    InstallResult renamed = store.install(jar("tools-3.jar", "Other", "three"));
    assertThat(renamed.warnings()).singleElement().asString().contains("no longer has tool");
    assertThat(renamed.installed().earlierVersions()).isEqualTo(2);

    assertThat(store.rollback("other").version()).isEqualTo("2");
    assertThat(call("tool")).isEqualTo("two");
    store.rollback("tools");
    assertThat(call("tool")).isEqualTo("one");
    assertThatThrownBy(() -> store.rollback("tool"))
        .hasMessageContaining("no version before bundle tools 1");
    assertThat(versionFolders()).hasSize(1);
  }

  @Test
  void rollbackDoesNotTakeBackANameThatAnotherBundleNowHas() throws Exception {
    store.install(jar("a-1.jar", "Moved", "a"));
    store.install(jar("a-2.jar", "Kept", "a"));
    store.install(jar("b.jar", "Moved", "b"));
    assertThatThrownBy(() -> store.rollback("a"))
        .hasMessageContaining("moved is taken by bundle b");
    assertThat(call("moved")).isEqualTo("b");
  }

  @Test
  void pruneKeepsTheNewestVersions() throws Exception {
    for (int i = 1; i <= 4; i++) {
      store.install(Files.writeString(dir.resolve("n.txt"), "v" + i));
    }
    assertThat(store.prune(1)).isEqualTo(2);
    assertThat(versionFolders()).hasSize(2);
    store.rollback("n.txt");
    assertThat(store.download("n.txt", dir.resolve("out.txt"))).hasContent("v3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"tools", "MY_TOOL", "tools-1.jar"})
  void downloadAndRemoveTakeABundleAFunctionOrAFile(String name) throws Exception {
    Path jar = jar("tools-1.jar", "MyTool", "one");
    store.install(jar);
    Path out = Files.createDirectory(dir.resolve("out"));
    assertThat(store.download(name, out))
        .isEqualTo(out.resolve("tools-1.jar"))
        .hasSameBinaryContentAs(jar);
    assertThat(store.remove(name).name()).isEqualTo("tools");
    assertThat(store.list()).isEmpty();
    assertThat(versionFolders()).isEmpty();
  }

  @Test
  void downloadOverwritesNothing() throws Exception {
    Path file = Files.writeString(dir.resolve("a.txt"), "installed");
    store.install(file);
    Files.writeString(file, "edited since");
    assertThatThrownBy(() -> store.download("a.txt", dir)).hasMessageContaining("exists already");
    assertThat(file).hasContent("edited since");

    Path link = Files.createSymbolicLink(dir.resolve("link"), dir.resolve("not mounted"));
    assertThatThrownBy(() -> store.download("a.txt", link)).hasMessageContaining("exists already");
    assertThat(link).isSymbolicLink();
  }

  @Test
  void aDamagedStoredCopyIsReportedAndInstallingAgainRepairsIt() throws Exception {
    Path jar = jar("tools.jar", "Tool", "one");
    store.install(jar);
    Files.writeString(versionFolders().get(0).resolve("original.jar"), "overwritten");
    assertThatThrownBy(() -> call("tool"))
        .isInstanceOf(StoreException.class)
        .hasMessageContaining("stored copy of tools is damaged");
    store.install(jar);
    assertThat(call("tool")).isEqualTo("one");
  }

  @Test
  void aDamagedOrLaterIndexIsReportedAndNothingIsSwept() throws Exception {
    store.install(Files.writeString(dir.resolve("a.txt"), "a"));
    Path index = home.resolve("functions/index");
    String good = Files.readString(index);
    Files.writeString(index, good.replace("a.txt", "b.txt"));
    assertThatThrownBy(() -> store.prune(0)).hasMessageContaining("is damaged");
    Files.writeString(index, good.replace("asterism-store 2", "asterism-store 3"));
    assertThatThrownBy(store::snapshot).hasMessageContaining("later Asterism");
    assertThat(versionFolders()).hasSize(1);
  }

  @Test
  void aLostIndexIsReportedAndNothingIsSwept() throws Exception {
    Path file = Files.writeString(dir.resolve("a.txt"), "a");
    store.install(file);
    Files.delete(home.resolve("functions/index"));

    assertThatThrownBy(store::snapshot).hasMessageContaining("is missing");
    assertThatThrownBy(() -> store.prune(5)).hasMessageContaining("is missing");
    assertThatThrownBy(() -> store.install(file)).hasMessageContaining("is missing");
    assertThat(versionFolders()).hasSize(1);
  }

  @Test
  void anOpenStoreFollowsAHomeThatIsDeletedAndMadeAgain() throws Exception {
    store.install(jar("tools.jar", "Tool", "one"));
    assertThat(call("tool")).isEqualTo("one");
    Disk.deleteTree(home);
    try (FunctionStore other = new FunctionStore(home)) {
      other.install(jar("tools.jar", "Tool", "two"));
    }
    assertThat(call("tool")).isEqualTo("two");
  }

  @Test
  void randomChangesAgreeWithAStackPerNameAndEverySnapshotKeepsItsView() throws Exception {
    Random random = new Random(3);
    Map<String, List<String>> model = new TreeMap<>();
    Map<Snapshot, Map<String, String>> views = new HashMap<>();
    try (FunctionStore reader = new FunctionStore(home)) {
      for (int step = 0; step < 150; step++) {
        String name = "f" + random.nextInt(3);
        List<String> stack = model.computeIfAbsent(name, key -> new ArrayList<>());
        int action = random.nextInt(10);
        if (action < 6 || stack.isEmpty()) {
          String text = "v" + random.nextInt(5);
          store.install(Files.writeString(dir.resolve(name), text));
          if (stack.indexOf(text) != 0) {
            stack.add(0, text);
          }
        } else if (action < 8 && stack.size() > 1) {
          store.rollback(name);
          stack.remove(0);
        } else if (action < 9) {
          store.remove(name);
          model.remove(name);
        } else {
          store.prune(1);
          model.values().forEach(s -> s.subList(Math.min(2, s.size()), s.size()).clear());
        }
        Map<String, String> view = new TreeMap<>();
        model.forEach((key, versions) -> view.put(key, versions.get(0)));
        views.put(reader.snapshot(), view);
      }
    }
    for (var view : views.entrySet()) {
      try (Snapshot snapshot = view.getKey()) {
        Map<String, String> actual = new TreeMap<>();
        for (Installed file : snapshot.files()) {
          try (InputStream in = snapshot.openFile(file.name())) {
            actual.put(file.name(), new String(in.readAllBytes(), UTF_8));
          }
        }
        assertThat(actual).isEqualTo(view.getValue());
      }
    }
    store.prune(0);
    assertThat(versionFolders()).hasSize(model.size());
  }
}
