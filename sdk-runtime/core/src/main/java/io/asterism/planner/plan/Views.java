package io.asterism.planner.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The views that depend on calls, which the engine cannot run by itself. */
public interface Views {
  /** Precedes a stored view's body. Catalogs hold it, so a new format needs a second marker. */
  String MARKER = "asterism view, format 1";

  /**
   * A view that has to be expanded.
   *
   * @param name unique among views, for messages
   * @param columns its column list in parentheses, or ""
   * @param qualify maps a table's name in the body to one that means the same anywhere
   */
  record View(
      String name, String columns, String body, Function<List<String>, List<String>> qualify) {}

  /** Returns the view that a name, in folded parts, refers to, if it is one of these. */
  Optional<View> find(List<String> name);
}
