package io.asterism.server.wire.translation;

import io.asterism.api.SqlType;
import io.asterism.core.SqlState;
import io.asterism.core.sql.Span;
import io.asterism.core.sql.Token;
import io.asterism.core.sql.Tokens;
import io.asterism.server.wire.translation.TypeName.Family;
import java.util.BitSet;
import java.util.Set;

/**
 * Translates {@code x::type}, {@code CAST(x AS type)} and {@code type 'literal'}.
 *
 * <p>Where a cast has more to do than the engine's, the extra steps follow it in the engine's
 * notation for chained calls, as in {@code x::VARCHAR.left(3)}. The engine's parser then finds
 * where the operand starts, and the operand is evaluated once.
 */
final class Casts {
  /** The scale of a NUMERIC whose value is not known yet. It leaves room for any BIGINT. */
  private static final int SCALE = 18;

  private static final String WIDE_DECIMAL = "DECIMAL(38, " + SCALE + ")";

  /**
   * Adds an explanation to the text of a number that may have more decimal places than the scale.
   * The cast that follows then fails, and its message shows the explanation.
   */
  private static final String REJECT_EXTRA_DIGITS =
      ".regexp_replace('.*(\\.\\d{18,}[1-9]|\\.\\d{10,}[eE]-|[eE]-0*[1-9]\\d).*',"
          + " '\\0 (too many decimal places: cast it to NUMERIC(p, s))')";

  /** The engine puts an operand in the member of its own type, which tells text from bytes. */
  private static final String TEXT_OR_BYTES = "UNION(chars VARCHAR, bytes BLOB)";

  /** The engine rounds timestamps only to seconds, milliseconds and microseconds. */
  private static final Set<Integer> UNROUNDED_PRECISIONS = Set.of(1, 2, 4, 5);

  /**
   * One cast.
   *
   * @param operand all of it if it is a literal, a parameter or in brackets, else at least its end
   * @param start the index of the word CAST or TRY_CAST, or -1 in the other notations
   * @param end the index after the cast
   */
  private record Cast(Span operand, TypeName type, int start, int end) {}

  private final Tokens tokens;
  private final Edits edits;
  private final StringLiterals strings;
  private final BitSet expanded = new BitSet();
  private int typedLiteralEnd;

  Casts(Tokens tokens, Edits edits, StringLiterals strings) {
    this.tokens = tokens;
    this.edits = edits;
    this.strings = strings;
  }

  /** Returns the last token of each cast that has become a chain of calls. */
  BitSet expanded() {
    return expanded;
  }

  /** Translates the cast that the token at this index introduces, if there is one. */
  void visit(int at) {
    Token token = tokens.get(at);
    if (token.kind() == Token.Kind.SYMBOL) {
      if (token.is(":") && tokens.get(at + 1).is(":") && tokens.get(at + 2).isName()) {
        TypeName type = TypeName.parse(tokens, at + 2);
        translate(new Cast(operandEndingAt(at - 1), type, -1, type.end()));
      }
    } else if ((token.is("CAST") || token.is("TRY_CAST")) && tokens.get(at + 1).is("(")) {
      int as = at + 2;
      while (as < tokens.closer(at + 1) && !isKeywordAs(as)) {
        as = tokens.skip(as);
      }
      TypeName type = TypeName.parse(tokens, as + 1);
      if (type.end() == tokens.closer(at + 1)) {
        translate(new Cast(new Span(at + 2, as), type, at, type.end() + 1));
      }
    } else if (token.isName() && at >= typedLiteralEnd) {
      typedLiteral(at);
    }
  }

  private boolean isKeywordAs(int at) {
    return tokens.get(at).is("AS") && !tokens.get(at - 1).is(".");
  }

  private void typedLiteral(int at) {
    Family family = TypeName.familyOf(tokens.get(at));
    if (family == Family.OTHER || family == Family.STRUCT || family == Family.MAP) {
      return;
    }
    TypeName type = TypeName.parse(tokens, tokens.match(at - 2, "pg_catalog", ".") ? at - 2 : at);
    if (tokens.get(type.end()).kind() == Token.Kind.STRING && type.dimensions() == 0) {
      Span literal = strings.around(type.end());
      translate(new Cast(literal, type, -1, literal.to()));
      typedLiteralEnd = literal.to();
    }
  }

