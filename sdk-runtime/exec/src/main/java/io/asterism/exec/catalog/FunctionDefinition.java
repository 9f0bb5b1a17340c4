package io.asterism.exec.catalog;

import static java.util.stream.Collectors.joining;

import io.asterism.api.Drainable;
import io.asterism.api.FunctionName;
import io.asterism.api.HelpInfo;
import io.asterism.api.RuntimeContract;
import io.asterism.aster.AsterAdapter;
import io.asterism.aster.AsterHelp;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.loader.FunctionKind;
import io.asterism.loader.SqlNames;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A function that can be called.
 *
 * @param bundle where it comes from
 * @param description one line, or ""
 * @param loader gives its class, which listing functions does not need
 * @param factory makes an instance, if the class's constructor is not to be used
 */
public record FunctionDefinition(
    String name,
    List<FunctionKind> kinds,
    String bundle,
    String version,
    String description,
    Supplier<Class<?>> loader,
    @Nullable Function<RuntimeContract, Object> factory) {

  /** Describes a function that the runtime makes for one statement. */
  public static FunctionDefinition ofFactory(
      String name,
      String description,
      FunctionKind kind,
      Class<?> type,
      Function<RuntimeContract, Object> factory) {
    return new FunctionDefinition(name, List.of(kind), "", "", description, () -> type, factory);
  }

  /** Describes all the functions that a loaded class declares, after checking them. */
  public static List<FunctionDefinition> allOf(Class<?> type, String bundle) {
    return List.of(of(type, bundle));
  }

  /** Describes a class that is already loaded, after checking that it is a function. */
  public static FunctionDefinition of(Class<?> type, String bundle) {
    List<FunctionKind> kinds = FunctionKind.of(type);
    if (kinds.isEmpty()) {
      throw invalid(
          type,
          "implement RowFunction, PartitionFunction, MultipleInputFunction or MapReduceAggregate");
    } else if (!Modifier.isPublic(type.getModifiers())
        || Modifier.isAbstract(type.getModifiers())) {
      throw invalid(type, "be public, and not abstract");
    }
    for (FunctionKind kind : kinds) {
      if (!kind.hasConstructor(type)) {
        throw invalid(
            type, "have a public constructor whose one parameter is " + kind.contractName());
      }
    }
    FunctionName name = type.getAnnotation(FunctionName.class);
    return new FunctionDefinition(
        name == null ? SqlNames.ofClass(type.getSimpleName()) : name.value(),
        kinds,
        bundle,
        Objects.requireNonNullElse(type.getPackage().getImplementationVersion(), "unversioned"),
        helpOf(type).map(HelpInfo::shortDescription).orElse(""),
        () -> type,
        null);
  }

  private static QueryException invalid(Class<?> type, String requirement) {
    return new QueryException(
        SqlState.BAD_USAGE, type.getName() + " is not a function: it must " + requirement);
  }

  /** Returns the kinds as listings show them, such as {@code row, partition}. */
  public String kindLabels() {
    return kinds.stream().map(FunctionKind::label).collect(joining(", "));
  }

  public Class<?> type() {
    return loader.get();
  }

  public Optional<HelpInfo> help() {
    return helpOf(type());
  }

  private static Optional<HelpInfo> helpOf(Class<?> type) {
    return Optional.ofNullable(type.getAnnotation(HelpInfo.class)).or(() -> AsterHelp.of(type));
  }

  /** Says whether its instances are {@link Drainable}. */
  public boolean drains() {
    return Drainable.class.isAssignableFrom(type()) || AsterAdapter.drains(type());
  }
}
