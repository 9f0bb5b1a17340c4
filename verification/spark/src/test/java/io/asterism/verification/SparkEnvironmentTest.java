package io.asterism.verification;

import io.asterism.duckdb.testing.Client;
import java.nio.file.Path;

class SparkEnvironmentTest extends EnvironmentCases {
  @Override
  Client connect(Path home) {
    return LocalSpark.client("home", home);
  }
}
