package io.asterism.server.backup;

import io.asterism.loader.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A private folder for unfinished work, which is removed when it is closed, or on a signal. */
final class Draft implements Closeable {
  private final Path folder;
  private final Thread onSignal = new Thread(this::removeAtExit);
  private boolean removed;

  Draft(Path parent) throws IOException {
    if (!Files.isDirectory(parent)) {
      throw new NoSuchFileException(parent.toString());
    }
    folder = Files.createTempDirectory(parent, ".asterism-unfinished-");
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  Path folder() {
    return folder;
  }

  interface Step {
    void run() throws IOException;
  }

  /** Moves the finished work to its place. A signal meanwhile waits for that. */
  synchronized void publish(Step step) throws IOException {
    if (removed) {
      throw new IOException("the process is ending");
    }
    step.run();
  }

  private synchronized void removeAtExit() {
    removed = true;
    try {
      // The work goes on until the JVM halts, and must not find its files again.
      Disk.deleteTree(Files.move(folder, folder.resolveSibling(folder.getFileName() + "-removed")));
    } catch (IOException | UncheckedIOException e) {
      // It has been published or removed already.
    }
  }

  @Override
  public void close() throws IOException {
    if (Files.exists(folder)) {
      Disk.deleteTree(folder);
    }
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException alreadyEnding) {
      // The hook finds nothing to do.
    }
  }
}
