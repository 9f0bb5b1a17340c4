package io.asterism.planner.plan;

import io.asterism.planner.sql.CreateStatement;
import io.asterism.planner.sql.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The views that depend on calls, which the engine cannot run by itself. */
public interface Views {
  /** Precedes a stored view's body. Catalogs hold it, so a new format needs a second marker. */
  String MARKER = "asterism view, format 1";

  /**
   * A view that has to be expanded.
   *
   * @param name unique among views, for messages
   * @param columns its column list in parentheses, or ""
   */
  record View(String name, String columns, String body, Names names) {}

  /** What the names in a view's body mean, whoever reads the view. */
  interface Names {
    /** For a statement's own text, and for a body that names nothing. */
    Names OF_READER = table -> table;

    /** Maps a table's name in the body to one that means the same anywhere. */
    List<String> qualify(List<String> table);

    /**
     * Plans the body, and returns a query that means the same wherever the reader puts it.
     *
     * @param readersCtes the names of the CTEs that may be around it there
     */
    default Query bind(Supplier<Query> planBody, Set<String> readersCtes) {
      return planBody.get();
    }
  }

  /** Returns the view that a name, in parts as it was written, refers to, if it is one of these. */
  Optional<View> find(List<String> name);

  /** Returns what names will mean in the view that a statement creates. */
  default Names ofNewView(Tokens statement, CreateStatement create) {
    return Names.OF_READER;
  }

  /** Says whether some macro of a name may read a table of a name. Both are in lower case. */
  default boolean macroMayRead(String macro, String table) {
    return false;
  }
}