  private Span operandEndingAt(int last) {
    if (last + 1 == typedLiteralEnd || tokens.get(last - 1).is("#")) {
      return new Span(last + 1, last + 1);
    } else if (tokens.get(last).kind() == Token.Kind.STRING) {
      return strings.around(last);
    }
    int first = last;
    if (tokens.get(last).is("]")) {
      do {
        first--;
      } while (first > 0 && tokens.closer(first) != last);
    }
    return new Span(Math.max(first, 0), last + 1);
  }

  private void translate(Cast cast) {
    TypeName type = cast.type();
    if (strings.isLiteral(cast.operand())) {
      strings.readAs(cast.operand(), type);
    } else if (type.dimensions() > 0) {
      strings.readElementsAs(cast.operand(), type);
    }
    int size = type.size(tokens);
    if (type.isUnboundedNumeric()) {
      numeric(cast);
    } else if (type.family() == Family.BYTEA && !isConstant(cast.operand())) {
      bytea(cast);
    } else if ((type.family() == Family.VARCHAR || type.family() == Family.CHAR) && size >= 0) {
      // PostgreSQL pads a CHAR, but ignores the padding when it compares or converts one.
      String trim = type.family() == Family.CHAR ? ".rtrim(' ')" : "";
      chain(cast, ".left(" + size + ")" + trim);
    } else if (wouldKeepTooMuch(cast, size)) {
      throw tokens
          .get(type.element().from())
          .error(
              SqlState.NOT_SUPPORTED,
              "a cast to %s is not supported, because the engine would not fit the value to it"
                  .formatted(tokens.text(type.element())));
    } else {
      new ColumnTypes(tokens, edits, strings).declare(type);
    }
  }

  private boolean wouldKeepTooMuch(Cast cast, int size) {
    return switch (cast.type().family()) {
      case COARSE_INTERVAL -> true;
      case TIMESTAMP -> UNROUNDED_PRECISIONS.contains(size);
      case BIT -> size >= 0 && bitsIn(cast.operand()) != size;
      case VARBIT -> size >= 0 && bitsIn(cast.operand()) > size;
      default -> false;
    };
  }

  /** Only a literal's length is known, so anything else counts as too long. */
  private int bitsIn(Span operand) {
    return strings.isLiteral(operand) && !tokens.get(operand.from() - 1).is("X")
        ? strings.valueOf(operand).length()
        : Integer.MAX_VALUE;
  }

  private boolean isConstant(Span operand) {
    return strings.isLiteral(operand)
        || (operand.size() == 1 && tokens.get(operand.from()).is("NULL"));
  }

  /** A literal gets exactly the digits that it has. Anything else fails rather than lose one. */
  private void numeric(Cast cast) {
    Span operand = cast.operand();
    Token first = tokens.get(operand.from());
    Span element = cast.type().element();
    boolean isScalar = cast.type().dimensions() == 0;
    boolean isTry = tokens.get(cast.start()).is("TRY_CAST");
    boolean isNumber = operand.size() == 1 && first.kind() == Token.Kind.NUMBER;
    if (isScalar && !isTry && (isNumber || strings.isLiteral(operand))) {
      SqlType exact =
          NumberLiterals.exactType(first, isNumber ? first.text() : strings.valueOf(operand));
      edits.replace(element, exact.getName());
    } else if (isScalar && isTry) {
      edits.replace(cast.start(), "TRY_CAST(TRY_CAST");
      chain(cast, REJECT_EXTRA_DIGITS + " AS " + WIDE_DECIMAL + ")");
    } else if (isScalar && isRoundedAtOnce(cast)) {
      keepParameterNumeric(cast);
      chain(cast, "::" + WIDE_DECIMAL);
    } else {
      keepParameterNumeric(cast);
      chain(cast, REJECT_EXTRA_DIGITS + "::" + WIDE_DECIMAL);
    }
  }

