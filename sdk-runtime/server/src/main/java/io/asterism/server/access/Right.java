package io.asterism.server.access;

import static java.util.stream.Collectors.joining;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What a user may do. */
public enum Right {
  /** Run SQL that changes nothing but the session's own temporary objects. */
  READ,

  /** Run any SQL. */
  QUERY,

  /** Install bundles and files, and change one's own. It amounts to running code on the server. */
  INSTALL,

  /** All of the others, and change what anyone installed. */
  ADMINISTER;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Reads a list such as {@code query,install}. The empty text is no right at all. */
  public static Set<Right> parse(String labels) {
    Set<Right> rights = EnumSet.noneOf(Right.class);
    if (!labels.isEmpty()) {
      Stream.of(labels.split(",", -1)).map(Right::labelled).forEach(rights::add);
    }
    return rights;
  }

  private static Right labelled(String label) {
    return Stream.of(values())
        .filter(right -> right.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new AccessException(
                    "'%s' is not a right. There are: read, query, install, administer"
                        .formatted(label)));
  }

  /** Writes what {@link #parse} reads. */
  public static String labels(Set<Right> rights) {
    return rights.stream().sorted().map(Right::label).collect(joining(","));
  }
}
