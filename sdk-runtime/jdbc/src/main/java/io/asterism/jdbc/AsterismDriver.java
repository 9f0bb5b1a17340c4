package io.asterism.jdbc;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Properties;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Opens {@code jdbc:asterism:[database][?name=value&...]}. {@link DriverManager} finds it. */
public final class AsterismDriver implements Driver {
  static final String VERSION =
      requireNonNullElse(AsterismDriver.class.getPackage().getImplementationVersion(), "0.0.0");

  static {
    try {
      DriverManager.registerDriver(new AsterismDriver());
    } catch (SQLException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  @Override
  public @Nullable Connection connect(String url, @Nullable Properties properties)
      throws SQLException {
    if (!acceptsURL(url)) {
      return null;
    }
    try {
      return new EmbeddedConnection(ConnectionOptions.parse(url, properties));
    } catch (RuntimeException e) {
      throw Errors.of(e, "");
    }
  }

  @Override
  public boolean acceptsURL(String url) {
    return url.startsWith(ConnectionOptions.PREFIX);
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, @Nullable Properties properties) {
    return ConnectionOptions.NAMES.stream()
        .map(
            name ->
                new DriverPropertyInfo(
                    name, properties == null ? null : properties.getProperty(name)))
        .toArray(DriverPropertyInfo[]::new);
  }

  @Override
  public int getMajorVersion() {
    return versionPart(0);
  }

  @Override
  public int getMinorVersion() {
    return versionPart(1);
  }

  static int versionPart(int index) {
    return Integer.parseInt(VERSION.split("\\D+", -1)[index]);
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() throws SQLFeatureNotSupportedException {
    throw new SQLFeatureNotSupportedException("the driver does not log");
  }
}
