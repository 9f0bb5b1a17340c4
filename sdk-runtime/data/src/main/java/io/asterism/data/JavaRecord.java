package io.asterism.data;

import static java.lang.invoke.MethodType.methodType;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A record class, whose components are matched by name with columns or a struct's fields. */
public final class JavaRecord {
  private static final MethodHandle ELEMENT = MethodHandles.arrayElementGetter(Column[].class);

  private final Class<?> type;
  private final RecordComponent[] components;
  private final List<ColumnDefinition> ownFields;

  private JavaRecord(Class<?> type) {
    this.type = type;
    components = type.getRecordComponents();
    ownFields = SqlType.of(type).getFields();
    if (ownFields.isEmpty()) {
      throw new IllegalArgumentException(type.getSimpleName() + " is one value, not a row");
    }
  }

  public static JavaRecord of(Class<?> type) {
    return new JavaRecord(type);
  }

  public int size() {
    return components.length;
  }

  Type componentType(int component) {
    return components[component].getGenericType();
  }

  /**
   * Returns for each component the index of its field. A field with the component's name in snake
   * case is preferred to one that differs from it in underscores.
   */
  public int[] placesIn(List<ColumnDefinition> fields) {
    List<String> names = fields.stream().map(ColumnDefinition::name).toList();
    int[] places = new int[components.length];
    for (int i = 0; i < places.length; i++) {
      String name = ownFields.get(i).name();
      int[] found = matching(names, name::equalsIgnoreCase);
      if (found.length == 0) {
        String letters = name.replace("_", "");
        found = matching(names, other -> other.replace("_", "").equalsIgnoreCase(letters));
      }
      if (found.length != 1 || IntStream.of(places).limit(i).boxed().toList().contains(found[0])) {
        throw new ValueException(
            "needs exactly one %s, for %s.%s, among %s"
                .formatted(name, type.getSimpleName(), components[i].getName(), names));
      }
      places[i] = found[0];
    }
    return places;
  }

  private static int[] matching(List<String> names, Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(i -> test.test(names.get(i))).toArray();
  }

  /** Returns a handle of type {@code (Column[], int row)} to Object, which makes a record. */
  public MethodHandle reader(List<ColumnDefinition> fields) {
    int[] places = placesIn(fields);
    MethodHandle make =
        MethodHandles.dropArguments(constructor(), places.length, Column[].class, int.class);
    for (int i = places.length - 1; i >= 0; i--) {
      ColumnDefinition field = fields.get(places[i]);
      MethodHandle read;
      try {
        read = JavaReaders.nullableHandle(componentType(i), field.type());
      } catch (ValueException e) {
        throw inField(field, e);
      }
      make = MethodHandles.foldArguments(make, i, onField(read, field, places[i]));
    }
    return make.asType(methodType(Object.class, Column[].class, int.class));
  }

  /**
   * Returns a handle of type {@code (Column[], Object record)} to void, which appends to every one
   * of the columns.
   */
  public MethodHandle writer(List<ColumnDefinition> fields) {
    int[] places = placesIn(fields);
    if (places.length < fields.size()) {
      throw new ValueException(
          "has only the fields " + ownFields.stream().map(ColumnDefinition::name).toList());
    }
    MethodHandle all = MethodHandles.empty(methodType(void.class, Column[].class, Object.class));
    for (int i = places.length - 1; i >= 0; i--) {
      ColumnDefinition field = fields.get(places[i]);
      MethodHandle write;
      try {
        write = JavaWriters.handle(componentType(i), field.type());
      } catch (ValueException e) {
        throw inField(field, e);
      }
      write = MethodHandles.filterArguments(write, 1, accessor(i));
      all = MethodHandles.foldArguments(all, onField(write, field, places[i]));
    }
    return all;
  }

  /** Makes a handle take its column from an array, and name the field when a value is refused. */
  private static MethodHandle onField(MethodHandle move, ColumnDefinition field, int place) {
    MethodHandle fail =
        MethodHandles.filterArguments(
            MethodHandles.throwException(move.type().returnType(), ValueException.class),
            0,
            Handles.find(MethodHandles.lookup(), "inField").bindTo(field));
    return MethodHandles.filterArguments(
        MethodHandles.catchException(move, ValueException.class, fail),
        0,
        MethodHandles.insertArguments(ELEMENT, 1, place));
  }

  private static ValueException inField(ColumnDefinition field, ValueException problem) {
    return problem.in("a value for " + field);
  }

  private MethodHandle constructor() {
    try {
      Constructor<?> canonical =
          type.getDeclaredConstructor(
              Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      canonical.setAccessible(true);
      return MethodHandles.lookup().unreflectConstructor(canonical);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private MethodHandle accessor(int component) {
    try {
      Method accessor = components[component].getAccessor();
      accessor.setAccessible(true);
      return MethodHandles.lookup()
          .unreflect(accessor)
          .asType(methodType(accessor.getReturnType(), Object.class));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
