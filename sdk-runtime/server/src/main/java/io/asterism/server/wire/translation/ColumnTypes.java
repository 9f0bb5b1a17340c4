package io.asterism.server.wire.translation;

import io.asterism.core.SqlState;
import io.asterism.core.sql.CreateStatement;
import io.asterism.core.sql.Explain;
import io.asterism.core.sql.Span;
import io.asterism.core.sql.Token;
import io.asterism.core.sql.Tokens;
import io.asterism.server.wire.translation.TypeName.Family;

/** Translates the types that CREATE TABLE, ALTER TABLE and CREATE TYPE declare. */
final class ColumnTypes {
  private final Tokens tokens;
  private final Edits edits;
  private final StringLiterals strings;

  ColumnTypes(Tokens tokens, Edits edits, StringLiterals strings) {
    this.tokens = tokens;
    this.edits = edits;
    this.strings = strings;
  }

  void translate() {
    int start = Explain.of(tokens).map(Explain::body).orElse(0);
    if (tokens.get(start).is("CREATE")) {
      Tokens own = new Tokens(tokens.in(new Span(start, tokens.size())));
      CreateStatement create = CreateStatement.of(own).orElseThrow();
      if (create.object().equals("TABLE") && !create.columns().isEmpty()) {
        tokens.splitAtCommas(tokens.inside(start + create.columns().from())).forEach(this::column);
      } else if (create.object().equals("TYPE") && create.body() >= 0) {
        declare(TypeName.parse(tokens, start + create.body()));
      }
    } else if (tokens.match(start, "ALTER", "TABLE")) {
      int table = skipIfPresent(start + 2, "IF", "EXISTS");
      tokens.splitAtCommas(new Span(tokens.skipName(table), tokens.size())).forEach(this::action);
    }
  }

  private void action(Span action) {
    Token verb = tokens.get(action.from());
    int name = skipIfPresent(action.from() + 1, "COLUMN");
    if (verb.is("ADD")) {
      column(new Span(skipIfPresent(name, "IF", "NOT", "EXISTS"), action.to()));
    } else if (verb.is("ALTER")) {
      int keyword = skipIfPresent(skipIfPresent(tokens.skipName(name), "SET"), "DATA");
      if (tokens.get(keyword).is("TYPE")) {
        declare(TypeName.parse(tokens, keyword + 1));
      }
    }
  }

  private int skipIfPresent(int at, String... words) {
    return tokens.match(at, words) ? at + words.length : at;
  }

  private void column(Span definition) {
    if (tokens.get(definition.from()).is("CONSTRAINT")) {
      return;
    }
    TypeName type = TypeName.parse(tokens, tokens.skipName(definition.from()));
    declare(type);
    for (int at = type.end(); at < definition.to(); at = tokens.skip(at)) {
      if (tokens.get(at).is("DEFAULT") && tokens.get(at + 1).kind() == Token.Kind.STRING) {
        Span literal = strings.around(at + 1);
        if (literal.to() == definition.to() || tokens.get(literal.to()).isName()) {
          strings.readAs(literal, type);
        }
      }
    }
  }

  /** Translates a type in which values are to be stored, with the types of its fields. */
  void declare(TypeName type) {
    if (type.isUnboundedNumeric()) {
      // The engine rounds a value to its column's scale before any constraint can look at it, so
      // no choice of scale could promise to keep what PostgreSQL keeps.
      Token name = tokens.get(type.element().from());
      throw name.error(
          SqlState.NOT_SUPPORTED,
          "a NUMERIC or DECIMAL column needs a precision and a scale, such as NUMERIC(38, 10),"
              + " because the engine has no type that keeps any number of digits");
    }
    type.engineName(tokens).ifPresent(name -> edits.replace(type.element(), name));
    if (type.family() == Family.STRUCT || type.family() == Family.MAP) {
      int nameLength = type.family() == Family.STRUCT ? 1 : 0;
      type.modifiers().forEach(field -> declare(TypeName.parse(tokens, field.from() + nameLength)));
    }
  }
}
