package io.asterism.exec.contract;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.IllegalUsageException;
import io.asterism.api.InputInfo;
import io.asterism.api.SqlFragment;
import io.asterism.api.SqlType;
import io.asterism.api.TypeGroup;
import io.asterism.error.QueryException;
import io.asterism.error.Spelling;
import io.asterism.error.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One input as one instance of a function sees it, and what that instance asks of it. */
final class Input implements InputInfo {
  private static final int MOST_NAMES_LISTED = 20;

  private final int index;
  private final InputSchema schema;
  private final Contract contract;
  private final List<String> expressions = new ArrayList<>();
  private @Nullable Set<Integer> needed;

  Input(int index, Contract contract) {
    this.index = index;
    schema = contract.site.inputs().get(index);
    this.contract = contract;
  }

  @Override
  public String getAlias() {
    return schema.alias();
  }

  @Override
  public List<ColumnDefinition> getColumns() {
    return schema.columns();
  }

  @Override
  public boolean hasColumn(String name) {
    return ColumnNames.indexOf(schema.columns(), name) >= 0;
  }

  @Override
  public int getColumnIndex(String name, TypeGroup... accepted) {
    int column = ColumnNames.indexOf(schema.columns(), name);
    if (column < 0) {
      List<String> names = schema.columns().stream().map(ColumnDefinition::name).toList();
      String hint = Spelling.suggest(name, names);
      if (hint.isEmpty() && names.size() <= MOST_NAMES_LISTED) {
        hint = " Its columns are " + String.join(", ", names) + ".";
      }
      throw new IllegalUsageException(schema.label() + " has no column " + name + "." + hint);
    }
    requireType(
        "the column " + schema.columns().get(column).name(), getColumnType(column), accepted);
    return column;
  }

  static void requireType(String subject, SqlType type, TypeGroup... accepted) {
    if (accepted.length > 0 && Stream.of(accepted).noneMatch(group -> group.contains(type))) {
      String wanted = Stream.of(accepted).map(TypeGroup::getDescription).collect(joining(" or "));
      throw new IllegalUsageException("%s is %s, but must be %s".formatted(subject, type, wanted));
    }
  }

  @Override
  public SqlType getColumnType(int column) {
    int own = schema.columns().size();
    return column < own
        ? schema.columns().get(column).type()
        : contract.site.expressionTypes().apply(index, expressions.get(column - own));
  }

  @Override
  public Distribution getDistribution() {
    return schema.distribution();
  }

  @Override
  public List<PartitionKey> getPartitionKeys() {
    return schema.keys();
  }

  @Override
  public List<ColumnDefinition> getKeyColumns() {
    return schema.keyColumns();
  }

  @Override
  public List<OrderKey> getOrderKeys() {
    return schema.order();
  }

  @Override
  public void require(Distribution distribution) {
    if (schema.distribution() != distribution) {
      throw needs(
          switch (distribution) {
            case ANY -> "PARTITION BY ANY";
            case KEYED -> "PARTITION BY with a key";
            case DIMENSION -> "DIMENSION";
          });
    }
  }

  @Override
  public void requireOrdered() {
    if (schema.order().isEmpty()) {
      throw needs("an ORDER BY");
    }
  }

  @Override
  public void requireOrderedBy(int column) {
    // Within a partition, ordering by one of its keys changes nothing.
    boolean ordered =
        schema.order().stream()
            .filter(order -> order.column() == column || !isKey(order.column()))
            .limit(1)
            .anyMatch(order -> order.column() == column && order.ascending());
    if (!ordered) {
      String name = schema.columns().get(column).name();
      throw needs("ORDER BY " + name + (schema.order().isEmpty() ? "" : " first, and ascending"));
    }
  }

  private boolean isKey(int column) {
    return column >= 0 && schema.keys().stream().anyMatch(key -> key.column() == column);
  }

  private UsageError needs(String what) {
    return new UsageError(schema.label() + " needs " + what, schema.position());
  }

  @Override
  public void needOnly(int... columns) {
    contract.requireOpen("needOnly");
    needed = needed == null ? new HashSet<>() : needed;
    for (int column : columns) {
      needed.add(Objects.checkIndex(column, schema.columns().size() + expressions.size()));
    }
  }

  @Override
  public int addExpression(String sql) {
    contract.requireOpen("addExpression");
    expressions.add(sql);
    int column = schema.columns().size() + expressions.size() - 1;
    requireNonNull(getColumnType(column)); // Reports bad SQL now.
    return column;
  }

  @Override
  public void checkExpression(String sql, SqlFragment origin, TypeGroup... accepted) {
    // A vworker may be in another process than the engine, and planning has checked already.
    if (contract.isExecutionMode()) {
      return;
    }
    try {
      requireType(origin.getText(), contract.site.expressionTypes().apply(index, sql), accepted);
    } catch (IllegalUsageException e) {
      throw origin.invalid(String.valueOf(e.getMessage()));
    } catch (QueryException e) {
      throw e.state() == SqlState.CANCELLED ? e : origin.invalid(e.getMessage());
    }
  }

  @Override
  public String getColumnSql(int column) {
    return ColumnNames.quoted(schema.columns().get(column).name());
  }

  Agreement.Reads reads() {
    int own = schema.columns().size();
    Set<Integer> columns = new TreeSet<>();
    for (int column = 0; column < own + expressions.size(); column++) {
      if (needed == null || column >= own || needed.contains(column)) {
        columns.add(column);
      }
    }
    return new Agreement.Reads(columns, List.copyOf(expressions));
  }
}
