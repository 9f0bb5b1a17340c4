package io.asterism.duckdb.capi;

import java.util.ArrayList;
import java.util.List;

/** A column or a parameter, with its type as DuckDB writes it. */
public record Field(String name, String type) {
  static List<Field> allOf(long schema) {
    long count = Frame.get((result, failure) -> CApi.schema_get_count(schema, result, failure));
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      try (Frame frame = Frame.open()) {
        frame.check(
            CApi.schema_get_field(schema, i, frame.result(0), frame.result(2), frame.failure()));
        fields.add(new Field(frame.readString(0), Factory.typeText(frame.read(2))));
      }
    }
    return fields;
  }
}
