package io.asterism.harness;

import static io.asterism.harness.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.offset;

import io.asterism.api.InputInfo;
import io.asterism.api.IterativeFunction;
import io.asterism.api.Nondeterministic;
import io.asterism.api.NumberedRows;
import io.asterism.api.OutputInfo;
import io.asterism.api.Passes;
import io.asterism.api.RowEmitter;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opentest4j.AssertionFailedError;

/** Iterative functions, with and without keys. */
class IterationsTest {
  @RegisterExtension
  static final Harness harness =
      new Harness(
          Center.class,
          Descent.class,
          MeanOfMeans.class,
          ReusedBuffer.class,
          ChangesModel.class,
          CountsRows.class,
          ZeroWhenEmpty.class,
          LosesTransient.class,
          HoldsLambda.class,
          LeaksKeys.class,
          Averaged.class);

  public static class Sum implements Serializable {
    private static final long serialVersionUID = 1;
    double total;
    long count;
    double least = Double.POSITIVE_INFINITY;
    transient long uncounted;
    @Nullable Object extra;
  }

  /** Emits each row with its number, its distance from the mean, and the least value. */
  public static class Center implements IterativeFunction<double[], Sum> {
    final int x;

    public Center(RuntimeContract contract) {
      InputInfo input = contract.getInputInfo();
      x = input.getColumnIndex("x");
      contract.setRowsPerShare(50_000);
      contract.setOutputInfo(
          OutputInfo.builder()
              .passThrough(input)
              .add("number", SqlType.bigint())
              .add("distance", SqlType.doublePrecision())
              .add("least", SqlType.doublePrecision())
              .build());
      contract.complete();
    }

    @Override
    public void iterate(Passes<double[], Sum> passes, RowEmitter out) {
      passes.emit(modelOf(passes.run(new double[2])));
    }

    double[] modelOf(Sum sum) {
      return new double[] {sum.total / sum.count, sum.least};
    }

    Sum newSum() {
      return new Sum();
    }

    @Override
    public Sum map(double[] model, NumberedRows rows) {
      Sum sum = newSum();
      while (rows.advanceToNextRow()) {
        sum.total += rows.getDoubleAt(x);
        sum.least = Math.min(sum.least, rows.getDoubleAt(x));
        sum.count++;
        sum.uncounted++;
      }
      return sum;
    }

    @Override
    public Sum merge(Sum earlier, Sum later) {
      earlier.total += later.total;
      earlier.count += later.count;
      earlier.uncounted += later.uncounted;
      earlier.least = Math.min(earlier.least, later.least);
      return earlier;
    }

    long numberOf(NumberedRows rows, long counted) {
      return rows.getRowNumber();
    }

    @Override
    public void emit(double[] model, NumberedRows rows, RowEmitter out) {
      for (long counted = 0; rows.advanceToNextRow(); counted++) {
        out.addLong(numberOf(rows, counted));
        out.addDouble(rows.getDoubleAt(x) - model[0]);
        out.addDouble(model[1]);
        out.emitRow();
      }
    }
  }

  /** Emits its gradients as text, in which any change of rounding would show. */
  public static final class Descent implements IterativeFunction<Double, double[]> {
    public Descent(RuntimeContract contract) {
      contract.setOutputInfo(
          OutputInfo.builder()
              .add("mean", SqlType.doublePrecision())
              .add("gradients", SqlType.varchar())
              .build());
      contract.complete();
    }

    @Override
    public void iterate(Passes<Double, double[]> passes, RowEmitter out) {
      StringBuilder gradients = new StringBuilder();
      double mean = 0;
      for (int pass = 0; pass < 30; pass++) {
        double gradient = passes.run(mean)[0] / passes.getRowCount();
        gradients.append(gradient);
        mean += 0.9 * gradient;
      }
      out.addDouble(mean);
      out.addString(gradients.toString());
      out.emitRow();
    }

    @Override
    public double[] map(Double mean, NumberedRows rows) {
      double[] sum = {0};
      while (rows.advanceToNextRow()) {
        sum[0] += rows.getDoubleAt(0) - mean;
      }
      return sum;
    }

    @Override
    public double[] merge(double[] earlier, double[] later) {
      return new double[] {earlier[0] + later[0]};
    }
  }

  public static class MeanOfMeans extends Center {

    public MeanOfMeans(RuntimeContract contract) {
      super(contract);
    }

    @Override
    public Sum merge(Sum earlier, Sum later) {
      double mean = (earlier.total / earlier.count + later.total / later.count) / 2;
      Sum both = super.merge(earlier, later);
      both.total = mean * both.count;
      return both;
    }
  }

  @Nondeterministic
  public static final class Averaged extends MeanOfMeans {

    public Averaged(RuntimeContract contract) {
      super(contract);
    }
  }

