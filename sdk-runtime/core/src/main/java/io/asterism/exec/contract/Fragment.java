package io.asterism.exec.contract;

import io.asterism.api.IllegalUsageException;
import io.asterism.api.SqlFragment;
import io.asterism.planner.sql.Call;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Token.Kind;
import io.asterism.planner.sql.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Some of the tokens of a clause. */
final class Fragment implements SqlFragment {
  private final Call.Clause clause;
  private final Tokens tokens;
  private final Span span;

  /** The token at which each part starts. */
  private final int[] starts;

  Fragment(Call.Clause clause, Span span) {
    this.clause = clause;
    this.span = span;
    tokens = clause.content();
    starts = IntStream.iterate(span.from(), at -> at < span.to(), tokens::skip).toArray();
  }

  @Override
  public int size() {
    return starts.length;
  }

  @Override
  public SqlFragment slice(int from, int to) {
    return new Fragment(clause, new Span(start(from), start(Math.max(from, to))));
  }

  private int start(int part) {
    return part <= 0 ? span.from() : part < starts.length ? starts[part] : span.to();
  }

  @Override
  public List<SqlFragment> splitAtCommas() {
    return tokens.splitAtCommas(span).stream()
        .<SqlFragment>map(item -> new Fragment(clause, item))
        .toList();
  }

  private Token first() {
    return tokens.get(span.from());
  }

  @Override
  public boolean is(String keywordOrSymbol) {
    return span.size() == 1 && first().is(keywordOrSymbol);
  }

  @Override
  public Optional<String> getName() {
    return span.size() == 1 && first().isName() ? Optional.of(first().value()) : Optional.empty();
  }

  @Override
  public Optional<String> getLiteral() {
    Token first = first();
    Token last = tokens.get(span.to() - 1);
    boolean signed = span.size() == 2 && (first.is("-") || first.is("+"));
    if ((signed || span.size() == 1) && last.kind() == Kind.NUMBER) {
      return Optional.of((first.is("-") ? "-" : "") + last.text().replace("_", ""));
    } else if (span.size() == 1
        && (first.kind() == Kind.STRING || first.kind() == Kind.BOUND_VALUE)) {
      return Optional.of(first.value());
    }
    return is("TRUE") || is("FALSE") ? Optional.of(first.folded()) : Optional.empty();
  }

  @Override
  public Optional<SqlFragment> getInside() {
    return size() == 1 && first().is("(")
        ? Optional.of(new Fragment(clause, tokens.inside(span.from())))
        : Optional.empty();
  }

  @Override
  public String getText() {
    return tokens.text(span);
  }

  @Override
  public IllegalUsageException invalid(String problem) {
    Token place = tokens.size() == 0 ? clause.name() : first();
    return new UsageError("in " + clause.name().value() + ", " + problem, place.position());
  }
}
