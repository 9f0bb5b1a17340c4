package io.asterism.exec.contract;

import static java.util.Objects.requireNonNull;

import io.asterism.api.AggregateContract;
import io.asterism.api.ArgumentClause;
import io.asterism.api.ColumnDefinition;
import io.asterism.api.IllegalUsageException;
import io.asterism.api.InputInfo;
import io.asterism.api.SqlType;
import io.asterism.api.TypeGroup;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The contract that one instance of an aggregate is constructed with. */
final class AggregateTerms extends OpenContract implements AggregateContract {
  private final AggregateSite use;
  private final List<SqlType> arguments;
  private final List<ColumnDefinition> state = new ArrayList<>();
  private @Nullable SqlType result;

  AggregateTerms(AggregateSite use, boolean executing) {
    super(use.site(), executing);
    this.use = use;
    arguments = new ArrayList<>(use.argumentTypes());
  }

  @Override
  Object construct() throws ReflectiveOperationException {
    return site.function().type().getConstructor(AggregateContract.class).newInstance(this);
  }

  @Override
  public int getArgumentCount() {
    return arguments.size();
  }

  @Override
  public void requireArgumentCount(int least, int most) {
    if (arguments.size() < least || arguments.size() > most) {
      String count =
          least == most
              ? "" + least
              : most == Integer.MAX_VALUE ? "at least " + least : least + " to " + most;
      throw new IllegalUsageException(
          "expected %s %s, but got %d"
              .formatted(count, most == 1 ? "argument" : "arguments", arguments.size()));
    }
  }

  @Override
  public SqlType getArgumentType(int argument, TypeGroup... accepted) {
    if (argument >= arguments.size()) {
      throw missing(AggregateSite.argumentName(argument));
    }
    Input.requireType(AggregateSite.argumentName(argument), arguments.get(argument), accepted);
    return arguments.get(argument);
  }

  @Override
  public void castArgument(int argument, SqlType type) {
    requireOpen("castArgument");
    requireNonNull(getArgumentType(argument));
    arguments.set(argument, type);
  }

  @Override
  public ArgumentClause getConstant(int argument) {
    String name = AggregateSite.argumentName(argument);
    if (argument >= arguments.size()) {
      return new Clause(name, null, this);
    }
    List<String> values = use.constants().get(argument);
    if (values == null) {
      throw new IllegalUsageException(
          name + " must be a literal or another constant, without NULLs");
    }
    return new Clause(name, WrittenClause.ofTexts(name, values, site.position()), this);
  }

  @Override
  public void addStateColumn(String name, SqlType type) {
    requireOpen("addStateColumn");
    state.add(new ColumnDefinition(name, type));
  }

  @Override
  public void setResultType(SqlType type) {
    requireOpen("setResultType");
    result = type;
  }

  @Override
  Optional<String> lacking() {
    return Optional.ofNullable(
        state.isEmpty() ? "addStateColumn" : result == null ? "setResultType" : null);
  }

  @Override
  UsageError missing(String name) {
    return new UsageError(name + " is required", site.position());
  }

  @Override
  InputInfo onlyInput() {
    throw new Misuse(
        "an aggregate has arguments, not an input whose columns a constant could name");
  }

  AggregateSite.Terms terms() {
    return new AggregateSite.Terms(
        List.copyOf(arguments), List.copyOf(state), requireNonNull(result));
  }
}
