package io.asterism.exec.aggregate;

import static java.util.stream.Collectors.joining;

import io.asterism.api.RuntimeContract;
import io.asterism.exec.catalog.FunctionDefinition;
import io.asterism.loader.FunctionKind;
import java.util.function.Function;

/**
 * Makes one stage of an aggregation, and lets whoever holds its call see what it aggregates.
 *
 * @param kind row for the map stage, and partition for the reduce stage
 */
public record StageFactory(Aggregation aggregation, FunctionKind kind, boolean cumulative)
    implements Function<RuntimeContract, Object> {
  public boolean isMap() {
    return kind == FunctionKind.ROW;
  }

  @Override
  public Object apply(RuntimeContract contract) {
    return isMap()
        ? new MapStage(contract, aggregation)
        : new ReduceStage(contract, aggregation, cumulative);
  }

  public FunctionDefinition definition() {
    String role = isMap() ? "map" : "reduce";
    String aggregates =
        aggregation.aggregates().stream()
            .map(each -> each.use().site().function())
            .map(
                each ->
                    "%s (aggregate, %s %s)".formatted(each.name(), each.bundle(), each.version()))
            .distinct()
            .collect(joining(", "));
    return FunctionDefinition.ofFactory(
        role,
        role + " stage of " + aggregates,
        kind,
        isMap() ? MapStage.class : ReduceStage.class,
        this);
  }
}
