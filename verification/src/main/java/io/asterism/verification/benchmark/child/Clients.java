package io.asterism.verification.benchmark.child;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Clients of one server, which share a fixed number of statements between them. */
public final class Clients implements AutoCloseable {
  public static final int STATEMENTS = 64;

  private final BlockingQueue<Connection> idle;
  private final ExecutorService threads;

  Clients(LocalServer server, int count) throws SQLException {
    idle = new ArrayBlockingQueue<>(count);
    threads = Executors.newFixedThreadPool(count);
    for (int i = 0; i < count; i++) {
      idle.add(server.connect(false));
    }
  }

  /** Runs some queries in turn, and returns their answers, which must be the same every time. */
  Answer askAll(List<String> queries) throws InterruptedException, ExecutionException {
    List<Callable<Answer>> statements = new ArrayList<>();
    for (int i = 0; i < STATEMENTS; i++) {
      String sql = queries.get(i % queries.size());
      statements.add(() -> ask(sql));
    }
    List<Answer> answers = new ArrayList<>();
    for (Future<Answer> answer : threads.invokeAll(statements)) {
      answers.add(answer.get());
      Answer first = answers.get((answers.size() - 1) % queries.size());
      if (!answer.get().agreesWith(first)) {
        throw new IllegalStateException(
            "answered " + first.text() + ", then " + answer.get().text());
      }
    }
    return answers.stream().limit(queries.size()).reduce(Answer::followedBy).orElseThrow();
  }

  private Answer ask(String sql) throws SQLException, InterruptedException {
    Connection connection = idle.take();
    try (Statement statement = connection.createStatement()) {
      return JdbcChild.ask(statement, sql);
    } finally {
      idle.add(connection);
    }
  }

  @Override
  public void close() throws SQLException {
    threads.shutdownNow();
    for (Connection connection : idle) {
      connection.close();
    }
  }
}
