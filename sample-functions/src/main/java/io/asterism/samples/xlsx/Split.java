package io.asterism.samples.xlsx;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One file's share of the result.
 *
 * @param version tells whether the file is still the one that was surveyed
 * @param firstRow the index in the sheet of the first row below the header
 * @param columns for each output column, its index in the sheet, or -1
 */
record Split(Path file, String version, int firstRow, List<Integer> columns) {
  static String versionOf(Path file) throws IOException {
    return Files.size(file) + "@" + Files.getLastModifiedTime(file).toMillis();
  }

  String toText() {
    String indexes = columns.stream().map(String::valueOf).collect(joining(","));
    return version + " " + firstRow + " " + indexes + " " + file;
  }

  static Split parse(String text) {
    String[] parts = text.split(" ", 4);
    return new Split(
        Path.of(parts[3]),
        parts[0],
        Integer.parseInt(parts[1]),
        Stream.of(parts[2].split(",")).map(Integer::valueOf).toList());
  }
}