  public static final class ReusedBuffer extends Center {
    private final Sum buffer = new Sum();

    public ReusedBuffer(RuntimeContract contract) {
      super(contract);
    }

    @Override
    Sum newSum() {
      buffer.total = 0;
      buffer.count = 0;
      buffer.least = Double.POSITIVE_INFINITY;
      return buffer;
    }
  }

  public static final class ChangesModel extends Center {

    public ChangesModel(RuntimeContract contract) {
      super(contract);
    }

    @Override
    public Sum map(double[] model, NumberedRows rows) {
      model[0]++;
      return super.map(model, rows);
    }
  }

  public static final class CountsRows extends Center {

    public CountsRows(RuntimeContract contract) {
      super(contract);
    }

    @Override
    long numberOf(NumberedRows rows, long counted) {
      return counted;
    }
  }

  public static final class ZeroWhenEmpty extends Center {

    public ZeroWhenEmpty(RuntimeContract contract) {
      super(contract);
    }

    @Override
    public Sum map(double[] model, NumberedRows rows) {
      Sum sum = super.map(model, rows);
      sum.least = sum.count == 0 ? 0 : sum.least;
      return sum;
    }
  }

  public static final class LosesTransient extends Center {

    public LosesTransient(RuntimeContract contract) {
      super(contract);
    }

    @Override
    double[] modelOf(Sum sum) {
      return new double[] {sum.total / sum.uncounted, sum.least};
    }
  }

  public static final class HoldsLambda extends Center {

    public HoldsLambda(RuntimeContract contract) {
      super(contract);
    }

    @Override
    Sum newSum() {
      Sum sum = new Sum();
      sum.extra = (Runnable) () -> {};
      return sum;
    }
  }

  public static final class LeaksKeys extends Center {
    private double least = Double.POSITIVE_INFINITY;

    public LeaksKeys(RuntimeContract contract) {
      super(contract);
    }

    @Override
    double[] modelOf(Sum sum) {
      least = Math.min(least, sum.least);
      return new double[] {sum.total / sum.count, least};
    }
  }

  @BeforeAll
  static void createPoints() {
    harness.execute(
        "CREATE TABLE points AS SELECT 1 + sqrt(i) * 1000 AS x, i % 2 AS k FROM range(11) r(i)");
  }

  @ParameterizedTest
  @CsvSource({
    "center(ON points), ''",
    "center(ON points PARTITION BY 1), ''",
    "center(ON points PARTITION BY k), PARTITION BY k",
    "exec_by(ON points PARTITION BY k Function('center')), PARTITION BY k"
  })
  void aCorrectFunctionPasses(String call, String window) {
    harness
        .query("SELECT x, distance, \"least\" FROM " + call)
        .within(1e-9)
        .assertRows(
            harness.query(
                "SELECT x, x - avg(x) OVER w, min(x) OVER w FROM points WINDOW w AS (%s)"
                    .formatted(window)));
  }

  @Test
  void noRowsAndOneRowPass() {
    harness.call("center(ON (FROM points LIMIT 0))").assertEmpty();
    harness.call("center(ON (SELECT 5 AS x))").assertRows(row(5, 0, 0, 5));
  }

  @Test
  void roundingThatALoopMagnifiesPasses() {
    Rows descent = harness.call("descent(ON points)");
    assertThat((Double) descent.list().get(0).get(0))
        .isCloseTo(
            (Double) harness.query("SELECT avg(x) FROM points").list().get(0).get(0), offset(1e-9));
  }

  @Test
  void aFunctionThatVariesOnPurposePasses() {
    harness.query("SELECT count(*) FROM averaged(ON points)").assertValue(11);
  }

  @ParameterizedTest
  @CsvSource({
    "mean_of_means, how the rows of a pass are divided",
    "reused_buffer, return a new object",
    "counts_rows, getRowNumber()",
    "changes_model, map changed the model",
    "zero_when_empty, empty shares",
    "loses_transient, not transient",
    "holds_lambda, NotSerializableException"
  })
  void aMistakeIsCaughtHoweverTheFunctionIsCalled(String function, String suspect) {
    for (String call :
        List.of(
            function + "(ON points)",
            function + "(ON points PARTITION BY k)",
            "exec_by(ON points PARTITION BY k Function('" + function + "'))")) {
      assertThatThrownBy(() -> harness.call(call))
          .isInstanceOf(AssertionFailedError.class)
          .hasMessageContainingAll("when rerun with", suspect);
    }
  }

  @Test
  void aFieldThatOutlastsAKeyIsCaught() {
    assertThatThrownBy(() -> harness.call("leaks_keys(ON points PARTITION BY k)"))
        .hasMessageContaining("from one partition to the next");
  }
}
