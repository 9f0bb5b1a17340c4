package io.asterism.verification;

import io.asterism.duckdb.testing.Client;
import java.nio.file.Path;

class SparkOneMethodTest extends OneMethodCases {
  @Override
  Client connect(Path home) {
    return LocalSpark.client("home", home);
  }
}
