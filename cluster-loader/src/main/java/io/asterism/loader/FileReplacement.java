package io.asterism.loader;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_EXECUTE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A new version of a file, which is written beside the old one and then renamed over it. Whatever
 * fails, the name leads to one whole version. Symbolic links are followed, and the new version gets
 * the owner, group and permissions of the old.
 */
public final class FileReplacement implements Closeable {
  /** These names can lead to a regular file, but stand for a stream that a process has open. */
  private static final Pattern STREAM =
      Pattern.compile("/dev/(stdin|stdout|stderr|fd/.*)|/proc/.*");

  private final Path target;

  /** It is private, so that nobody reads the new version before it has its permissions. */
  private final Path folder;

  private final Path draft;

  /** Prepares to replace a file, or to create it. */
  public FileReplacement(Path file) throws IOException {
    target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
    folder = target.resolveSibling("." + UUID.randomUUID() + Disk.PARTIAL);
    draft = folder.resolve(file.getFileName());
    try {
      if (isPosix()) {
        Files.createDirectory(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      } else {
        Files.createDirectory(folder);
      }
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(
          target.toString(), null, "its folder must be writable, to hold the new version");
    }
  }

  /**
   * Says whether a user's output would overwrite a regular file. If it would not, it goes to a new
   * file, a pipe or a device, and is written directly.
   *
   * @throws AccessDeniedException if the file is read-only, which a rename would not respect
   */
  public static boolean isNeededFor(Path output) throws IOException {
    if (!Files.isRegularFile(output) || isStream(output)) {
      return false;
    } else if (!Files.isWritable(output)) {
      throw new AccessDeniedException(output.toString(), null, "the file is read-only");
    }
    return true;
  }

  private static boolean isStream(Path path) throws IOException {
    return STREAM.matcher(path.toAbsolutePath().normalize().toString()).matches()
        || (Files.isSymbolicLink(path)
            && isStream(path.resolveSibling(Files.readSymbolicLink(path))));
  }

  /** Returns where to write the new version. It has the file's name, and does not exist yet. */
  public Path draft() {
    return draft;
  }

  /** Has the draft removed if the JVM ends before {@link #close}, as it does on a signal. */
  public void discardOnExit() {
    // The JVM deletes in the reverse order.
    folder.toFile().deleteOnExit();
    draft.toFile().deleteOnExit();
  }

  /** Puts the draft in the file's place, in a way that survives a power cut. */
  public void commit() throws IOException {
    Disk.sync(draft);
    if (isPosix() && Files.exists(target)) {
      copyAccess(Files.readAttributes(target, PosixFileAttributes.class));
    }
    Files.move(draft, target, ATOMIC_MOVE);
    Disk.syncFolder(target.resolveSibling("."));
  }

  private void copyAccess(PosixFileAttributes old) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
    Set<PosixFilePermission> permissions = new HashSet<>(old.permissions());
    try {
      view.setGroup(old.group());
      view.setOwner(old.owner());
    } catch (FileSystemException notPermitted) {
      // Only root may give a file away, and only a member may give it to a group.
      if (!view.readAttributes().group().equals(old.group())) {
        permissions.removeAll(Set.of(GROUP_READ, GROUP_WRITE, GROUP_EXECUTE));
      }
    }
    // A file system such as FAT gives every file the same permissions, and refuses to set them.
    if (!view.readAttributes().permissions().equals(permissions)) {
      view.setPermissions(permissions);
    }
  }

  private boolean isPosix() {
    return target.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  /** Removes the draft, unless it has been committed. */
  @Override
  public void close() throws IOException {
    Disk.deleteTree(folder);
  }
}
