package io.asterism.loader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileReplacementTest {
  @TempDir Path folder;

  private static String permissions(Path file) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
  }

  @Test
  void theOldVersionIsNeverWrittenToAndTheNewOneTakesItsLinksAndPermissions() throws IOException {
    Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
    Path file = Files.writeString(elsewhere.resolve("file"), "old");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-rw----"));
    Path link = Files.createSymbolicLink(folder.resolve("link"), Path.of("elsewhere/file"));

    try (InputStream reader = Files.newInputStream(file)) {
      Disk.replace(
          link,
          draft -> {
            assertThat(permissions(draft.getParent())).isEqualTo("rwx------");
            Files.writeString(draft, "new");
          });
      assertThat(reader).hasContent("old");
    }

    assertThat(link).isSymbolicLink();
    assertThat(file).hasContent("new");
    assertThat(permissions(file)).isEqualTo("rw-rw----");
    assertThat(elsewhere.toFile().list()).containsExactly("file");
  }

  @Test
  void aFailedWriteLeavesOnlyTheOldVersion() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");

    assertThatThrownBy(
            () ->
                Disk.replace(
                    file,
                    draft -> {
                      Files.writeString(draft, "half");
                      throw new IOException("the disk is full");
                    }))
        .hasMessage("the disk is full");

    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("file");
  }

  @Test
  void rootKeepsAnotherUsersFileTheirs() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "old");
    assumeTrue(Files.getAttribute(file, "unix:uid").equals(0), "only root can give a file away");
    Files.setAttribute(file, "unix:uid", 1234);
    Files.setAttribute(file, "unix:gid", 5678);

    Disk.replace(file, draft -> Files.writeString(draft, "new"));

    assertThat(Files.readAttributes(file, "unix:uid,gid"))
        .containsEntry("uid", 1234)
        .containsEntry("gid", 5678);
  }

  @Test
  void onlyARegularFileNeedsReplacing() throws IOException {
    assertThat(FileReplacement.isNeededFor(Files.createFile(folder.resolve("empty")))).isTrue();
    assertThat(FileReplacement.isNeededFor(folder.resolve("new"))).isFalse();
    assertThat(FileReplacement.isNeededFor(Path.of("/dev/null"))).isFalse();
  }
}
