package io.asterism.duckdb.capi;

import java.util.ArrayList;
import java.util.List;

/** A column or a parameter. */
public record Field(String name, CollatedType collatedType) {
  /** Takes a type as DuckDB writes it, which has no collations. */
  public Field(String name, String type) {
    this(name, new CollatedType(type, List.of()));
  }

  public String type() {
    return collatedType.text();
  }

  static List<Field> allOf(long schema) {
    long count = Frame.get((result, failure) -> CApi.schema_get_count(schema, result, failure));
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      try (Frame frame = Frame.open()) {
        frame.check(
            CApi.schema_get_field(schema, i, frame.result(0), frame.result(2), frame.failure()));
        fields.add(new Field(frame.readString(0), CollatedType.of(frame.read(2))));
      }
    }
    return fields;
  }
}
