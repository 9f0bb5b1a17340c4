package io.asterism.planner.sql;

import io.asterism.exec.contract.ColumnNames;

/** Writes text into SQL so that it stays text. */
public final class Quoting {
  private Quoting() {}

  public static String name(String name) {
    return ColumnNames.quoted(name);
  }

  public static String string(String text) {
    String literal = '\'' + text.replace("'", "''") + '\'';
    // The engine reads a statement only up to a NUL.
    return text.indexOf('\0') < 0 ? literal : "(" + literal.replace("\0", "' || chr(0) || '") + ")";
  }

  /** Returns a name as DuckDB compares it. It tells {@code Ä} from {@code ä}, but not A from a. */
  public static String lowerAscii(String name) {
    char[] letters = name.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      letters[i] = letters[i] < 0x80 ? Character.toLowerCase(letters[i]) : letters[i];
    }
    return new String(letters);
  }
}
