package io.asterism.planner.sql;

import java.util.regex.Pattern;

/** Shows where in the user's text an error is, as psql does. */
public final class ErrorExcerpt {
  /** How much of a long line is shown, in characters, and how much of that follows the caret. */
  private static final int SHOWN = 80;

  private static final int SHOWN_AFTER = 30;
  private static final String CUT = "...";
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
  private static final Pattern ZERO_WIDTH =
      Pattern.compile("[\\p{Mn}\\p{Me}\\p{Cf}\\x{1160}-\\x{11FF}]");

  /** East Asian scripts and emoji; the JDK does not know Unicode's width property. */
  private static final Pattern DOUBLE_WIDTH =
      Pattern.compile(
          "[\\x{1100}-\\x{115F}\\x{2E80}-\\x{303E}\\x{3041}-\\x{A4CF}\\x{AC00}-\\x{D7A3}"
              + "\\x{F900}-\\x{FAFF}\\x{FE30}-\\x{FE6F}\\x{FF01}-\\x{FF60}\\x{FFE0}-\\x{FFE6}"
              + "\\x{1F300}-\\x{1F64F}\\x{1F680}-\\x{1F6FF}\\x{1F900}-\\x{1FAFF}"
              + "\\x{20000}-\\x{3FFFD}]");

  private ErrorExcerpt() {}

  /**
   * Returns {@code LINE n: ...} and, on a second line without a line end, a caret under the
   * position. Returns "" for a negative position; one past the end points just after the text.
   */
  public static String of(String text, int position) {
    if (position < 0) {
      return "";
    }
    int at = position < text.length() ? position : text.stripTrailing().length();
    int line = 1;
    int start = 0;
    for (int i = 0; i < at; i++) {
      if (isLineEnd(text, i) && !text.startsWith("\r\n", i)) {
        line++;
        start = i + 1;
      }
    }
    int end = at;
    while (end < text.length() && !isLineEnd(text, end)) {
      end++;
    }
    int from = Math.max(start, Math.min(end, at + SHOWN_AFTER) - SHOWN);
    int to = Math.min(end, from + SHOWN);
    String before = "LINE " + line + ": " + (from > start ? CUT : "") + printable(text, from, at);
    String after = printable(text, at, to) + (to < end ? CUT : "");
    int indent = before.codePoints().map(ErrorExcerpt::width).sum();
    return before + after + "\n" + " ".repeat(indent) + "^";
  }

  private static boolean isLineEnd(String text, int index) {
    return text.charAt(index) == '\n' || text.charAt(index) == '\r';
  }

  /** A tab becomes one space, since its width depends on where it is printed. */
  private static String printable(String text, int from, int to) {
    String part = text.substring(characterStart(text, from), characterStart(text, to));
    return UNPRINTABLE.matcher(part).replaceAll(" ");
  }

  private static int characterStart(String text, int index) {
    boolean inPair =
        index > 0 && index < text.length() && Character.isLowSurrogate(text.charAt(index));
    return inPair ? index - 1 : index;
  }

  private static int width(int codePoint) {
    String character = Character.toString(codePoint);
    if (ZERO_WIDTH.matcher(character).matches()) {
      return 0;
    }
    return DOUBLE_WIDTH.matcher(character).matches() ? 2 : 1;
  }
}
