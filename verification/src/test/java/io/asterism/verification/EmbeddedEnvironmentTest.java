package io.asterism.verification;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.duckdb.testing.Client;
import io.asterism.exec.environment.SecretFolder;
import io.asterism.exec.run.Execution;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class EmbeddedEnvironmentTest extends EnvironmentCases {
  private static final String ONE_KEY =
      "SELECT text FROM probe(ON (SELECT 1 AS id) PARTITION BY id Act('model'))";

  @Override
  Client connect(Path home) {
    return new Client("home", home, "vworkers", 4);
  }

  @Test
  void aValueIsClosedAfterItsLastStatementAndItsBundleIsThenFreed() throws Exception {
    CountDownLatch using = gate("using");
    CompletableFuture<List<String>> slow = start(client, ONE_KEY, new Execution());
    await(() -> count("using") == 1);
    removeGate("using");
    store.remove("probe");
    assertThat(history()).containsExactly("built one");
    using.countDown();
    assertThat(slow.get()).containsExactly("one");
    await(() -> history().contains("closed one"));
    client.run("SELECT 1");
    await(this::loaderIsGone);
  }

  @Test
  void aRunningStatementKeepsItsValueWhileTheNextGetsTheNew() throws Exception {
    CountDownLatch using = gate("using");
    CompletableFuture<List<String>> slow = start(client, ONE_KEY, new Execution());
    await(() -> count("using") == 1);
    removeGate("using");
    installModel("two");
    try (Client other = connect(home)) {
      assertThat(other.value(ONE_KEY)).isEqualTo("two");
    }
    assertThat(history()).containsExactly("built one", "built two");
    using.countDown();
    assertThat(slow.get()).containsExactly("one");
    await(() -> history().contains("closed one"));
  }

  @Test
  void aWaiterCanBeCancelledAndTakesOverFromACancelledBuilder() throws Exception {
    gate("building");
    Execution builder = new Execution();
    Execution waiter = new Execution();
    try (Client second = connect(home);
        Client third = connect(home)) {
      CompletableFuture<List<String>> building = start(client, ONE_KEY, builder);
      await(() -> count("building") == 1);
      removeGate("building");
      CompletableFuture<List<String>> impatient = start(second, ONE_KEY, waiter);
      CompletableFuture<List<String>> patient = start(third, ONE_KEY, new Execution());
      await(() -> count("asking") == 3);
      waiter.cancel("enough");
      assertThatThrownBy(impatient::get).hasMessageContaining("enough");
      assertThat(history()).isEmpty();
      builder.cancel("enough");
      assertThatThrownBy(building::get).hasMessageContaining("enough");
      assertThat(patient.get()).containsExactly("one");
    }
  }

  @Test
  void aProgramGivesSecretsAsPropertiesButNeverInTheUrl() throws Exception {
    new SecretFolder(home).set("token", "from-the-home");
    String url = "jdbc:asterism::memory:?home=" + home;
    Properties properties = new Properties();
    properties.put("secret.token", "from-the-program");
    try (Connection connection = DriverManager.getConnection(url, properties);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(call("client"))) {
      rows.next();
      assertThat(rows.getString(1)).isEqualTo("from-the-program");
    }
    assertThat(client.value(call("client"))).isEqualTo("from-the-home");
    assertThatThrownBy(() -> DriverManager.getConnection(url + "&secret.token=in-the-url"))
        .hasMessageContaining("as a property")
        .hasMessageNotContaining("in-the-url");
  }
}
