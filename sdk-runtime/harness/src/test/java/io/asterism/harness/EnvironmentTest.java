package io.asterism.harness;

import static io.asterism.harness.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.api.AggregateContract;
import io.asterism.api.FunctionContract;
import io.asterism.api.MapReduceAggregate;
import io.asterism.api.MultipleInputFunction;
import io.asterism.api.MultipleInputs;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowFunction;
import io.asterism.api.RowIterator;
import io.asterism.api.RowView;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlFunction;
import io.asterism.api.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Shared values, secrets, files and concurrency, in the first run and in the reruns. */
class EnvironmentTest {
  private static final AtomicInteger built = new AtomicInteger();
  private static final AtomicInteger open = new AtomicInteger();

  @RegisterExtension
  final Harness harness =
      new Harness(Lookup.class, Numbering.class, Greeter.class, Bulk.class, SaltedSum.class);

  /** Counts how many of its kind have not been closed. */
  public static final class Index implements AutoCloseable {
    final Map<Long, String> names = new HashMap<>();

    Index() {
      built.incrementAndGet();
      open.incrementAndGet();
    }

    @Override
    public void close() {
      open.decrementAndGet();
    }
  }

  public static final class Lookup implements MultipleInputFunction {
    private final RuntimeContract contract;

    public Lookup(RuntimeContract contract) {
      this.contract = contract;
      contract.setOutputInfo(OutputInfo.builder().add("name", SqlType.varchar()).build());
      contract.complete();
    }

    @Override
    public void operateOnMultipleInputs(MultipleInputs inputs, RowEmitter out) {
      Index index = contract.shareInCall("names", Index.class, () -> read(inputs.getRows("names")));
      for (RowIterator ids = inputs.getRows("ids"); ids.advanceToNextRow(); ) {
        out.addString(index.names.get(ids.getLongAt(0)));
        out.emitRow();
      }
    }

    private static Index read(RowIterator rows) {
      Index index = new Index();
      while (rows.advanceToNextRow()) {
        index.names.put(rows.getLongAt(0), rows.getStringAt(1));
      }
      return index;
    }
  }

  /** Its numbers are unique in one process, but not on a cluster. */
  public static final class Numbering implements RowFunction {
    private final AtomicInteger next;

    public Numbering(RuntimeContract contract) {
      next = contract.shareInCall("next", AtomicInteger.class, AtomicInteger::new);
      contract.setOutputInfo(OutputInfo.builder().add("number", SqlType.integer()).build());
      contract.complete();
    }

    @Override
    public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
      while (rows.advanceToNextRow()) {
        out.addInt(next.getAndIncrement());
        out.emitRow();
      }
    }
  }

  public static final class Greeter {
    private final String signature;
    private final Index greetings;

    public Greeter(FunctionContract contract) {
      signature = contract.getSecret("signature");
      greetings =
          contract.shareInBundle(
              "greetings",
              Index.class,
              () -> {
                Index index = new Index();
                index.names.put(0L, Files.readString(contract.getInstalledFile("greeting.txt")));
                return index;
              });
    }

    @SqlFunction
    public String greet(String name) {
      return greetings.names.get(0L) + " " + name + signature;
    }
  }

  /** Sends its rows in bulk, and keeps several requests under way. */
  public static final class Bulk implements RowFunction {
    public Bulk(RuntimeContract contract) {
      contract.setConcurrency(8);
      contract.setRowsPerShare(2);
      contract.setOutputInfo(OutputInfo.builder().add("twice", SqlType.bigint()).build());
      contract.complete();
    }

    @Override
    public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
      List<Long> request = new ArrayList<>();
      while (rows.advanceToNextRow()) {
        request.add(rows.getLongAt(0));
      }
      for (long id : request) {
        out.addLong(2 * id);
        out.emitRow();
      }
    }
  }

  public static final class SaltedSum implements MapReduceAggregate<long[]> {
    private final long salt;

    public SaltedSum(AggregateContract contract) {
      salt =
          contract.shareInBundle(
              "salt", Long.class, () -> Long.valueOf(contract.getSecret("salt")));
      contract.addStateColumn("sum", SqlType.bigint());
      contract.setResultType(SqlType.bigint());
      contract.complete();
    }

    @Override
    public long[] newState() {
      return new long[1];
    }

    @Override
    public void map(long[] sum, RowView row) {
      sum[0] += row.getLongAt(0);
    }

    @Override
    public void save(long[] sum, RowEmitter out) {
      out.addLong(sum[0]);
    }

    @Override
    public void reduce(long[] sum, RowView saved) {
      map(sum, saved);
    }

    @Override
    public void finish(long[] sum, RowEmitter out) {
      out.addLong(sum[0] + salt);
    }
  }

  @BeforeEach
  void createIds() {
    built.set(0);
    open.set(0);
    harness.table("ids", "id bigint", row(1), row(2), row(1));
  }

  @Test
  void aSharedIndexPassesAndEachCopyIsClosed() {
    harness.table("names", "id bigint, name varchar", row(1, "ann"), row(2, "bob"));
    harness
        .call("lookup(ON ids PARTITION BY ANY ON names DIMENSION)")
        .assertRows(row("ann"), row("ann"), row("bob"));
    assertThat(built).hasValueGreaterThan(1);
    assertThat(open).hasValue(0);
  }

  @Test
  void aSharedValueThatCarriesResultsIsCaught() {
    assertThatThrownBy(() -> harness.call("numbering(ON ids)"))
        .hasMessageContainingAll("each with shared values of its own", "on Spark each executor");
  }

  @Test
  void aBundlesValueIsBuiltOnceAndClosedWithTheHarness(@TempDir Path folder) throws IOException {
    harness.secret("signature", ", yours");
    harness.installFile("greeting.txt", Files.writeString(folder.resolve("a.txt"), "hello"));
    harness.call("greet('ann')").assertValue("hello ann, yours");
    harness.call("greet('bob')").assertValue("hello bob, yours");
    assertThat(built).hasValue(1);

    harness.installFile("greeting.txt", Files.writeString(folder.resolve("b.txt"), "hi"));
    harness.call("greet('ann')").assertValue("hi ann, yours");
    harness.close();
    assertThat(open).hasValue(0);
  }

  @Test
  void aMissingSecretSaysHowATestSetsIt() {
    assertThatThrownBy(() -> harness.call("greet('ann')"))
        .hasMessageContainingAll("signature", "harness.secret(");
  }

  @Test
  void aConcurrentFunctionPasses() {
    harness.call("bulk(ON ids)").assertRows(row(2), row(2), row(4));
  }

  @Test
  void anAggregateUnderExecByKeepsItsSecretWhileItsLawsAreChecked() {
    harness.secret("salt", "10000000");
    harness
        .query(
            "SELECT id, salted_sum FROM exec_by(ON ids PARTITION BY id Function('salted_sum') Arguments(id * 2))")
        .assertRows(row(1, 10_000_004), row(2, 10_000_004));
  }
}
