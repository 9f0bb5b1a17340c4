package ${package};

import io.asterism.api.HelpInfo;
import io.asterism.api.IterativeFunction;
import io.asterism.api.NumberedRows;
import io.asterism.api.OutputInfo;
import io.asterism.api.Passes;
import io.asterism.api.RowEmitter;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;
import io.asterism.api.TypeGroup;
import java.io.Serializable;

/** An iterative function: a loop whose passes over the rows run in parallel. */
@HelpInfo(
    shortDescription = "Averages a column without its outliers.",
    usageSyntax = "clipped_mean(ON input ValueColumn('column'))",
    longDescription = "Drops values over two standard deviations from the mean, until none is left to drop.",
    clauses = @HelpInfo.Clause(name = "ValueColumn", description = "The numbers to average."),
    outputColumns = "mean. There is no row if there are no values.",
    example = "SELECT * FROM clipped_mean(ON (SELECT unnest([4, 5, 6, 4, 5, 6, 90]) AS v) ValueColumn('v'))")
public final class ClippedMean implements IterativeFunction<ClippedMean.Range, ClippedMean.Sums> {
  /** The model, which is all that a pass needs to know. */
  public record Range(double low, double high) implements Serializable {}

  /** The partial result of some rows. Sums can be merged, and means cannot. */
  public record Sums(long count, double values, double squares) implements Serializable {}

  private final int value;

  public ClippedMean(RuntimeContract contract) {
    value = contract.useArgumentClause("ValueColumn").getColumn(TypeGroup.NUMBER);
    contract.setOutputInfo(OutputInfo.builder().add("mean", SqlType.doublePrecision()).build());
    contract.complete();
  }

  @Override
  public void iterate(Passes<Range, Sums> passes, RowEmitter out) {
    Sums kept = passes.run(new Range(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY));
    while (kept.count() > 0) {
      double mean = kept.values() / kept.count();
      double reach = 2 * Math.sqrt(kept.squares() / kept.count() - mean * mean);
      Sums near = passes.run(new Range(mean - reach, mean + reach));
      // Rounding can leave nothing in reach of values that are all equal.
      if (near.count() >= kept.count() || near.count() == 0) {
        out.addDouble(mean);
        out.emitRow();
        return;
      }
      kept = near;
    }
  }

  @Override
  public Sums map(Range range, NumberedRows rows) {
    Sums sums = new Sums(0, 0, 0);
    while (rows.advanceToNextRow()) {
      if (!rows.isNullAt(value)) {
        double x = rows.getDoubleAt(value);
        if (range.low() <= x && x <= range.high()) {
          sums = merge(sums, new Sums(1, x, x * x));
        }
      }
    }
    return sums;
  }

  @Override
  public Sums merge(Sums a, Sums b) {
    return new Sums(a.count() + b.count(), a.values() + b.values(), a.squares() + b.squares());
  }
}
