package io.asterism.planner.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.planner.files.FileReference;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An engine in which every table has the same columns. A selected expression has the type of the
 * last column that it mentions.
 */
final class FakeEngine implements PlannerServices {
  static final List<ColumnDefinition> COLUMNS =
      List.of(
          new ColumnDefinition("k", SqlType.integer()),
          new ColumnDefinition("v", SqlType.bigint()),
          new ColumnDefinition("s", SqlType.varchar()));

  @Override
  public List<ColumnDefinition> describe(Query query) {
    Tokens tokens = Tokens.of(query.fill(hole -> Query.of("t")).sql());
    // The planner asks for all the columns, followed by its expressions.
    int from = 0;
    while (!tokens.match(from, "SELECT", "*", ",")) {
      from++;
    }
    int to = from;
    while (!tokens.get(to).is("FROM")) {
      to = tokens.skip(to);
    }
    List<ColumnDefinition> described = new ArrayList<>();
    for (Span item : tokens.splitAtCommas(new Span(from + 1, to))) {
      if (tokens.text(item).equals("*")) {
        described.addAll(COLUMNS);
      } else {
        SqlType type =
            tokens.in(item).stream()
                .flatMap(token -> COLUMNS.stream().filter(column -> token.is(column.name())))
                .map(ColumnDefinition::type)
                .reduce(SqlType.integer(), (earlier, later) -> later);
        described.add(new ColumnDefinition(tokens.get(item.to() - 1).value(), type));
      }
    }
    return described;
  }

  @Override
  public Views views() {
    return name -> Optional.empty();
  }

  @Override
  public boolean hasFunction(String name) {
    return false;
  }

  @Override
  public Optional<String> grouping(String key, SqlType type) {
    return Optional.empty();
  }

  @Override
  public boolean isRepeatable(Query query) {
    return true;
  }

  @Override
  public Query file(FileReference reference) {
    return Query.of("t");
  }

  @Override
  public Query rewrite(GroupedSelect select) {
    throw new AssertionError("these tests have no grouped SELECT");
  }
}