  /**
   * Clients ask for the types of parameters, which the engine infers from their casts. So a first
   * mention of the parameter is a number, and a second one gives all the digits that were sent. The
   * engine infers nothing from a cast around {@code try}.
   */
  private void keepParameterNumeric(Cast cast) {
    if (isParameter(cast.operand())) {
      String parameter = tokens.text(cast.operand());
      String brackets = "[]".repeat(cast.type().dimensions());
      edits.replace(
          cast.operand(),
          "(CASE WHEN %s::%s IS NOT NULL THEN try(%s)::VARCHAR%s END)"
              .formatted(parameter, WIDE_DECIMAL + brackets, parameter, brackets));
    }
  }

  private boolean isParameter(Span operand) {
    return operand.size() == 1 && tokens.get(operand.from()).text().matches("\\$\\d+");
  }

  /** The operand may be text in PostgreSQL's hex format, or bytes that merely look like it. */
  private void bytea(Cast cast) {
    if (!isParameter(cast.operand())) {
      String text = "union_extract(_value, 'chars')";
      String bytes = "union_extract(_value, 'bytes')";
      expand(
          cast, TEXT_OR_BYTES, "coalesce(%s, %s, %s::BLOB)".formatted(bytes, fromHex(text), text));
    } else if (cast.type().dimensions() == 0) {
      // As for a number, the first mention tells the engine the parameter's type.
      String parameter = tokens.text(cast.operand());
      edits.replace(
          cast.operand(),
          "(CASE WHEN %s::BLOB IS NOT NULL AND typeof(%s) = 'VARCHAR' THEN coalesce(%s, %s::BLOB) ELSE %s::BLOB END)"
              .formatted(
                  parameter,
                  parameter,
                  fromHex("try(" + parameter + ")::VARCHAR"),
                  parameter,
                  parameter));
      expanded.set(cast.end() - 1);
    }
  }

  /** Returns an expression that decodes text in the hex format, and is NULL for other text. */
  private static String fromHex(String text) {
    return ("CASE WHEN regexp_full_match(%s, '\\\\x(\\s*[[:xdigit:]]{2})*\\s*')"
            + " THEN unhex(regexp_replace(%s, '\\\\x|\\s', '', 'g')) END")
        .formatted(text, text);
  }

  /** Recognizes {@code round(x::numeric, 2)}, where the digits past the scale do not matter. */
  private boolean isRoundedAtOnce(Cast cast) {
    int close = cast.end();
    if (tokens.get(close).is(",") && tokens.get(close + 1).text().matches("\\d|1[0-7]")) {
      close += 2;
    }
    if (!tokens.get(close).is(")")) {
      return false;
    }
    int open = close - 1;
    while (open > 0 && tokens.closer(open) != close) {
      open--;
    }
    // In round(a * x::numeric, 2) they can matter, so the cast must be the whole argument.
    return tokens.get(open - 1).is("round") && isOneOperand(new Span(open + 1, cast.end()));
  }

  /** Says whether no operator but a cast stands outside the brackets of an expression. */
  private boolean isOneOperand(Span expression) {
    for (int at = expression.from(); at < expression.to(); at = tokens.skip(at)) {
      Token token = tokens.get(at);
      if (token.kind() == Token.Kind.SYMBOL && !"([.:".contains(token.text())) {
        return false;
      }
    }
    return true;
  }

  /** Makes a cast give text, and applies the steps to that text or to each element of an array. */
  private void chain(Cast cast, String steps) {
    if (cast.type().dimensions() == 0) {
      rewrite(cast, "VARCHAR", steps);
    } else {
      expand(cast, "VARCHAR", "_value" + steps);
    }
  }

  /** Makes a cast give another type, and then evaluates an expression of each {@code _value}. */
  private void expand(Cast cast, String type, String expression) {
    int dimensions = cast.type().dimensions();
    String each = ".list_transform(lambda _value: " + expression + ")";
    for (int level = 1; level < dimensions; level++) {
      each = ".list_transform(lambda _list%s: _list%s%s)".formatted(level, level, each);
    }
    rewrite(cast, type, dimensions == 0 ? ".list_value()" + each + ".list_extract(1)" : each);
  }

  private void rewrite(Cast cast, String type, String steps) {
    edits.replace(cast.type().element(), type);
    edits.append(cast.end() - 1, steps);
    expanded.set(cast.end() - 1);
  }
}
