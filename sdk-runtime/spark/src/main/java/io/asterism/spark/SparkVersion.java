package io.asterism.spark;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/**
 * Checks which Spark is on the class path. Every entry point does so before it loads a class that
 * would fail to link against another version.
 */
final class SparkVersion {
  private static final String MAJOR = "4";

  private SparkVersion() {}

  static void require() {
    Properties build = new Properties();
    // Spark reads its own version from this file.
    try (InputStream file =
        SparkVersion.class.getResourceAsStream("/spark-version-info.properties")) {
      if (file != null) {
        build.load(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String version = build.getProperty("version");
    if (version == null || !version.startsWith(MAJOR + ".")) {
      throw new QueryException(
          SqlState.CANNOT_CONNECT,
          "Asterism needs Spark %s, but the class path has %s"
              .formatted(MAJOR, version == null ? "no Spark" : "Spark " + version));
    }
  }
}
