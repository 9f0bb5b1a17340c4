package io.asterism.verification;

import io.asterism.duckdb.testing.Client;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;

/** Sessions on the one Spark application that these tests share. */
final class LocalSpark {
  private LocalSpark() {}

  /** Returns a session in the schema main, which it empties first. */
  static Client client(Object... settings) {
    Client client =
        new Client(
            Stream.concat(Stream.of("engine", "spark", "vworkers", 2), Stream.of(settings))
                .toArray());
    client.run("DROP DATABASE IF EXISTS main CASCADE; CREATE DATABASE main; USE main");
    return client;
  }

  static SparkSession session() {
    client().close();
    return SparkSession.getDefaultSession().get().newSession();
  }
}
