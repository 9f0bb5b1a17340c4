package io.asterism.duckdb.transfer;

import static java.util.stream.Collectors.joining;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.core.data.Values;
import io.asterism.core.sql.Span;
import io.asterism.core.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** DuckDB's types, as the API sees them. */
public final class DuckTypes {
  /** The types without parameters that are read straight from a vector, by their id. */
  private static final Map<Integer, SqlType> SIMPLE =
      Map.ofEntries(
          Map.entry(TypeId.BOOLEAN, SqlType.bool()),
          Map.entry(TypeId.TINYINT, SqlType.tinyint()),
          Map.entry(TypeId.SMALLINT, SqlType.smallint()),
          Map.entry(TypeId.INTEGER, SqlType.integer()),
          Map.entry(TypeId.BIGINT, SqlType.bigint()),
          Map.entry(TypeId.UTINYINT, SqlType.smallint().asEngineType("UTINYINT", 0)),
          Map.entry(TypeId.USMALLINT, SqlType.integer().asEngineType("USMALLINT", 0)),
          Map.entry(TypeId.UINTEGER, SqlType.bigint().asEngineType("UINTEGER", 0)),
          Map.entry(TypeId.UBIGINT, SqlType.decimal(20, 0).asEngineType("UBIGINT", 0)),
          Map.entry(TypeId.HUGEINT, SqlType.decimal(38, 0).asEngineType("HUGEINT", 0)),
          Map.entry(TypeId.FLOAT, SqlType.real()),
          Map.entry(TypeId.DOUBLE, SqlType.doublePrecision()),
          Map.entry(TypeId.VARCHAR, SqlType.varchar()),
          Map.entry(TypeId.BLOB, SqlType.bytea()),
          Map.entry(TypeId.DATE, SqlType.date()),
          Map.entry(TypeId.TIME, SqlType.time()),
          Map.entry(TypeId.TIMESTAMP, SqlType.timestamp()),
          Map.entry(TypeId.TIMESTAMP_S, SqlType.timestamp().asEngineType("TIMESTAMP_S", 0)),
          Map.entry(TypeId.TIMESTAMP_MS, SqlType.timestamp().asEngineType("TIMESTAMP_MS", 3)),
          Map.entry(TypeId.TIMESTAMP_NS, SqlType.timestamp().asEngineType("TIMESTAMP_NS", 9)),
          Map.entry(TypeId.TIMESTAMP_TZ, SqlType.timestamptz()),
          Map.entry(TypeId.INTERVAL, SqlType.interval()),
          Map.entry(TypeId.UUID, SqlType.uuid()),
          Map.entry(TypeId.NULL, SqlType.integer()));

  private static final Map<String, SqlType> BY_NAME =
      SIMPLE.values().stream().distinct().collect(Collectors.toMap(SqlType::getName, type -> type));

  private DuckTypes() {}

  static Optional<SqlType> simple(int id) {
    return Optional.ofNullable(SIMPLE.get(id));
  }

  /** Reads a type as DuckDB writes it. */
  public static SqlType parse(String text) {
    SqlType simple = BY_NAME.get(text);
    if (simple != null) {
      return simple;
    }
    Tokens tokens = Tokens.of(text);
    return parse(tokens, tokens.all());
  }

  private static SqlType parse(Tokens tokens, Span span) {
    String name = tokens.text(span);
    if (tokens.get(span.to() - 1).is("]")) {
      boolean fixed = !tokens.get(span.to() - 2).is("[");
      SqlType list =
          SqlType.array(parse(tokens, new Span(span.from(), span.to() - (fixed ? 3 : 2))));
      return fixed ? fixedArray(list, Integer.parseInt(tokens.get(span.to() - 2).text())) : list;
    }
    String head = tokens.get(span.from()).value();
    List<Span> arguments =
        span.size() > 1 && tokens.get(span.from() + 1).is("(")
            ? tokens.splitAtCommas(tokens.inside(span.from() + 1))
            : List.of();
    if (head.equals("ENUM") || name.equals("JSON")) {
      return SqlType.varchar().asEngineType(name, 0);
    } else if (head.equals("NULL")) {
      return SqlType.integer();
    } else if (arguments.isEmpty()) {
      return BY_NAME.getOrDefault(name, SqlType.other(name));
    }
    List<ColumnDefinition> fields = new ArrayList<>();
    switch (head) {
      case "DECIMAL" -> {
        return SqlType.decimal(
            Integer.parseInt(tokens.text(arguments.get(0))),
            Integer.parseInt(tokens.text(arguments.get(1))));
      }
      case "MAP" -> {
        return Values.mapOf(parse(tokens, arguments.get(0)), parse(tokens, arguments.get(1)));
      }
      case "TUPLE" -> {
        arguments.forEach(
            each ->
                fields.add(
                    new ColumnDefinition("element" + (fields.size() + 1), parse(tokens, each))));
        String types = fields.stream().map(field -> field.type().getName()).collect(joining(", "));
        return SqlType.struct(fields).asEngineType("TUPLE(" + types + ")", 0);
      }
      case "STRUCT", "UNION" -> {
        for (Span each : arguments) {
          SqlType type = parse(tokens, new Span(each.from() + 1, each.to()));
          fields.add(new ColumnDefinition(tokens.get(each.from()).value(), type));
        }
        return head.equals("STRUCT") ? SqlType.struct(fields) : union(fields);
      }
      default -> {
        return SqlType.other(name);
      }
    }
  }

  static SqlType fixedArray(SqlType list, int size) {
    return list.asEngineType(list.getElementType().getName() + "[" + size + "]", 0);
  }

  /** A union is stored as a struct whose first field says which of the others is set. */
  static SqlType union(List<ColumnDefinition> members) {
    List<ColumnDefinition> fields = new ArrayList<>(members);
    fields.add(0, new ColumnDefinition("asterism_tag", parse("UTINYINT")));
    String name = "UNION" + SqlType.struct(members).getName().substring("STRUCT".length());
    return SqlType.struct(fields).asEngineType(name, 0);
  }

  /** Says whether a type, or any type inside it, passes a test. */
  public static boolean contains(SqlType type, Predicate<SqlType> test) {
    return test.test(type)
        || type.getFields().stream().anyMatch(field -> contains(field.type(), test));
  }

  /** Returns a nested type of the same shape with other types in it, one for each of its fields. */
  public static SqlType withFields(SqlType type, List<SqlType> inner) {
    List<ColumnDefinition> fields = new ArrayList<>();
    type.getFields()
        .forEach(field -> fields.add(new ColumnDefinition(field.name(), inner.get(fields.size()))));
    String name = type.getName();
    if (Values.isMap(type)) {
      return Values.mapOf(
          inner.get(0).getFields().get(0).type(), inner.get(0).getFields().get(1).type());
    } else if (Values.isUnion(type)) {
      return union(fields.subList(1, fields.size()));
    } else if (type.getKind() == SqlType.Kind.ARRAY) {
      String size = name.substring(name.lastIndexOf('['));
      return SqlType.array(inner.get(0)).asEngineType(inner.get(0).getName() + size, 0);
    } else if (name.startsWith("TUPLE")) {
      String types = inner.stream().map(SqlType::getName).collect(joining(", "));
      return SqlType.struct(fields).asEngineType("TUPLE(" + types + ")", 0);
    }
    return SqlType.struct(fields);
  }
}
