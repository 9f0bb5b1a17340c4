package io.asterism.jdbc;

import java.sql.Connection;
import java.sql.SQLException;

/**
 * What a connection offers beyond JDBC.
 *
 * <pre>{@code
 * connection.unwrap(AsterismConnection.class).register(Split.class);
 * }</pre>
 */
public interface AsterismConnection extends Connection {
  /**
   * Makes a function callable on this connection, in place of any that has its name. For every
   * connection of a pool, name the class in the URL instead.
   *
   * @throws SQLException if the class is not a function
   */
  void register(Class<?> function) throws SQLException;
}
