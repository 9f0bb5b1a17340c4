package io.asterism.exec.contract;

import io.asterism.api.ArgumentClause;
import io.asterism.api.IllegalUsageException;
import io.asterism.api.InputInfo;
import io.asterism.api.SqlFragment;
import io.asterism.api.TypeGroup;
import io.asterism.data.ValueText;
import io.asterism.loader.SqlNames;
import io.asterism.planner.sql.Call;
import io.asterism.planner.sql.Quoting;
import io.asterism.planner.sql.Span;
import io.asterism.planner.sql.Token;
import io.asterism.planner.sql.Tokens;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A clause that a function asked for, whether or not the call has it. */
final class Clause implements ArgumentClause {
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

  private final String name;
  private final Call.@Nullable Clause written;
  private final OpenContract contract;

  Clause(String name, Call.@Nullable Clause written, OpenContract contract) {
    this.name = name;
    this.written = written;
    this.contract = contract;
  }

  @Override
  public boolean isPresent() {
    return written != null;
  }

  private Call.Clause written() {
    if (written == null) {
      throw contract.missing(name);
    }
    return written;
  }

  private Tokens content() {
    return written().content();
  }

  @Override
  public List<String> getValues() {
    Tokens tokens = content();
    return tokens.splitAtCommas(tokens.all()).stream().map(span -> literal(tokens, span)).toList();
  }

  private String literal(Tokens tokens, Span span) {
    Token first = tokens.get(span.from());
    Optional<String> literal = new Fragment(written(), span).getLiteral();
    if (literal.isPresent()) {
      return literal.get();
    }
    String problem =
        span.isEmpty()
            ? "has an empty value"
            : first.kind() == Token.Kind.WORD && first.folded().equals("null")
                ? "cannot be NULL"
                : span.size() == 1 && first.isName()
                    ? "takes literals; write " + Quoting.string(first.value()) + " in single quotes"
                    : "takes literals, not the expression " + tokens.text(span);
    throw new UsageError(name + " " + problem, first.position());
  }

  @Override
  public String getSingleValue() {
    List<String> values = getValues();
    if (values.size() != 1) {
      throw invalid("takes one value, not " + values.size());
    }
    return values.get(0);
  }

  @Override
  public int getInt() {
    return parse("a whole number that fits 32 bits", BigDecimal::intValueExact);
  }

  @Override
  public long getLong() {
    return parse("a whole number that fits 64 bits", BigDecimal::longValueExact);
  }

  @Override
  public double getDouble() {
    BigDecimal exact = getBigDecimal();
    double value = exact.doubleValue();
    if (Double.isInfinite(value) || (value == 0 && exact.signum() != 0)) {
      throw invalid(value == 0 ? "is too small" : "is too large");
    }
    return value;
  }

  @Override
  public BigDecimal getBigDecimal() {
    BigDecimal value = parse("a number", number -> number);
    // Arithmetic on 1e999999999 would take for ever.
    if (Math.abs((long) value.scale()) > 1000) {
      throw invalid("is too large or too small");
    }
    return value;
  }

  private <T> T parse(String wanted, Function<BigDecimal, T> convert) {
    String text = getSingleValue();
    try {
      return convert.apply(new BigDecimal(text.strip()));
    } catch (NumberFormatException | ArithmeticException e) {
      throw invalid("must be " + wanted + ", not " + ValueText.brief(text));
    }
  }

  @Override
  public boolean getBoolean() {
    String text = getSingleValue();
    String lower = text.toLowerCase(Locale.ROOT);
    if (!TRUE.contains(lower) && !FALSE.contains(lower)) {
      throw invalid("must be true or false, not " + ValueText.brief(text));
    }
    return TRUE.contains(lower);
  }

  @Override
  public <E extends Enum<E>> E getEnum(Class<E> type) {
    boolean bare = content().size() == 1 && content().get(0).isName();
    String text = bare ? content().get(0).value() : getSingleValue();
    List<E> constants = List.of(type.getEnumConstants());
    return constants.stream()
        .filter(constant -> SqlNames.key(constant.name()).equals(SqlNames.key(text)))
        .min(Comparator.comparing(constant -> !constant.name().equals(text)))
        .orElseThrow(
            () -> invalid("must be one of " + constants + ", not " + ValueText.brief(text)));
  }

  @Override
  public int getColumn(TypeGroup... accepted) {
    return getColumn(contract.onlyInput(), accepted);
  }

  @Override
  public int getColumn(InputInfo input, TypeGroup... accepted) {
    String column = getSingleValue();
    return blamingClause(() -> input.getColumnIndex(column, accepted));
  }

  @Override
  public int[] getColumns(TypeGroup... accepted) {
    return getColumns(contract.onlyInput(), accepted);
  }

  @Override
  public int[] getColumns(InputInfo input, TypeGroup... accepted) {
    List<String> values = getValues();
    return blamingClause(
        () -> {
          int[] columns =
              values.stream()
                  .flatMapToInt(each -> ColumnNames.resolve(input, each))
                  .distinct()
                  .toArray();
          for (int column : columns) {
            Input.requireType(
                "the column " + input.getColumns().get(column).name(),
                input.getColumnType(column),
                accepted);
          }
          return columns;
        });
  }

  private <T> T blamingClause(Supplier<T> lookUp) {
    try {
      return lookUp.get();
    } catch (IllegalUsageException e) {
      throw new UsageError("in " + name + ", " + e.getMessage(), content().get(0).position());
    }
  }

  @Override
  public SqlFragment getSql() {
    return new Fragment(written(), content().all());
  }

  @Override
  public IllegalUsageException invalid(String problem) {
    String message = name + " " + problem;
    return written == null
        ? new IllegalUsageException(message)
        : new UsageError(message, written.name().position());
  }
}
