package io.asterism.planner.files;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The formats that can be named after ON, with the extensions that imply them. */
public enum FileFormat {
  CSV("csv|tsv|txt"),
  JSON("json|jsonl|ndjson"),
  PARQUET("parquet"),
  ORC("orc");

  private final Pattern names;

  FileFormat(String extensions) {
    names = Pattern.compile("(?is).*\\.(" + extensions + ")(\\.(gz|bz2|zst))?/?");
  }

  static Optional<FileFormat> of(String name) {
    return Stream.of(values()).filter(format -> format.names.matcher(name).matches()).findFirst();
  }
}
