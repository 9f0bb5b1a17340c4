package io.asterism.harness;

import io.asterism.api.ColumnDefinition;
import io.asterism.data.Batch;
import io.asterism.data.Values;
import io.asterism.exec.aggregate.Aggregation;
import io.asterism.exec.aggregate.Aggregator;
import io.asterism.exec.rows.Emitter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One instance of an aggregate, driven a step at a time over recorded rows. */
final class Steps implements AutoCloseable {
  private final Aggregation.Aggregate plan;
  private final Batch input;
  private final Aggregator aggregator;

  Steps(Aggregation.Aggregate plan, Batch input) {
    this.plan = plan;
    this.input = input;
    aggregator = new Aggregator(plan, 0);
  }

  Object newState() {
    return aggregator.newState();
  }

  /** Folds rows into a state, and returns it. */
  Object map(Object state, List<Integer> rows) {
    Object[] states = {state};
    int[] groups = {0};
    rows.forEach(row -> aggregator.map(input, row, row + 1, states, groups, unused -> ""));
    return state;
  }

  Batch save(Object state) {
    return emitted(plan.terms().state(), out -> aggregator.save(state, out));
  }

  /** Returns the saved state of some rows. */
  Batch saved(List<Integer> rows) {
    return save(map(newState(), rows));
  }

  /** Merges saved states into a state, and returns it. */
  Object reduce(Object state, List<Batch> saved) {
    saved.forEach(row -> aggregator.reduce(state, row, row.from(), unused -> ""));
    return state;
  }

  /** Returns a new state with saved ones merged into it. */
  Object merged(List<Batch> saved) {
    return reduce(newState(), saved);
  }

  @Nullable Object finish(Object state) {
    List<ColumnDefinition> result = List.of(new ColumnDefinition("result", plan.terms().result()));
    Batch row = emitted(result, out -> aggregator.finish(state, out, 0, unused -> ""));
    return Values.get(row.column(0), row.from());
  }

  private static Batch emitted(List<ColumnDefinition> columns, Consumer<Emitter> values) {
    List<Batch> rows = new ArrayList<>();
    Emitter out = Emitter.ofSingleRows(columns, rows::add);
    values.accept(out);
    out.emitRow();
    return rows.get(0);
  }

  @Override
  public void close() {
    aggregator.close();
  }
}
