package io.asterism.spark;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Spark 3.5 is imitated by its version file, and by hiding the package {@code classic}, which is
 * what Asterism links against and Spark 4 introduced.
 */
class SparkVersionTest {
  private static final String SENTENCE =
      "Asterism needs Spark 4, but the class path has Spark 3.5.6";

  @TempDir Path folder;

  @Test
  void acceptsTheSparkThatItIsBuiltAgainst() {
    assertThatCode(SparkVersion::require).doesNotThrowAnyException();
  }

  @Test
  void anApplicationIsToldWhichVersionItNeeds() throws Exception {
    try (URLClassLoader loader = withSpark3()) {
      Class<?> entry = loader.loadClass(AsterismSpark.class.getName());
      Class<?> session = loader.loadClass("org.apache.spark.sql.SparkSession");
      assertThatThrownBy(() -> entry.getMethod("on", session).invoke(null, (Object) null))
          .cause()
          .hasMessage(SENTENCE);
    }
  }

  @Test
  void aJdbcConnectionIsToldWhichVersionItNeeds() throws Exception {
    try (URLClassLoader loader = withSpark3()) {
      Driver driver =
          (Driver)
              loader.loadClass("io.asterism.jdbc.AsterismDriver").getConstructor().newInstance();
      Properties settings = new Properties();
      settings.setProperty("engine", "spark");
      assertThatThrownBy(() -> driver.connect("jdbc:asterism:", settings)).hasMessage(SENTENCE);
    }
  }

  private URLClassLoader withSpark3() throws IOException {
    Files.writeString(folder.resolve("spark-version-info.properties"), "version=3.5.6");
    List<URL> path = new ArrayList<>(List.of(folder.toUri().toURL()));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader()) {
      @Override
      protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith("org.apache.spark.sql.classic.")) {
          throw new ClassNotFoundException(name);
        }
        return super.findClass(name);
      }
    };
  }
}
