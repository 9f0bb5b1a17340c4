package io.asterism.server;

import static io.asterism.server.TestServer.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.loader.FunctionStore;
import io.asterism.loader.testing.TestJar;
import io.asterism.server.backup.Backup;
import io.asterism.server.backup.Restore;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class BackupTest {
  private static final String SCHEMA =
      """
      CREATE SCHEMA "o'dd ""name\"""; CREATE SCHEMA "o'dd ""name\""".deep;
      CREATE TABLE "o'dd ""name\""".deep."t.1" AS SELECT range AS "a""b", [range, NULL] AS l FROM range(5000);
      CREATE TYPE mood AS ENUM ('sad', 'glad');
      CREATE SEQUENCE ids START 5;
      CREATE TABLE people (id INTEGER PRIMARY KEY DEFAULT nextval('ids'), twice INTEGER AS (id * 2),
        m mood NOT NULL, name VARCHAR CHECK (name <> ''), boss INTEGER REFERENCES people (id));
      INSERT INTO people (m, name) VALUES ('sad', 'é');
      INSERT INTO people (m, name, boss) VALUES ('glad', 'bo', 5);
      INSERT INTO people (m, name, boss) VALUES ('glad', 'cy', 6);
      CREATE TABLE badges (owner INTEGER REFERENCES PEOPLE (id), code INTEGER);
      CREATE UNIQUE INDEX codes ON badges (code);
      CREATE TABLE audit (n INTEGER);
      CREATE TRIGGER audited AFTER INSERT ON badges FOR EACH STATEMENT INSERT INTO main_db.main.audit VALUES (1);
      INSERT INTO badges VALUES (7, 1);
      COMMENT ON TABLE people IS 'staff';
      CREATE TABLE tagged (n BIGINT); CREATE TRIGGER halved AFTER INSERT ON tagged FOR EACH STATEMENT INSERT INTO audit SELECT half(4);
      CREATE MACRO plus_one(x) AS x + 1;
      CREATE VIEW acted AS SELECT * FROM actor(ON (SELECT id::BIGINT FROM people) Act('well'));
      CREATE VIEW halves AS SELECT half(id) AS h FROM people""";

  @TempDir Path dir;

  private TestServer serveRestored(Path backup, String name) throws Exception {
    Path folder = Files.createDirectory(dir.resolve(name));
    Restore.into(folder.resolve("home"), backup);
    return new TestServer(folder);
  }

  @Test
  void everyKindOfObjectComesBackWhetherOrNotAServerRuns() throws Exception {
    Path home;
    try (TestServer server = new TestServer(dir).withActor();
        Connection sql = server.connect("user=admin", "password=secret");
        Statement script = sql.createStatement()) {
      home = server.home;
      server.install(
          "public class Halves { @io.asterism.api.SqlFunction public static long half(long n) { return n / 2; } }",
          "halves");
      script.execute(SCHEMA);
      script.execute("BEGIN; INSERT INTO audit VALUES (99)");
      assertThat(Backup.take(home, dir.resolve("served.zip"), false)).containsExactly("main");
      script.execute("ROLLBACK");
    }
    Backup.take(home, dir.resolve("idle.zip"), false);

    for (String name : List.of("served", "idle")) {
      try (TestServer server = serveRestored(dir.resolve(name + ".zip"), name);
          Connection sql = server.connect("user=admin", "password=secret")) {
        assertThat(server.home.resolve("server/users"))
            .hasSameBinaryContentAs(home.resolve("server/users"));
        assertThat(run(sql, "FROM people ORDER BY id"))
            .containsExactly("5|10|sad|é|null", "6|12|glad|bo|5", "7|14|glad|cy|6");
        assertThat(
                run(
                    sql,
                    "SELECT sum(\"a\"\"b\"), sum(len(l)) FROM \"o'dd \"\"name\"\"\".deep.\"t.1\""))
            .containsExactly("12497500|10000");
        assertThat(
                run(
                    sql,
                    "SELECT sum(n), plus_one(nextval('ids')), (SELECT sum(h) FROM halves) FROM acted"))
            .containsExactly("18|9|8");
        assertThat(run(sql, "SELECT comment FROM duckdb_tables() WHERE table_name = 'people'"))
            .containsExactly("staff");
        for (String wrong :
            List.of(
                "badges VALUES (7, 1)",
                "badges VALUES (1, 2)",
                "people (m, name) VALUES ('sad', '')",
                "people (id, m) VALUES (5, 'sad')")) {
          assertThat(TestServer.failure(sql, "INSERT INTO " + wrong).getSQLState())
              .startsWith("23");
        }
        run(sql, "INSERT INTO badges VALUES (5, 2)");
        assertThat(run(sql, "FROM audit")).containsExactly("1", "1");
      }
    }
  }

  /** Step n installs version n, and then commits n to two tables. */
  @Test
  void aBackupAmidCommitsAndInstallsIsOfOneMoment() throws Exception {
    TestJar jar =
        new TestJar()
            .compile(
                "public class Step { @io.asterism.api.SqlFunction public static String step() throws Exception { try (var in = Step.class.getResourceAsStream(\"/n\")) { return new String(in.readAllBytes()); } } }");
    List<Path> backups = new ArrayList<>();
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger committed = new AtomicInteger();
    try (TestServer server = new TestServer(dir);
        FunctionStore store = new FunctionStore(server.home);
        Connection sql = server.connect("user=admin", "password=secret");
        Statement script = sql.createStatement()) {
      script.execute(
          "CREATE TABLE a (n INTEGER); CREATE TABLE big AS FROM range(500000); CREATE TABLE z (n INTEGER)");
      FutureTask<Boolean> writer =
          new FutureTask<>(
              () -> {
                for (int n = 1; !done.get(); n++) {
                  Path zip =
                      new TestJar()
                          .with(
                              "step.jar",
                              Files.readAllBytes(
                                  jar.with("n", "" + n).writeTo(dir.resolve("step.jar"))))
                          .writeTo(dir.resolve("step.zip"));
                  store.install(zip);
                  store.prune(0);
                  script.execute(
                      "BEGIN; INSERT INTO a VALUES (%d); INSERT INTO z VALUES (%<d); COMMIT"
                          .formatted(n));
                  committed.set(n);
                }
                return true;
              });
      new Thread(writer).start();
      try {
        for (int i = 0; i < 4; i++) {
          int before = committed.get();
          TestServer.await(() -> committed.get() > before || writer.isDone());
          backups.add(dir.resolve(i + ".zip"));
          Backup.take(server.home, backups.get(i), false);
        }
      } finally {
        done.set(true);
        writer.get();
      }
    }

    List<Integer> moments = new ArrayList<>();
    for (Path backup : backups) {
      try (TestServer server = serveRestored(backup, "restored" + moments.size());
          Connection sql = server.connect()) {
        int n = Integer.parseInt(run(sql, "SELECT max(n) FROM a").get(0));
        assertThat(run(sql, "SELECT count(*), max(n), (SELECT count(*) FROM a) FROM z"))
            .containsExactly(n + "|" + n + "|" + n);
        assertThat(run(sql, "SELECT step()").get(0)).isIn("" + n, "" + (n + 1));
        moments.add(n);
      }
    }
    assertThat(moments).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void theServerGivesNothingWithoutItsKey() throws Exception {
    try (TestServer server = new TestServer(dir)) {
      Path file = server.home.resolve("server/main.backup-key");
      String[] address = Files.readString(file).split(" ", 2);
      try (Socket socket =
          new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(address[0]))) {
        socket.getOutputStream().write(new byte[address[1].length()]);
        assertThat(socket.getInputStream().read()).isEqualTo(-1);
      }
    }
    assertThat(dir.resolve("home/server/main.backup-key")).doesNotExist();
  }

  @Test
  void aDamagedStoreFailsTheBackupWhichLeavesNothing() throws Exception {
    try (TestServer server = new TestServer(dir).withActor();
        var files = Files.walk(server.home)) {
      Files.writeString(
          files.filter(file -> file.endsWith("original.jar")).findAny().orElseThrow(), "lost");
      Path out = Files.createDirectory(dir.resolve("out"));
      assertThatThrownBy(() -> Backup.take(server.home, out.resolve("b.zip"), false))
          .hasMessageContaining("stored copy of actor is damaged");
      assertThat(out).isEmptyDirectory();
    }
  }
}
