package io.asterism.jdbc;

import java.sql.SQLException;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The value of a struct. */
record AsterismStruct(String typeName, List<@Nullable Object> attributes) implements Struct {
  @Override
  public String getSQLTypeName() {
    return typeName;
  }

  @Override
  public @Nullable Object[] getAttributes() {
    return attributes.toArray();
  }

  @Override
  public @Nullable Object[] getAttributes(Map<String, Class<?>> types) throws SQLException {
    Errors.refuseTypeMap(types);
    return getAttributes();
  }

  @Override
  public String toString() {
    return attributes.toString();
  }
}
