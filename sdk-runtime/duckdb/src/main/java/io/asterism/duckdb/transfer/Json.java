package io.asterism.duckdb.transfer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.util.List;

/** Reads the JSON in which DuckDB describes plans and errors. */
public final class Json {
  public static final ObjectMapper MAPPER = new ObjectMapper();

  private Json() {}

  public static JsonNode parse(String text) {
    try {
      return MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      throw new QueryException(
          SqlState.INTERNAL, "cannot read the engine's plan", QueryException.NOWHERE, e);
    }
  }

  /** Writes strings as an array. */
  public static String array(List<String> strings) {
    ArrayNode array = MAPPER.createArrayNode();
    strings.forEach(array::add);
    return array.toString();
  }
}
