package io.asterism.loader;

import io.asterism.aster.AsterAdapter;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ways in which a function can be called. One class may be of several kinds. */
public enum FunctionKind {
  ROW("row", "RowFunction", "RuntimeContract", "%s(ON my_table)"),
  PARTITION(
      "partition", "PartitionFunction", "RuntimeContract", "%s(ON my_table PARTITION BY my_key)"),
  MULTIPLE_INPUT(
      "multiple input",
      "MultipleInputFunction",
      "RuntimeContract",
      "%s(ON one_table PARTITION BY my_key ON other_table PARTITION BY my_key)"),
  AGGREGATE("aggregate", "MapReduceAggregate", "AggregateContract", "%s(my_column)"),
  SOURCE("source", "SourceFunction", "SourceContract", "%s()"),
  ITERATIVE("iterative", "IterativeFunction", "RuntimeContract", "%s(ON my_table)"),
  SCALAR("scalar", "ScalarFunction", "ScalarContract", "%s(my_column)");

  private final String label;
  final String interfaceName;
  final String contractName;
  final String genericCall;

  FunctionKind(String label, String interfaceName, String contractName, String genericCall) {
    this.label = label;
    this.interfaceName = interfaceName;
    this.contractName = contractName;
    this.genericCall = genericCall;
  }

  /** Returns the kinds whose interfaces a loaded class implements. */
  public static List<FunctionKind> of(Class<?> type) {
    String api = apiOf(type);
    return Stream.of(values()).filter(kind -> inherits(type, api + kind.interfaceName)).toList();
  }

  /** Aster's interfaces and contract have the simple names of ours. */
  private static String apiOf(Class<?> type) {
    return ClassHeader.dotted(AsterAdapter.adapts(type) ? AsterApi.SQLMR : HostClasses.API);
  }

  private static boolean inherits(@Nullable Class<?> type, String name) {
    return type != null
        && (type.getName().equals(name)
            || inherits(type.getSuperclass(), name)
            || Stream.of(type.getInterfaces()).anyMatch(parent -> inherits(parent, name)));
  }

  /** Says whether a loaded class has the public constructor that this kind needs. */
  public boolean hasConstructor(Class<?> type) {
    String contract = apiOf(type) + contractName;
    return Stream.of(type.getConstructors())
        .map(Constructor::getParameterTypes)
        .anyMatch(types -> types.length == 1 && types[0].getName().equals(contract));
  }

  /** Returns the simple name of the contract that this kind's constructor takes. */
  public String contractName() {
    return contractName;
  }

  /** Returns the kind as listings show it, such as {@code multiple input}. */
  public String label() {
    return label;
  }
}
