package io.asterism.jdbc;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that unwraps only to itself: the engine's own objects never leave the driver. */
abstract class SelfWrapper implements Wrapper {
  @Override
  public final <T> T unwrap(Class<T> type) throws SQLException {
    return unwrap(this, type);
  }

  static <T> T unwrap(Object self, Class<T> type) throws SQLException {
    if (!type.isInstance(self)) {
      throw Errors.misuse("this is not a " + type.getName());
    }
    return type.cast(self);
  }

  @Override
  public final boolean isWrapperFor(Class<?> type) {
    return type.isInstance(this);
  }
}
