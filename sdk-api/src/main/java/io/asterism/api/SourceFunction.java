package io.asterism.api;

import java.util.List;

/**
 * A function that brings rows from outside, and is called without {@code ON}. It divides its work
 * into splits, which are read in parallel.
 *
 * <pre>{@code
 * public final class ReadLines implements SourceFunction {
 *   private final List<Path> files;
 *
 *   public ReadLines(SourceContract contract) {
 *     files = contract.findFiles(contract.useArgumentClause("Path").getSingleValue());
 *     contract.setOutputInfo(OutputInfo.builder().add("line", SqlType.varchar()).build());
 *     contract.complete();
 *   }
 *
 *   public List<String> planSplits() {
 *     return files.stream().map(Path::toString).toList();
 *   }
 *
 *   public void readSplit(String file, RowEmitter out) throws IOException {
 *     try (Stream<String> lines = Files.lines(Path.of(file))) {
 *       lines.forEach(line -> {
 *         out.addString(line);
 *         out.emitRow();
 *       });
 *     }
 *   }
 * }
 * }</pre>
 *
 * <p>In SQL: {@code SELECT * FROM read_lines(Path('app-*.log'))}.
 */
public interface SourceFunction {
  /**
   * Divides the work. A split is any text that tells {@link #readSplit} what to read, such as a
   * file's name or a range of keys. There may be none, and at most 100,000. By default there is
   * one, which is empty.
   *
   * <p>Only the instance that plans the query is asked, so all readers work from one answer. A
   * query is also planned for {@code DESCRIBE}, {@code EXPLAIN} and {@code CREATE VIEW}, so neither
   * this method nor the constructor should change anything outside.
   */
  default List<String> planSplits() throws Exception {
    return List.of("");
  }

  /**
   * Emits the rows of one split. An instance reads any number of splits, one at a time. A query
   * that stops early leaves splits unread, and Spark reads one again if its task fails.
   */
  void readSplit(String split, RowEmitter out) throws Exception;
}
