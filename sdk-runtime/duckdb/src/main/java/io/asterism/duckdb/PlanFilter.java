package io.asterism.duckdb;

import io.asterism.api.SqlType;
import io.asterism.duckdb.transfer.TransferSql;
import io.asterism.planner.plan.CallPlan;
import io.asterism.planner.plan.KeyCondition;
import io.asterism.planner.plan.KeyCondition.Comparison;
import io.asterism.planner.plan.KeyCondition.Junction;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Reads what a filter in the engine's plan says about a call's keys. The optimizer has put that
 * filter right on the call's placeholder, so it has already dealt with views, outer joins, windows
 * and limits. Whatever is not understood here is taken to be true.
 *
 * <p>The plan writes {@code a <= k AND k < b} as {@code BETWEEN}, so what is read may be true more
 * often than the filter. That is why nothing is read under a {@code NOT}.
 */
final class PlanFilter {
  private static final List<String> WITH_A_CONSTANT =
      List.of("=", "!=", "<=", ">=", "<", ">", "IS DISTINCT FROM", "IS NOT DISTINCT FROM");

  /**
   * Kinds whose constants come back from their text exactly. Floats are not here because a scan of
   * Parquet may skip NaNs that a filter above it would keep.
   */
  private static final Set<SqlType.Kind> EXACT =
      Set.of(
          SqlType.Kind.BOOLEAN,
          SqlType.Kind.TINYINT,
          SqlType.Kind.SMALLINT,
          SqlType.Kind.INTEGER,
          SqlType.Kind.BIGINT,
          SqlType.Kind.DECIMAL,
          SqlType.Kind.VARCHAR,
          SqlType.Kind.DATE,
          SqlType.Kind.TIME,
          SqlType.Kind.TIMESTAMP,
          SqlType.Kind.TIMESTAMPTZ,
          SqlType.Kind.UUID);

  private record Key(int place, SqlType type) {}

  private final Tokens tokens;

  /** By the way that the plan writes each. */
  private final Map<String, Key> keys = new HashMap<>();

  private PlanFilter(String filter, int number, CallPlan call, String defaultCollation) {
    tokens = Tokens.of(filter);
    call.keptKeys()
        .forEach(
            (output, place) -> {
              SqlType type = call.output().get(output).type();
              String column = Placeholders.column(number, output);
              if (EXACT.contains(type.getKind())
                  && TransferSql.grouping(column, type, defaultCollation).isEmpty()) {
                keys.put(Placeholders.planned(number, output, type), new Key(place, type));
              }
            });
  }

  /** Returns a condition that holds for every row that passes the filter on a numbered call. */
  static Optional<KeyCondition> onKeys(
      String filter, int number, CallPlan call, String defaultCollation) {
    PlanFilter reader = new PlanFilter(filter, number, call, defaultCollation);
    return reader.tokens.isBalanced() ? reader.read(reader.tokens.all()) : Optional.empty();
  }

  /** The plan puts parentheses around each comparison and each junction. */
  private Optional<KeyCondition> read(Span span) {
    if (!tokens.get(span.from()).is("(") || tokens.skip(span.from()) != span.to()) {
      return Optional.empty();
    }
    Span inside = tokens.inside(span.from());
    List<Span> alternatives = split(inside, "OR");
    if (alternatives.size() > 1) {
      List<KeyCondition> known = readAll(alternatives);
      return known.size() == alternatives.size() ? join("OR", asList(known)) : Optional.empty();
    }
    List<Span> terms = split(inside, "AND");
    return terms.size() > 1 && split(inside, "BETWEEN").size() == 1
        ? join("AND", readAll(terms).stream().distinct().toList())
        : comparison(inside);
  }

  private List<KeyCondition> readAll(List<Span> spans) {
    return spans.stream().flatMap(span -> read(span).stream()).toList();
  }

  private static Optional<KeyCondition> join(String operator, List<KeyCondition> terms) {
    return terms.size() > 1
        ? Optional.of(new Junction(operator, terms))
        : terms.stream().findFirst();
  }

  /** Gathers the values that alternatives allow for each key, which a scan then finds by hash. */
  private static List<KeyCondition> asList(List<KeyCondition> alternatives) {
    Map<Integer, List<String>> values = new HashMap<>();
    List<KeyCondition> gathered = new ArrayList<>();
    for (KeyCondition each : alternatives) {
      if (each instanceof Comparison test && Set.of("=", "IN").contains(test.operator())) {
        values.computeIfAbsent(test.key(), unused -> new ArrayList<>()).addAll(test.constants());
      } else {
        gathered.add(each);
      }
    }
    values.forEach((key, constants) -> gathered.add(new Comparison(key, "IN", constants)));
    return gathered;
  }

  private Optional<KeyCondition> comparison(Span span) {
    int end = tokens.get(span.from()).is("CAST") ? tokens.skip(span.from() + 1) : span.from() + 1;
    Key key = keys.get(tokens.text(new Span(span.from(), end)));
    if (key == null) {
      return Optional.empty();
    }
    String rest = tokens.text(new Span(end, span.to()));
    if (rest.equals("IS NULL") || rest.equals("IS NOT NULL")) {
      return Optional.of(new Comparison(key.place(), rest, List.of()));
    } else if (tokens.get(end).is("BETWEEN")) {
      List<Span> bounds = split(new Span(end + 1, span.to()), "AND");
      return join(
          "AND",
          IntStream.range(0, bounds.size() == 2 ? 2 : 0)
              .mapToObj(i -> compare(key, i == 0 ? ">=" : "<=", tokens.text(bounds.get(i))))
              .flatMap(Optional::stream)
              .toList());
    }
    return WITH_A_CONSTANT.stream()
        .filter(operator -> rest.startsWith(operator + " "))
        .findFirst()
        .flatMap(operator -> compare(key, operator, rest.substring(operator.length() + 1)));
  }

  private static Optional<KeyCondition> compare(Key key, String operator, String operand) {
    Token first = Tokens.of(operand).get(0);
    String cast = key.type().equals(SqlType.varchar()) ? "" : "::" + key.type().getName();
    boolean quoted = first.kind() == Token.Kind.STRING && operand.equals(first.text() + cast);
    return quoted || operand.matches("true|false|-?[0-9]*\\.?[0-9]+")
        ? Optional.of(
            new Comparison(key.place(), operator, List.of(quoted ? first.value() : operand)))
        : Optional.empty();
  }

  private List<Span> split(Span span, String keyword) {
    List<Span> parts = new ArrayList<>();
    int from = span.from();
    for (int i = from; i < span.to(); i = tokens.skip(i)) {
      if (tokens.get(i).is(keyword)) {
        parts.add(new Span(from, i));
        from = i + 1;
      }
    }
    parts.add(new Span(from, span.to()));
    return parts;
  }
}
