package io.asterism.verification;

import io.asterism.loader.testing.TestJar;
import java.io.IOException;
import java.nio.file.Path;

/** Real jars of functions. */
final class Bundles {
  private Bundles() {}

  /**
   * Returns a function that reports a version, which it gets from a class named as one of
   * Jackson's. With {@code Meet('folder')}, it waits there until two processes are running it.
   */
  static Path stamp(String version, Path folder) throws IOException {
    return new TestJar()
        .compile(
            """
            package com.fasterxml.jackson.databind;
            public class ObjectMapper { public static String mine() { return "%s"; } }"""
                .formatted(version),
            """
            import io.asterism.api.*;
            public class Stamp implements RowFunction {
              private final String meeting;
              public Stamp(RuntimeContract contract) {
                meeting = contract.useArgumentClause("Meet").getSingleValue("");
                contract.setOutputInfo(
                    OutputInfo.builder().add("version", SqlType.varchar()).add("pid", SqlType.bigint()).build());
                contract.complete();
              }
              private void meet(java.io.File folder) {
                new java.io.File(folder, "" + ProcessHandle.current().pid()).mkdirs();
                while (folder.list().length < 2 && !Thread.currentThread().isInterrupted()) {
                  java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
                }
              }
              public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
                if (!meeting.isEmpty()) meet(new java.io.File(meeting));
                while (rows.advanceToNextRow()) {
                  out.addString(com.fasterxml.jackson.databind.ObjectMapper.mine());
                  out.addLong(ProcessHandle.current().pid());
                  out.emitRow();
                }
              }
            }""")
        .writeTo(folder.resolve(version).resolve("stamp.jar"));
  }

  /**
   * Returns an iterative function whose model and results are of the bundle's own class. It adds to
   * each row the sum of all, and the name of a file that its process shares and then deletes.
   */
  static Path total(Path folder) throws IOException {
    return new TestJar()
        .compile(
            """
            import io.asterism.api.*;
            import java.io.*;
            public class Total implements IterativeFunction<Total.Sum, Total.Sum> {
              record Sum(long value) implements Serializable {}
              record Mark(File file) implements AutoCloseable { public void close() { file.delete(); } }
              private final RuntimeContract contract;
              private final File marks;
              public Total(RuntimeContract contract) {
                this.contract = contract;
                marks = new File(contract.useArgumentClause("Marks").getSingleValue());
                contract.setOutputInfo(OutputInfo.builder()
                    .add("total", SqlType.bigint()).add("mark", SqlType.varchar()).build());
                contract.complete();
              }
              private Mark mark() {
                return contract.shareInCall("mark", Mark.class, () -> new Mark(File.createTempFile("mark", "", marks)));
              }
              public void iterate(Passes<Sum, Sum> passes, RowEmitter out) { passes.emit(passes.run(new Sum(0))); }
              public Sum map(Sum unused, NumberedRows rows) {
                mark();
                long sum = 0;
                while (rows.advanceToNextRow()) sum += rows.getLongAt(0);
                return new Sum(sum);
              }
              public Sum merge(Sum a, Sum b) { return new Sum(a.value() + b.value()); }
              public void emit(Sum sum, NumberedRows rows, RowEmitter out) {
                while (rows.advanceToNextRow()) {
                  out.addLong(sum.value());
                  out.addString(mark().file().exists() ? mark().file().getName() : null);
                  out.emitRow();
                }
              }
            }""")
        .writeTo(folder.resolve("total.jar"));
  }

  /**
   * Returns a function that numbers each key's rows, after the text of an installed file. The first
   * time that any executor meets the key {@code At}, it writes its process id to a file and hangs.
   * The key -1 throws an exception of the bundle's own.
   */
  static Path stall(Path folder) throws IOException {
    return new TestJar()
        .compile(
            """
            import io.asterism.api.*;
            import java.nio.file.*;
            public class Stall implements PartitionFunction {
              static class Own extends RuntimeException { Own() { super("a negative key"); } }
              private final Path file;
              private final long at;
              private final String prefix;
              public Stall(RuntimeContract contract) throws Exception {
                file = Path.of(contract.useArgumentClause("File").getSingleValue());
                at = contract.useArgumentClause("At").getLong();
                try (var in = contract.openInstalledFile("prefix.txt")) { prefix = new String(in.readAllBytes()); }
                contract.setOutputInfo(OutputInfo.builder()
                    .add("id", SqlType.bigint()).add("place", SqlType.varchar()).build());
                contract.complete();
              }
              public void operateOnPartition(PartitionDefinition key, RowIterator rows, RowEmitter out) {
                if (key.getLongAt(0) < 0) throw new Own();
                for (int n = 1; rows.advanceToNextRow(); n++) {
                  out.addLong(rows.getLongAt(0));
                  out.addString(prefix + n);
                  out.emitRow();
                }
                try {
                  if (key.getLongAt(0) == at) {
                    Files.writeString(file, "" + ProcessHandle.current().pid(), StandardOpenOption.CREATE_NEW);
                    Thread.sleep(120_000);
                  }
                } catch (java.io.IOException | InterruptedException e) {
                  // An earlier attempt has hung.
                }
              }
            }""")
        .writeTo(folder.resolve("stall.jar"));
  }
}
