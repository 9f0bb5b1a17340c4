package io.asterism.exec.aggregate;

import io.asterism.api.OutputInfo;
import io.asterism.api.PartitionDefinition;
import io.asterism.api.PartitionFunction;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowIterator;
import io.asterism.api.RuntimeContract;
import io.asterism.data.Batch;
import io.asterism.data.Column;
import io.asterism.exec.rows.BatchIterator;
import io.asterism.exec.rows.Emitter;
import io.asterism.exec.rows.Keys;
import io.asterism.exec.rows.RowWindow;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Merges saved states and gives each group's results. Under {@code GROUP BY} a partition is one
 * group. Under {@code CGROUP BY} it is a run of groups in order, and the state carries over from
 * each to the next, so that every saved state is merged once.
 */
final class ReduceStage implements PartitionFunction, AutoCloseable {
  private final Aggregation aggregation;
  private final boolean cumulative;
  private final List<Aggregator> aggregators;
  private final Object[] states;
  private final RowWindow keys;

  /** The batch of the last row merged, and its grouping columns. */
  private Batch batch = new Batch(new Column[0], 0, 0);

  private Column[] grouping = {};
  private final IntFunction<String> keyOf = this::describeKey;

  ReduceStage(RuntimeContract contract, Aggregation aggregation, boolean cumulative) {
    this.aggregation = aggregation;
    this.cumulative = cumulative;
    contract.setOutputInfo(new OutputInfo(aggregation.resultColumns()));
    contract.complete();
    keys = aggregation.keyWindow(aggregation.grouping().size());
    aggregators = contract.isExecutionMode() ? Aggregator.of(aggregation) : List.of();
    states = new Object[aggregators.size()];
  }

  @Override
  public void operateOnPartition(PartitionDefinition key, RowIterator input, RowEmitter out) {
    for (int i = 0; i < states.length; i++) {
      states[i] = aggregators.get(i).newState();
    }
    BatchIterator rows = (BatchIterator) input;
    int last = -1;
    for (Batch next = rows.nextRows(); next != null; next = rows.nextRows()) {
      Column[] nextGrouping = cumulative ? aggregation.groupingOf(next) : grouping;
      for (int row = next.from(); row < next.to(); row++) {
        if (cumulative && last >= 0 && Keys.compare(grouping, last, nextGrouping, row) != 0) {
          finish(last, out);
        }
        batch = next;
        grouping = nextGrouping;
        last = row;
        for (int i = 0; i < states.length; i++) {
          aggregators.get(i).reduce(states[i], next, row, keyOf);
        }
      }
    }
    finish(last, out);
  }

  private void finish(int row, RowEmitter out) {
    keys.show(batch);
    out.addFromRow(keys.at(row));
    for (int i = 0; i < states.length; i++) {
      aggregators.get(i).finish(states[i], (Emitter) out, row, keyOf);
    }
    out.emitRow();
  }

  private String describeKey(int row) {
    return Aggregator.onKey(batch, aggregation.grouping().size(), row);
  }

  @Override
  public void close() {
    Aggregator.closeAll(aggregators);
  }
}
