package io.asterism.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Starts the packaged act as a user would, with its home and temporary files in one folder. */
final class Child implements AutoCloseable {
  static final Path CHECKOUT = Path.of(System.getProperty("act.checkout")).normalize();
  static final Path ACT = Path.of(System.getProperty("act.folder"), "bin", "act");

  private final Path folder;
  private final List<Process> started = new ArrayList<>();

  Child(Path folder) throws IOException {
    this.folder = folder;
    Files.createDirectories(temporaryFiles());
  }

  Path temporaryFiles() {
    return folder.resolve("tmp");
  }

  ProcessBuilder command(Object... words) {
    ProcessBuilder builder =
        new ProcessBuilder(List.of(words).stream().map(String::valueOf).toList())
            .directory(folder.toFile());
    builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("ASTERISM_HOME", "home");
    builder.environment().put("ACT_JAVA_OPTS", "-Djava.io.tmpdir=tmp");
    builder.environment().put("LC_ALL", "C");
    return builder;
  }

  Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    started.add(process);
    return process;
  }

  Outcome run(Object... words) throws IOException, InterruptedException {
    return finish(start(command(words)));
  }

  static Outcome finish(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Outcome(process.waitFor(), out, err);
  }

  void signal(String name, Process process) throws IOException, InterruptedException {
    // A build that was started in the background hands down an order to ignore SIGINT.
    assumeTrue(run("sh", "-c", "kill -" + name + " $$").status() != 0, "the signal is ignored");
    run("sh", "-c", "kill -" + name + " " + process.pid()).clean();
  }

  /** An orphan stays listed until somebody reaps it, but by then it has no command. */
  static void awaitEnd(ProcessHandle process) {
    while (process.isAlive() && process.info().command().isPresent()) {
      LockSupport.parkNanos(10_000_000);
    }
  }

  @Override
  public void close() {
    for (Process process : started) {
      List<ProcessHandle> children = process.children().toList();
      process.destroyForcibly().onExit().join();
      children.forEach(ProcessHandle::destroyForcibly);
      children.forEach(Child::awaitEnd);
    }
  }
}
