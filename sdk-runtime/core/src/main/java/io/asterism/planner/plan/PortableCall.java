package io.asterism.planner.plan;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.InputInfo;
import io.asterism.api.SqlType;
import io.asterism.error.SqlState;
import io.asterism.exec.aggregate.Aggregation;
import io.asterism.exec.aggregate.StageFactory;
import io.asterism.exec.catalog.FunctionCatalog;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.exec.contract.AggregateSite;
import io.asterism.exec.contract.Agreement;
import io.asterism.exec.contract.CallSite;
import io.asterism.exec.contract.InputSchema;
import io.asterism.loader.FunctionKind;
import io.asterism.planner.sql.Call;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A call as plain data, from which another process can construct and drive the same function. */
public final class PortableCall implements Serializable {
  private static final long serialVersionUID = 1L;

  private record Input(
      String alias,
      int position,
      InputInfo.Distribution distribution,
      List<ColumnDefinition> ownColumns,
      List<InputInfo.PartitionKey> keys,
      List<ColumnDefinition> keyColumns,
      List<InputInfo.OrderKey> order,
      List<ColumnDefinition> columns,
      List<Integer> keyIndexes,
      boolean single,
      List<InputPlan.Sort> sorts,
      List<Integer> scanned)
      implements Serializable {}

  /** An installed aggregate; {@code literals} has those of its arguments that are literals. */
  private record Use(
      String function,
      int position,
      List<SqlType> argumentTypes,
      Map<Integer, String> literals,
      AggregateSite.Terms terms,
      List<Integer> arguments,
      int filter)
      implements Serializable {}

  private record Stage(
      List<ColumnDefinition> keyColumns, List<Integer> grouping, List<Use> uses, boolean cumulative)
      implements Serializable {}

  private final String function;
  private final int position;
  private final List<Call.Clause> clauses;
  private final String defaultCollation;
  private final FunctionKind kind;
  private final Agreement agreement;
  private final boolean perKey;
  private final List<Input> inputs;
  private final List<Integer> outputs;
  private final @Nullable Stage stage;

  public PortableCall(CallTask task) {
    CallPlan plan = task.plan();
    function = plan.site().function().name();
    position = plan.site().position();
    clauses = List.copyOf(plan.site().clauses());
    defaultCollation = plan.site().defaultCollation();
    kind = plan.kind();
    agreement = plan.agreement();
    perKey = plan.isPerKey();
    inputs = task.scans().stream().map(PortableCall::input).toList();
    outputs = List.copyOf(task.outputs());
    stage = stageOf(plan).map(PortableCall::stage).orElse(null);
  }

  /** Returns the functions that a call constructs, which the other process must be able to find. */
  public static List<FunctionDefinition> functionsOf(CallPlan plan) {
    FunctionDefinition own = plan.site().function();
    if (own.factory() != null && stageOf(plan).isEmpty()) {
      throw plan.site()
          .error(
              SqlState.NOT_SUPPORTED,
              "a lambda runs only on the embedded engine",
              plan.site().position());
    }
    return stageOf(plan)
        .map(
            stage ->
                stage.aggregation().aggregates().stream()
                    .map(each -> each.use().site().function())
                    .toList())
        .orElse(List.of(own));
  }

  private static Optional<StageFactory> stageOf(CallPlan plan) {
    return plan.site().function().factory() instanceof StageFactory stage
        ? Optional.of(stage)
        : Optional.empty();
  }

  private static Input input(InputScan scan) {
    InputPlan plan = scan.input();
    InputSchema schema = plan.schema();
    return new Input(
        schema.alias(),
        schema.position(),
        schema.distribution(),
        List.copyOf(schema.columns()),
        schema.keys(),
        schema.keyColumns(),
        schema.order(),
        plan.columns(),
        plan.keys(),
        plan.single(),
        List.copyOf(plan.order()),
        scan.columns());
  }

  private static Stage stage(StageFactory factory) {
    Aggregation aggregation = factory.aggregation();
    List<Use> uses = new ArrayList<>();
    for (Aggregation.Aggregate each : aggregation.aggregates()) {
      AggregateSite use = each.use();
      Map<Integer, String> literals = new HashMap<>();
      for (int i = 0; i < use.literals().size(); i++) {
        if (use.literals().get(i).isPresent()) {
          literals.put(i, use.literals().get(i).get());
        }
      }
      uses.add(
          new Use(
              use.site().function().name(),
              use.site().position(),
              use.argumentTypes(),
              literals,
              each.terms(),
              each.arguments(),
              each.filter()));
    }
    return new Stage(aggregation.keyColumns(), aggregation.grouping(), uses, factory.cumulative());
  }

  /**
   * Returns the call, whose inputs have no SQL.
   *
   * @param stateBytes how much of this process's heap the states of aggregates may take
   */
  public CallTask restore(FunctionCatalog catalog, Consumer<String> warnings, long stateBytes) {
    List<InputScan> scans = new ArrayList<>();
    for (Input input : inputs) {
      scans.add(restore(input, agreement.reads().get(scans.size())));
    }
    List<InputPlan> plans = scans.stream().map(InputScan::input).toList();
    FunctionDefinition definition =
        stage == null
            ? catalog.find(function).orElseThrow()
            : new StageFactory(
                    restore(stage, catalog, warnings, stateBytes), kind, stage.cumulative())
                .definition();
    CallSite site =
        CallSite.of(
            definition,
            position,
            plans.stream().map(InputPlan::schema).toList(),
            clauses,
            defaultCollation,
            catalog,
            warnings);
    return new CallTask(new CallPlan(site, kind, agreement, plans, perKey, false), outputs, scans);
  }

  private static InputScan restore(Input input, Agreement.Reads reads) {
    InputSchema schema =
        new InputSchema(
            input.alias(),
            input.position(),
            input.distribution(),
            input.ownColumns(),
            input.keys(),
            input.keyColumns(),
            input.order(),
            sql -> {
              int added = reads.expressions().indexOf(sql);
              if (added < 0) {
                throw new IllegalStateException(
                    "the constructor must add the same expressions each time that it runs");
              }
              return input.columns().get(input.ownColumns().size() + added).type();
            });
    InputPlan plan =
        new InputPlan(
            schema,
            Query.of(),
            input.columns(),
            input.keyIndexes(),
            input.single(),
            input.sorts(),
            reads.columns());
    return new InputScan(plan, input.scanned(), null, null);
  }

  private Aggregation restore(
      Stage stage, FunctionCatalog catalog, Consumer<String> warnings, long stateBytes) {
    List<Aggregation.Aggregate> aggregates = new ArrayList<>();
    for (Use use : stage.uses()) {
      FunctionDefinition function = catalog.find(use.function()).orElseThrow();
      CallSite site =
          CallSite.of(
              function, use.position(), List.of(), List.of(), defaultCollation, catalog, warnings);
      List<Optional<String>> literals =
          IntStream.range(0, use.argumentTypes().size())
              .mapToObj(i -> Optional.ofNullable(use.literals().get(i)))
              .toList();
      aggregates.add(
          new Aggregation.Aggregate(
              new AggregateSite(site, use.argumentTypes(), literals),
              use.terms(),
              use.arguments(),
              use.filter()));
    }
    return new Aggregation(stage.keyColumns(), stage.grouping(), aggregates, stateBytes);
  }
}
