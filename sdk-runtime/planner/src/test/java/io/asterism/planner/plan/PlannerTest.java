package io.asterism.planner.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.asterism.api.AggregateContract;
import io.asterism.api.ColumnDefinition;
import io.asterism.api.InputInfo;
import io.asterism.api.MapReduceAggregate;
import io.asterism.api.MultipleInputFunction;
import io.asterism.api.MultipleInputs;
import io.asterism.api.OutputInfo;
import io.asterism.api.PartitionDefinition;
import io.asterism.api.PartitionFunction;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowIterator;
import io.asterism.api.RowView;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;
import io.asterism.data.BatchLimits;
import io.asterism.data.HeapLimits;
import io.asterism.error.QueryException;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.Functions;
import io.asterism.exec.plan.Operator;
import io.asterism.exec.plan.SortKey;
import io.asterism.exec.plan.TaskInput;
import io.asterism.exec.plan.TaskPlan;
import io.asterism.exec.run.Binder;
import io.asterism.exec.run.Execution;
import io.asterism.planner.sql.Dialect;
import io.asterism.planner.sql.Tokens;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest {
  /** Reads only the expression in its clause, and emits a column of that type. */
  public static final class Compute implements PartitionFunction {
    public Compute(RuntimeContract contract) {
      InputInfo input = contract.getInputInfo();
      input.needOnly();
      int added = input.addExpression(contract.useArgumentClause("Value").getSql().getText());
      contract.setOutputInfo(
          new OutputInfo(List.of(new ColumnDefinition("result", input.getColumnType(added)))));
      contract.complete();
    }

    @Override
    public void operateOnPartition(PartitionDefinition key, RowIterator rows, RowEmitter out) {}
  }

  /** Takes any inputs, and emits a column of the type of their first key. */
  public static final class Cogroup implements MultipleInputFunction {
    public Cogroup(RuntimeContract contract) {
      contract.setOutputInfo(new OutputInfo(contract.getInputs().get(0).getKeyColumns()));
      contract.complete();
    }

    @Override
    public void operateOnMultipleInputs(MultipleInputs inputs, RowEmitter out) {}
  }

  /** An aggregate whose result is text if its constant says so. It is planned, but never run. */
  public static final class Total implements MapReduceAggregate<Object> {
    public Total(AggregateContract contract) {
      contract.addStateColumn("total", contract.getArgumentType(0));
      boolean asText = contract.getConstant(1).getValues().contains("text");
      contract.setResultType(asText ? SqlType.varchar() : SqlType.bigint());
      contract.complete();
    }

    @Override
    public Object newState() {
      return new Object();
    }

    @Override
    public void map(Object state, RowView arguments) {}

    @Override
    public void save(Object state, RowEmitter out) {}

    @Override
    public void reduce(Object state, RowView saved) {}

    @Override
    public void finish(Object state, RowEmitter out) {}
  }

  @TempDir Path home;
  private FunctionCatalog catalog;
  private Planner planner;

  @BeforeEach
  void open() {
    Functions functions = new Functions(home);
    functions.register(Compute.class);
    functions.register(Cogroup.class);
    functions.register(Total.class);
    catalog = functions.snapshot();
    planner =
        new Planner(
            new FakeEngine(),
            catalog,
            Dialect.STANDARD,
            new HeapLimits(1 << 30, 1024, home),
            new Execution());
  }

  @AfterEach
  void close() {
    catalog.close();
  }

  private Query plan(String sql) {
    Tokens tokens = Tokens.of(sql);
    return planner.plan(tokens, 0);
  }

  private CallPlan call(String call) {
    return (CallPlan) plan("SELECT * FROM " + call).holes().get(0);
  }

  private TaskPlan task(String call) {
    return call(call).task(List.of(0), true, null).bound().plan();
  }

  @Test
  void onlyAStatementWithOneOfOurFormsIsPlanned() {
    assertThat(planner.isNeeded(Tokens.of("SELECT 'compute(ON t)', compute(v) FROM t"))).isFalse();
    assertThat(planner.isNeeded(Tokens.of("FROM compute(ON t)"))).isTrue();
  }

  @Test
  void aCallBecomesAHoleInTextThatKnowsItsPlace() {
    String sql = "SELECT * FROM compute(ON t PARTITION BY k Value(v)) WHERE result > 1";
    Query filled = plan(sql).fill(hole -> Query.of("(hole)"));
    assertThat(filled.sql())
        .isEqualToIgnoringWhitespace("SELECT * FROM (hole) AS \"compute\" WHERE result > 1");
    assertThat(filled.positionOf(filled.sql().indexOf("result"))).isEqualTo(sql.indexOf("result"));
  }

  @Test
  void onlyKeysAndWhatTheFunctionReadsAreScanned() {
    TaskInput input =
        task("compute(ON t PARTITION BY k ORDER BY -v DESC Value(v + 1))").inputs().get(0);
    assertThat(input.scanned())
        .map(i -> input.columns().get(i).name())
        .containsExactly("k", "v + 1", "-v");
    assertThat(input.keys()).containsExactly(0);
    assertThat(input.order()).containsExactly(new SortKey(4, false, true));
  }

  @Test
  void anInputCarriesTheCtesThatItReads() {
    Query query =
        plan(
            "WITH a AS (SELECT 1), b AS (SELECT 2) SELECT * FROM compute(ON b PARTITION BY k Value(v))");
    String input = ((CallPlan) query.holes().get(0)).inputs().get(0).rows().sql();
    assertThat(input).contains("SELECT 2").doesNotContain("SELECT 1");
  }

  @Test
  void cogroupedKeysAreCastToOneType() {
    CallPlan call = call("cogroup(ON a PARTITION BY k ON b PARTITION BY v)");
    assertThat(call.output().get(0).type()).isEqualTo(SqlType.bigint());
    assertThat(call.inputs().get(0).rows().sql()).contains("CAST(");
    assertThat(call.inputs().get(1).rows().sql()).doesNotContain("CAST(");
  }

  @Test
  void execByPutsKeysBeforeAndAStatusAfterTheFunctionsColumns() {
    CallPlan call = call("exec_by(ON t PARTITION BY k Function('compute') Value(s))");
    assertThat(call.operator()).isInstanceOf(Operator.PerKeyCall.class);
    assertThat(call.output())
        .map(ColumnDefinition::name)
        .containsExactly("k", "result", "status", "error", "warnings");
    assertThat(call.functionColumns(List.of(0, 1, 2))).containsExactly(0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "compte(ON t)|compte|compute",
        "compute(ON t Value(v))|ON t|needs PARTITION BY",
        "compute(ON t PARTITION BY k Valeu(v))|Valeu|does not use a clause Valeu",
        "compute(ON t PARTITION BY k Value(v) value(k))|value|given twice",
        "cogroup(ON a PARTITION BY k ON b PARTITION BY s)|ON b|no common type",
        "cogroup(ON a PARTITION BY k ON b PARTITION BY k, v)|ON b|has 2",
        "cogroup(ON a DIMENSION)|ON a|must be partitioned"
      })
  void aMistakeIsReportedAtItsPlace(String call, String place, String problem) {
    assertThatExceptionOfType(QueryException.class)
        .isThrownBy(() -> plan("FROM " + call))
        .withMessageContaining(problem)
        .extracting(QueryException::position)
        .isEqualTo(("FROM " + call).indexOf(place));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "compute(ON t PARTITION BY k, v % 2 ORDER BY s Value(coalesce('it''s', (s))))",
        "compute(ON t PARTITION BY 1 ORDER BY v Value(LAG(v, 1)))",
        "cogroup(ON a PARTITION BY k ON b PARTITION BY v ON c DIMENSION)",
        "exec_by(ON t PARTITION BY k Function('compute') Value(s))"
      })
  void aSerializedPlanConstructsTheSameFunctionWithoutAnEngine(String call) throws Exception {
    assertShips(call(call));
  }

  @Test
  void anAggregateIsAReduceStageOverAMapStageAndBothCanBeShipped() throws Exception {
    GroupedSelect.Use use =
        new GroupedSelect.Use("total", 0, List.of(1, 2), Map.of(1, List.of("as", "text")), -1);
    Query groups =
        new AggregationPlanner(planner, Query.of("SELECT *, 1 FROM t"), 1)
            .plan(List.of(), List.of(use));
    CallPlan reduce = (CallPlan) groups.holes().get(0);
    CallPlan map = (CallPlan) reduce.inputs().get(0).rows().holes().get(0);

    assertThat(map.operator()).isInstanceOf(Operator.MapCall.class);
    assertThat(map.output())
        .map(ColumnDefinition::type)
        .containsExactly(SqlType.integer(), SqlType.bigint());
    assertThat(reduce.operator()).isInstanceOf(Operator.ReduceCall.class);
    assertThat(reduce.output())
        .map(ColumnDefinition::type)
        .containsExactly(SqlType.integer(), SqlType.varchar());
    assertShips(map);
    assertShips(reduce);
  }

  private void assertShips(CallPlan call) throws Exception {
    TaskPlan planned = call.task(List.of(0), true, null).bound().plan();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(planned);
    }
    TaskPlan shipped =
        (TaskPlan)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    assertThat(shipped).isEqualTo(planned);

    Binder binder =
        new Binder(catalog, shipped.defaultCollation(), warning -> {}, BatchLimits.onHeap(1024));
    assertThat(binder.bind(shipped).site().negotiate(new Execution()))
        .isEqualTo(planned.agreement());
  }
}
