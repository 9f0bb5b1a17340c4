package io.asterism.server.wire.translation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.asterism.error.SqlState;
import io.asterism.planner.sql.Token;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code E'...'} strings as PostgreSQL does. The engine lacks their Unicode escapes. */
final class EscapeStrings {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "''|\\\\(?:(?<octal>[0-7]{1,3})|x(?<hex>\\p{XDigit}{1,2})"
              + "|u(?<high>[dD][89abAB]\\p{XDigit}{2})\\\\u(?<low>[dD][c-fC-F]\\p{XDigit}{2})"
              + "|(?<code>u\\p{XDigit}{4}|U00\\p{XDigit}{6})|(?<other>.))",
          Pattern.DOTALL);

  private EscapeStrings() {}

  static boolean isEscapeString(Token string) {
    return string.text().charAt(0) == 'E' || string.text().charAt(0) == 'e';
  }

  static boolean mayHaveUnicodeEscape(Token string) {
    return string.text().contains("\\u") || string.text().contains("\\U");
  }

  /** Decodes the text between a token's quotes. */
  static String decode(Token string) {
    String body =
        string.text().substring(string.text().indexOf('\'') + 1, string.text().length() - 1);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(body);
    int copied = 0;
    while (escape.find()) {
      bytes.writeBytes(body.substring(copied, escape.start()).getBytes(UTF_8));
      copied = escape.end();
      if (escape.group("octal") != null) {
        bytes.write(Integer.parseInt(escape.group("octal"), 8));
      } else if (escape.group("hex") != null) {
        bytes.write(Integer.parseInt(escape.group("hex"), 16));
      } else {
        bytes.writeBytes(Character.toString(codePoint(escape, string)).getBytes(UTF_8));
      }
    }
    bytes.writeBytes(body.substring(copied).getBytes(UTF_8));
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes.toByteArray())).toString();
    } catch (CharacterCodingException e) {
      throw string.error(SqlState.BAD_DATA, "the bytes of this string are not valid UTF-8");
    }
  }

  private static int codePoint(Matcher escape, Token string) {
    String other = escape.group("other");
    if (escape.group().equals("''")) {
      return '\'';
    } else if (escape.group("high") != null) {
      return Character.toCodePoint(
          (char) Integer.parseInt(escape.group("high"), 16),
          (char) Integer.parseInt(escape.group("low"), 16));
    } else if (other != null && !other.equalsIgnoreCase("u")) {
      int known = "bfnrt".indexOf(other);
      return known < 0 ? other.codePointAt(0) : "\b\f\n\r\t".charAt(known);
    }
    int code = other != null ? 0 : Integer.parseInt(escape.group("code").substring(1), 16);
    if (code == 0
        || !Character.isValidCodePoint(code)
        || Character.getType(code) == Character.SURROGATE) {
      throw string.error(SqlState.SYNTAX, "invalid Unicode escape at " + escape.group());
    }
    return code;
  }
}
