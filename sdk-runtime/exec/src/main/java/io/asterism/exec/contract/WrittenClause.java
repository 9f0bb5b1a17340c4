package io.asterism.exec.contract;

import java.io.Serializable;
import java.util.List;

/**
 * A clause of a call, as the planner read it.
 *
 * @param position where its name is in the user's text
 * @param pieces what stands between its parentheses
 */
public record WrittenClause(String name, int position, List<Piece> pieces) implements Serializable {
  /** What a function can tell about a piece. */
  public enum Kind {
    /** An unquoted name or keyword. */
    WORD,
    QUOTED_NAME,
    /** A string, or the value of a parameter. */
    TEXT,
    NUMBER,
    SYMBOL,
    OTHER
  }

  /**
   * One word, literal or symbol.
   *
   * @param gap the white space before it
   * @param text as written
   * @param value without quotes and escapes
   * @param next the index of the piece after it, or after the whole group if it opens a bracket
   */
  public record Piece(Kind kind, String gap, String text, String value, int position, int next)
      implements Serializable {}

  /** Makes a clause whose only content is one string. */
  static WrittenClause ofText(String name, String value, int position) {
    Piece piece = new Piece(Kind.TEXT, "", quoted(value), value, position, 1);
    return new WrittenClause(name, position, List.of(piece));
  }

  /** Returns text as a user would write it in a clause. */
  static String quoted(String text) {
    return '\'' + text.replace("'", "''") + '\'';
  }
}
