package io.asterism.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a function emits.
 *
 * <pre>{@code
 * OutputInfo.builder()
 *     .passThrough(input)                  // every input column, filled in for you
 *     .add("sessionid", SqlType.bigint())  // the one value that you add to each row
 *     .build();
 * }</pre>
 */
public final class OutputInfo {
  private static final int ADDED = -1;

  private final List<ColumnDefinition> columns;
  private final List<Integer> sourceColumns;
  private final @Nullable InputInfo source;
  private final boolean keepsKeysAndOrder;

  /** Declares columns that the function fills itself. */
  public OutputInfo(List<ColumnDefinition> columns) {
    this(builder().addAll(columns));
  }

  private OutputInfo(Builder builder) {
    columns = List.copyOf(builder.columns);
    sourceColumns = List.copyOf(builder.sourceColumns);
    source = builder.source;
    keepsKeysAndOrder = builder.keepsKeysAndOrder;
  }

  public static Builder builder() {
    return new Builder();
  }

  public List<ColumnDefinition> getColumns() {
    return columns;
  }

  /** Returns the input whose columns are passed through, if any are. */
  public Optional<InputInfo> getSource() {
    return Optional.ofNullable(source);
  }

  /** Returns the input column that an output column passes through, or -1 if it is added. */
  public int getSourceColumn(int outputColumn) {
    return sourceColumns.get(outputColumn);
  }

  /** See {@link Builder#keepKeysAndOrder}. */
  public boolean keepsKeysAndOrder() {
    return keepsKeysAndOrder;
  }

  /** Lists output columns from left to right. */
  public static final class Builder {
    private final List<ColumnDefinition> columns = new ArrayList<>();
    private final List<Integer> sourceColumns = new ArrayList<>();
    private @Nullable InputInfo source;
    private boolean keepsKeysAndOrder;

    private Builder() {}

    /** Adds a column that the function fills. */
    public Builder add(String name, SqlType type) {
      columns.add(new ColumnDefinition(name, type));
      sourceColumns.add(ADDED);
      return this;
    }

    /** Adds columns that the function fills. */
    public Builder addAll(List<ColumnDefinition> more) {
      more.forEach(column -> add(column.name(), column.type()));
      return this;
    }

    /**
     * Adds a column for each component of a record, named in snake case.
     *
     * <pre>{@code
     * record Token(String text, int place) {}
     *
     * OutputInfo.builder().addAll(Token.class).build();  // in the constructor
     * out.emit(new Token("be", 2));                      // for each row
     * }</pre>
     */
    public Builder addAll(Class<? extends Record> record) {
      SqlType struct = SqlType.of(record);
      if (struct.getKind() != SqlType.Kind.STRUCT) {
        throw new IllegalArgumentException(
            record.getSimpleName() + " is one value: declare its column with add(name, type)");
      }
      return addAll(struct.getFields());
    }

    /** Passes all the columns of an input through. */
    public Builder passThrough(InputInfo input) {
      return passThrough(input, IntStream.range(0, input.getColumnCount()).toArray());
    }

    /**
     * Copies these input columns, with their names and types, to every row that is emitted. Their
     * values are never decoded, and not even read unless the query uses them. All passed-through
     * columns come from one input.
     */
    public Builder passThrough(InputInfo input, int[] inputColumns) {
      for (int column : inputColumns) {
        if (source != null && !source.equals(input)) {
          throw new IllegalArgumentException(
              "only one input can be passed through; copy from others with RowEmitter.addFromRow");
        }
        source = input;
        columns.add(input.getColumns().get(column));
        sourceColumns.add(column);
      }
      return this;
    }

    /**
     * Promises that rows are emitted in the order of the input rows that they pass through, so that
     * the output is partitioned and ordered as the input was.
     *
     * <p>With {@code PARTITION BY}, it also promises that what is emitted for a partition depends
     * on no other partition, and passes through only that partition's rows. A query that filters on
     * a passed-through key may then never read the other keys. Do not call this if the function
     * counts or remembers across partitions. A {@link Drainable} function is given every key
     * anyway.
     */
    public Builder keepKeysAndOrder() {
      keepsKeysAndOrder = true;
      return this;
    }

    public OutputInfo build() {
      return new OutputInfo(this);
    }
  }
}
