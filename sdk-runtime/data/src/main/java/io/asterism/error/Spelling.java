package io.asterism.error;

import io.asterism.loader.SqlNames;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a misspelt one was probably meant to be. */
public final class Spelling {
  private Spelling() {}

  /** Returns a sentence that suggests the nearest candidate, or "" if none is near. */
  public static String suggest(String wrong, Collection<String> candidates) {
    return nearest(wrong, candidates).map(name -> " Did you mean " + name + "?").orElse("");
  }

  public static Optional<String> nearest(String wrong, Collection<String> candidates) {
    String key = SqlNames.key(wrong);
    int tolerance = Math.max(2, key.length() / 3);
    return candidates.stream()
        .filter(name -> distance(key, SqlNames.key(name)) <= tolerance)
        .min(Comparator.comparingInt(name -> distance(key, SqlNames.key(name))));
  }

  private static int distance(String from, String to) {
    int[] edits = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = edits[0];
      edits[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = edits[j];
        edits[j] = Math.min(replace, Math.min(edits[j], edits[j - 1]) + 1);
      }
    }
    return edits[to.length()];
  }
}
