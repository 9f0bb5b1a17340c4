package io.asterism.verification.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.asterism.verification.benchmark.child.Answer;
import io.asterism.verification.benchmark.child.PeakMemory;
import io.asterism.verification.benchmark.child.Trial;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A contender's process that has ended well, and what it printed. */
record ChildProcess(
    String firstLine, double secondsToAnswer, List<String> rest, long peakMebibytes) {
  private static final long POLL_MILLIS = 10;

  static ChildProcess run(List<String> command, Path folder, Path log) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
    long start = System.nanoTime();
    Process process = builder.start();
    CompletableFuture<Long> peak = CompletableFuture.supplyAsync(() -> watchMemory(process));
    try (BufferedReader output = process.inputReader(UTF_8)) {
      process.getOutputStream().close();
      String firstLine = output.readLine();
      double seconds = (System.nanoTime() - start) / 1e9;
      List<String> rest = output.lines().toList();
      int status = process.onExit().join().exitValue();
      if (status != 0 || firstLine == null) {
        throw new IOException("ended with status " + status + "; see " + log);
      }
      return new ChildProcess(firstLine, seconds, rest, peak.join());
    } finally {
      process.destroyForcibly();
    }
  }

  Measurement measurement() {
    return new Measurement(
        labelled(Trial.AUDIT).map(Answer::new).reduce(new Answer(firstLine), Answer::followedBy),
        labelled(Trial.SECONDS).map(Double::valueOf).toList(),
        labelled(Trial.PEAK).map(Long::valueOf).findFirst().orElse(peakMebibytes),
        labelled(Trial.VERSION).findFirst().orElse(""));
  }

  private Stream<String> labelled(String label) {
    return rest.stream()
        .filter(line -> line.startsWith(label))
        .map(line -> line.substring(label.length()));
  }

  private static long watchMemory(Process process) {
    long peak = 0;
    try {
      do {
        peak = Math.max(peak, PeakMemory.mebibytes(process.toHandle()));
      } while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return peak;
  }
}
