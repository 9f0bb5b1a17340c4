package io.asterism.verification.benchmark.functions;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowFunction;
import io.asterism.api.RowIterator;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Asks a slow web service for the square of each {@code id}, with one blocking request a row. */
public final class Quote implements RowFunction {
  public static final int MILLIS_PER_REQUEST = 100;

  /** The mock service, which listens on loopback for as long as the call runs. */
  private static final class Service implements AutoCloseable {
    private final HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            RuntimeContract.MOST_CONCURRENCY);
    private final ExecutorService threads = Executors.newCachedThreadPool();

    Service() throws IOException {
      server.createContext("/", Service::answer);
      server.setExecutor(threads);
      server.start();
    }

    private static void answer(HttpExchange exchange) throws IOException {
      try (exchange) {
        long id = Long.parseLong(exchange.getRequestURI().getQuery());
        Thread.sleep(MILLIS_PER_REQUEST);
        exchange.getResponseHeaders().add("Square", Long.toString(id * id));
        exchange.sendResponseHeaders(204, -1);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }

    long ask(long id) {
      URI address = URI.create("http://localhost:" + server.getAddress().getPort() + "/?" + id);
      try {
        URLConnection request = address.toURL().openConnection(Proxy.NO_PROXY);
        request.getInputStream().close();
        return Long.parseLong(request.getHeaderField("Square"));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      server.stop(0);
      threads.shutdownNow();
    }
  }

  private final RuntimeContract contract;
  private final int id;

  public Quote(RuntimeContract contract) {
    this.contract = contract;
    id = contract.getInputInfo().getColumnIndex("id");
    contract.setConcurrency(contract.useArgumentClause("Concurrency").getInt());
    contract.setOutputInfo(
        OutputInfo.builder()
            .passThrough(contract.getInputInfo())
            .add("square", SqlType.bigint())
            .build());
    contract.complete();
  }

  @Override
  public void operateOnSomeRows(RowIterator rows, RowEmitter out) {
    Service service = contract.shareInCall("service", Service.class, Service::new);
    while (rows.advanceToNextRow()) {
      out.addLong(service.ask(rows.getLongAt(id)));
      out.emitRow();
    }
  }
}
