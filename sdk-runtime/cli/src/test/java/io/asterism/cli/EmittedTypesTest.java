package io.asterism.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.loader.testing.TestJar;
import io.asterism.planner.engine.Settings;
import io.asterism.server.Server;
import io.asterism.server.ServerOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What each kind of reader gets of the columns that a function fills with Java's own types. */
class EmittedTypesTest {
  private static final String SOURCE =
      """
      import io.asterism.api.*;
      import java.util.Map;
      public final class Specimen implements SourceFunction {
        record Stop(String stationName, int minute) {}
        public Specimen(SourceContract contract) {
          contract.setOutputInfo(OutputInfo.builder()
              .add("vector", SqlType.array(SqlType.real(), 2))
              .add("counts", SqlType.map(SqlType.varchar(), SqlType.bigint()))
              .add("stop", SqlType.of(Stop.class))
              .add("doc", SqlType.json())
              .build());
          contract.complete();
        }
        public void readSplit(String split, RowEmitter out) {
          out.addObject(new float[] {0.1f, -2});
          out.addObject(Map.of("a", 7L));
          out.addObject(new Stop("Ås", 20));
          out.addString("{\\"k\\":[1,null]}");
          out.emitRow();
        }
      }
      """;
  private static final String QUERY = "SELECT * FROM specimen()";
  private static final String JSON = "{\"k\":[1,null]}";

  @TempDir static Path folder;

  private static String home() {
    return folder.resolve("home").toString();
  }

  @BeforeAll
  static void install() throws IOException {
    Path jar = new TestJar().compile(SOURCE).writeTo(folder.resolve("specimen.jar"));
    Outcome.act("--home", home(), "-c", "\\install '" + jar + "'").clean();
  }

  @Test
  void theShellShowsThemAsTextAndNestsThemInJson() {
    assertThat(Outcome.act("--home", home(), "-Atc", QUERY).clean())
        .isEqualTo("[0.1, -2.0]|{a=7}|{'station_name': Ås, 'minute': 20}|" + JSON + "\n");
    assertThat(Outcome.act("--home", home(), "--json", "-tc", QUERY).clean())
        .isEqualToIgnoringWhitespace(
            """
            {"vector": [0.1, -2.0], "counts": {"a": 7},
             "stop": {"station_name": "Ås", "minute": 20}, "doc": {"k": [1, null]}}""");
  }

  @Test
  void theDriverGivesJavaObjects() throws SQLException {
    Properties properties = new Properties();
    properties.put("home", home());
    try (Connection connection = DriverManager.getConnection("jdbc:asterism::memory:", properties);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(QUERY)) {
      assertThat(row.next()).isTrue();
      assertThat((Object[]) ((Array) row.getObject(1)).getArray()).containsExactly(0.1f, -2f);
      assertThat(row.getObject(2)).isEqualTo(Map.of("a", 7L));
      assertThat(((Struct) row.getObject(3)).getAttributes()).containsExactly("Ås", 20);
      assertThat(row.getObject(4)).isEqualTo(JSON);
    }
  }

  @Test
  void theServerGivesPostgresTypesAsTextAndInBinary() throws Exception {
    ServerOptions options =
        ServerOptions.onLoopback(Settings.parse(Map.of("home", home())), "secret");
    try (Server server = new Server(options, line -> {})) {
      for (int prepareThreshold : List.of(0, -1)) {
        String url =
            "jdbc:postgresql://127.0.0.1:%d/main?prepareThreshold=%d"
                .formatted(server.port(), prepareThreshold);
        try (Connection connection = DriverManager.getConnection(url, "admin", "secret");
            Statement statement = connection.createStatement();
            ResultSet row = statement.executeQuery(QUERY)) {
          assertThat(row.next()).isTrue();
          assertThat((Object[]) row.getArray(1).getArray()).containsExactly(0.1f, -2f);
          assertThat(row.getObject(2)).isEqualTo("{a=7}");
          assertThat(row.getObject(3)).isEqualTo("{'station_name': Ås, 'minute': 20}");
          assertThat(row.getString(4)).isEqualTo(JSON);
          assertThat(row.getMetaData().getColumnTypeName(4)).isEqualTo("json");
        }
      }
    }
  }
}
