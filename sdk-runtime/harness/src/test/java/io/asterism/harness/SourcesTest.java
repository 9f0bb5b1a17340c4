package io.asterism.harness;

import static io.asterism.harness.Harness.row;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.Nondeterministic;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.SourceContract;
import io.asterism.api.SourceFunction;
import io.asterism.api.SqlType;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.opentest4j.AssertionFailedError;

class SourcesTest {
  @RegisterExtension
  static final Harness harness =
      new Harness(
          Numbers.class, CountedNumbers.class, OneReader.class, Clock.class, MarkedClock.class);

  /** Gives the numbers below 12, in as many splits as it is asked for. */
  public static class Numbers implements SourceFunction {
    final int splits;

    public Numbers(SourceContract contract) {
      splits = contract.useArgumentClause("Splits").getInt(3);
      contract.setOutputInfo(OutputInfo.builder().add("n", SqlType.bigint()).build());
      contract.complete();
    }

    @Override
    public List<String> planSplits() {
      return IntStream.range(0, splits).mapToObj(String::valueOf).toList();
    }

    @Override
    public void readSplit(String split, RowEmitter out) {
      for (int n = Integer.parseInt(split); n < 12; n += splits) {
        out.addLong(valueOf(n));
        out.emitRow();
      }
    }

    long valueOf(int n) {
      return n;
    }
  }

  /** Is right only if one instance reads all the splits. */
  public static final class CountedNumbers extends Numbers {
    private long next;

    public CountedNumbers(SourceContract contract) {
      super(contract);
    }

    @Override
    long valueOf(int n) {
      return next++;
    }
  }

  /** Has one split, and so may use up what its constructor has opened. */
  public static final class OneReader implements SourceFunction {
    private final Stream<String> lines = Stream.of("a", "b");

    public OneReader(SourceContract contract) {
      contract.setOutputInfo(OutputInfo.builder().add("line", SqlType.varchar()).build());
      contract.complete();
    }

    @Override
    public void readSplit(String split, RowEmitter out) {
      lines.forEach(
          line -> {
            out.addString(line);
            out.emitRow();
          });
    }
  }

  public static class Clock extends Numbers {
    public Clock(SourceContract contract) {
      super(contract);
    }

    @Override
    long valueOf(int n) {
      return System.nanoTime();
    }
  }

  @Nondeterministic
  public static final class MarkedClock extends Clock {
    public MarkedClock(SourceContract contract) {
      super(contract);
    }
  }

  @Test
  void aCorrectSourcePassesWithAnyNumberOfSplits() {
    for (int splits : List.of(1, 5, 20)) {
      harness.call("numbers(Splits(?))", splits).assertRows(harness.query("FROM range(12)"));
    }
    harness.call("numbers(Splits(0))").assertEmpty();
    harness.call("one_reader()").assertRows(row("a"), row("b"));
  }

  @Test
  void rowsThatDependOnHowManySplitsAnInstanceReadsAreCaught() {
    assertThatThrownBy(() -> harness.call("counted_numbers()"))
        .isInstanceOf(AssertionFailedError.class)
        .hasMessageContainingAll("up to 16 vworkers.", "from one split to the next");
  }

  @Test
  void aSourceThatChangesMustSaySo() {
    assertThatThrownBy(() -> harness.call("clock()")).hasMessageContaining("@Nondeterministic");
    harness.query("SELECT count(*) FROM marked_clock()").assertValue(12);
  }

  @Test
  void aWrongClauseIsAUsageError() {
    harness.assertUsageError("numbers(Splitz(2))", "Splitz");
  }
}
