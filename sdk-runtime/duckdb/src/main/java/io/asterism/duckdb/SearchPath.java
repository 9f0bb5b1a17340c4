package io.asterism.duckdb;

import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The schemas in which the engine looks for a name. All names here are in lower case. */
record SearchPath(List<Entry> entries) {
  /** The engine quotes a name only if it has a dot, a comma or a quote, so this is not SQL. */
  private static final String NAME = "(\"(?:[^\"]|\"\")*\"|[^.,]+)";

  private static final Pattern ENTRY = Pattern.compile("(?:" + NAME + "\\.)?" + NAME);

  /**
   * One schema.
   *
   * @param namesDatabase whether it was given with its database, which then stands for it
   */
  record Entry(String database, String schema, boolean namesDatabase) {}

  static SearchPath of(SessionState.Options options) {
    String database = options.database().toLowerCase(Locale.ROOT);
    List<Entry> entries = new ArrayList<>(List.of(new Entry("temp", "main", true)));
    for (Matcher entry = ENTRY.matcher(options.searchPath().toLowerCase(Locale.ROOT));
        entry.find(); ) {
      String own = entry.group(1);
      entries.add(
          new Entry(own == null ? database : unquoted(own), unquoted(entry.group(2)), own != null));
    }
    entries.add(new Entry(database, "main", true));
    return new SearchPath(entries);
  }

  private static String unquoted(String name) {
    return name.startsWith("\"") ? Tokens.of(name).get(0).value() : name;
  }

  /** Returns the path of a view, given its full name. */
  SearchPath insideView(List<String> view) {
    List<Entry> inside = new ArrayList<>(entries);
    inside.addAll(
        1,
        List.of(new Entry(view.get(0), view.get(1), true), new Entry(view.get(0), "main", true)));
    return new SearchPath(inside);
  }

  /** Says whether a full name is in the schema that is searched first. */
  boolean startsAt(List<String> name) {
    return name.subList(0, 2).equals(List.of(entries.get(1).database(), entries.get(1).schema()));
  }

  /** Returns which of some full names a name means, or else the name itself. */
  List<String> resolve(List<String> name, Set<List<String>> existing) {
    String last = name.get(name.size() - 1);
    List<List<String>> candidates = new ArrayList<>();
    for (Entry entry : entries) {
      if (name.size() == 1
          || (name.size() == 2 && entry.namesDatabase() && entry.database().equals(name.get(0)))) {
        candidates.add(List.of(entry.database(), entry.schema(), last));
      }
      if (name.size() == 2) {
        candidates.add(List.of(entry.database(), name.get(0), last));
      }
    }
    if (name.size() == 2) {
      candidates.add(List.of(name.get(0), "main", last));
    }
    return candidates.stream().filter(existing::contains).findFirst().orElse(name);
  }
}
