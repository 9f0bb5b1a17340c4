package io.asterism.cli;

import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Cuts lines into steps as they arrive, reading each line once. A backslash outside strings and
 * comments starts a command that takes the rest of its line and, as in psql, leaves an unfinished
 * statement waiting.
 */
final class Splitter {
  /** The unfinished statement, from its first token. */
  private final StringBuilder pending = new StringBuilder();

  private final Dialect dialect;
  private int pendingLine;
  private int lines;

  /** Whether all that is pending is an unclosed comment. */
  private boolean onlyComment;

  /** Text that puts the lexer back inside the string or comment that the last line ended in. */
  private String opener = "";

  Splitter(Dialect dialect) {
    this.dialect = dialect;
  }

  /** Takes any number of whole lines. */
  List<Step> addAll(String text) {
    List<Step> steps = new ArrayList<>();
    for (String line : text.split("(?<=\n)", -1)) {
      steps.addAll(add(line));
    }
    return steps;
  }

  /** Takes one line with its line break, and returns the steps that it completes. */
  List<Step> add(String line) {
    lines++;
    List<Step> steps = new ArrayList<>();
    String reopened = opener;
    opener = "";
    if (onlyComment) {
      pending.setLength(0);
      onlyComment = false;
    }
    int from = pending.isEmpty() ? -1 : 0;
    for (Token token : dialect.tokenize(reopened + line)) {
      int at = Math.max(0, token.position() - reopened.length());
      if (token.is(";") || token.is("\\")) {
        if (from >= 0) {
          pending.append(line, from, at);
        }
        if (token.is("\\")) {
          steps.add(new Step(line.substring(at).strip(), lines));
          pending.append(from >= 0 ? "\n" : "");
          return steps;
        }
        finish().ifPresent(steps::add);
        from = -1;
        continue;
      } else if (token.kind() == Token.Kind.UNFINISHED) {
        opener = openerOf(token.text());
      }
      if (from < 0) {
        from = at;
        pendingLine = token.position() < reopened.length() ? pendingLine : lines;
        onlyComment = opener.startsWith("/*");
      }
    }
    if (onlyComment) {
      pending.append(opener);
    } else if (from >= 0) {
      pending.append(line, from, line.length());
    }
    return steps;
  }

  private static String openerOf(String unfinished) {
    char first = unfinished.charAt(0);
    if (first == '/') {
      int depth = 0;
      for (int i = 0; i < unfinished.length(); ) {
        int change = unfinished.startsWith("/*", i) ? 1 : unfinished.startsWith("*/", i) ? -1 : 0;
        depth += change;
        i += change == 0 ? 1 : 2;
      }
      return "/* ".repeat(depth);
    }
    int end = first == '$' ? unfinished.indexOf('$', 1) : Character.isLetter(first) ? 1 : 0;
    return unfinished.substring(0, end + 1) + " ";
  }

  /** Takes out the unfinished statement, if there is one. */
  Optional<Step> finish() {
    String text = pending.toString().stripTrailing();
    pending.setLength(0);
    return text.isEmpty() ? Optional.empty() : Optional.of(new Step(text, pendingLine));
  }
}
