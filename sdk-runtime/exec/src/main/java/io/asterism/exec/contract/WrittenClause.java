package io.asterism.exec.contract;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * A clause of a call, as the planner read it.
 *
 * @param position where its name is in the user's text
 * @param pieces what stands between its parentheses
 * @param constants the values of the expressions among them
 */
public record WrittenClause(
    String name, int position, List<Piece> pieces, ClauseConstants constants)
    implements Serializable {
  /** Makes a clause for which no engine will evaluate expressions. */
  public WrittenClause(String name, int position, List<Piece> pieces) {
    this(name, position, pieces, new ClauseConstants(null));
  }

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

  /** Makes a clause whose content is a list of strings. */
  static WrittenClause ofTexts(String name, List<String> values, int position) {
    List<Piece> pieces = new ArrayList<>();
    for (String value : values) {
      if (!pieces.isEmpty()) {
        pieces.add(new Piece(Kind.SYMBOL, "", ",", ",", position, pieces.size() + 1));
      }
      pieces.add(new Piece(Kind.TEXT, "", quoted(value), value, position, pieces.size() + 1));
    }
    return new WrittenClause(name, position, pieces);
  }

  /** Returns text as a user would write it in a clause. */
  static String quoted(String text) {
    return '\'' + text.replace("'", "''") + '\'';
  }
}
