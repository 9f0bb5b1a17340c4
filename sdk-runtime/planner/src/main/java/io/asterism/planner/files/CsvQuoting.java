package io.asterism.planner.files;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;

/** How a CSV file writes a double quote that is part of a value. */
public enum CsvQuoting {
  /** The value is quoted, and its own quotes are doubled, as RFC 4180 says. */
  STANDARD,

  /** The value is quoted, and a backslash precedes its own quotes, as Spark writes by default. */
  BACKSLASH,

  /** Nothing is quoted, so a quote is a character like any other. */
  NONE;

  /** Turns backslash escapes into standard quoting, which is all that the CSV library knows. */
  static final class Unescaping extends Reader {
    private final BufferedReader text;
    private boolean inQuotes;
    private boolean owesQuote;

    Unescaping(Reader text) {
      this.text = new BufferedReader(text);
    }

    @Override
    public int read() throws IOException {
      if (owesQuote) {
        owesQuote = false;
        return '"';
      }
      int character = text.read();
      if (character == '\\' && inQuotes) {
        text.mark(1);
        int escaped = text.read();
        if (escaped == '"' || escaped == '\\') {
          owesQuote = escaped == '"';
          return escaped;
        }
        text.reset();
      }
      inQuotes ^= character == '"';
      return character;
    }

    @Override
    public int read(char[] buffer, int from, int length) throws IOException {
      for (int count = 0; count < length; count++) {
        int character = read();
        if (character < 0) {
          return count == 0 ? -1 : count;
        }
        buffer[from + count] = (char) character;
      }
      return length;
    }

    @Override
    public void close() throws IOException {
      text.close();
    }
  }
}
