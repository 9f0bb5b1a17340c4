package io.asterism.core.files;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import java.io.IOException;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the layout of each JSON file of a pattern. It reads every row, because a key can first
 * appear anywhere, and an engine that is not told of it would leave it out.
 */
final class JsonPlanner {
  private record Contents(JsonShape rows, boolean inArray) implements Serializable {}

  private JsonPlanner() {}

  /** Returns the layouts by the files' paths. Files without rows are left out. */
  static Map<String, FileLayout> plan(List<TextFile> files, FileAccess access) {
    List<Contents> contents = access.map(files, JsonPlanner::examine);
    JsonShape rows = JsonShape.ofRows();
    for (int i = 0; i < files.size(); i++) {
      rows.merge(contents.get(i).rows());
      if (rows.clash() != null) {
        throw FileErrors.cannotRead(
            files.get(i).path(),
            "the key \"%s\" is empty or differs from another only in case, so it cannot name a column"
                .formatted(rows.clash()));
      }
    }
    SqlType type = rows.type();
    boolean ofObjects = type.getKind() == SqlType.Kind.STRUCT;
    List<ColumnDefinition> columns =
        ofObjects ? type.getFields() : List.of(new ColumnDefinition("json", type));
    Map<String, FileLayout> layouts = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      TextFile file = files.get(i);
      if (!contents.get(i).rows().isEmpty()) {
        layouts.put(
            file.path(),
            new FileLayout.Json(file.encoding(), contents.get(i).inArray(), ofObjects, columns));
      }
    }
    return layouts;
  }

  private static Contents examine(TextFile file) {
    JsonShape rows = JsonShape.ofRows();
    try (JsonRecords records = new JsonRecords(file)) {
      try {
        while (records.next()) {
          rows.add(records.parser());
        }
      } catch (IOException e) {
        throw records.failure(e);
      }
      return new Contents(rows, records.isInArray());
    }
  }
}
