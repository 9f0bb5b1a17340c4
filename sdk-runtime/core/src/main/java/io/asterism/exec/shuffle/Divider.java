package io.asterism.exec.shuffle;

import io.asterism.data.BatchLimits;
import io.asterism.data.HeapShare;
import io.asterism.exec.rows.Stopped;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Divides rounds of rows on a few threads while the next are read, and hands them on in order. */
final class Divider implements AutoCloseable {
  /** One reader keeps no more than these busy. */
  private static final int MOST_THREADS = 4;

  private final Consumer<Divided> receiver;
  private final int threads;
  private final HeapShare heap;
  private final ThreadPoolExecutor pool;
  private final Deque<Task> underWay = new ArrayDeque<>();

  private record Task(Future<Divided> result, long bytes) {}

  Divider(int vworkers, BatchLimits limits, Consumer<Divided> receiver) {
    this.receiver = receiver;
    threads = Math.min(vworkers - 1, MOST_THREADS);
    heap = new HeapShare(limits);
    pool =
        new ThreadPoolExecutor(
            0,
            Math.max(1, threads),
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Divider::newThread,
            new ThreadPoolExecutor.CallerRunsPolicy());
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "asterism-shuffle");
    thread.setDaemon(true);
    return thread;
  }

  /** Has a round of so many bytes divided; by the caller, if the heap lacks room for more. */
  void add(Supplier<Divided> dividing, long bytes) {
    if (threads == 0 || !heap.takeIfFree(2 * bytes)) {
      finish();
      receiver.accept(dividing.get());
      return;
    }
    underWay.add(new Task(pool.submit(dividing::get), 2 * bytes));
    while (underWay.size() > threads
        || (!underWay.isEmpty() && underWay.element().result().isDone())) {
      handOnFirst();
    }
  }

  /** Waits until every round has been handed on. */
  void finish() {
    while (!underWay.isEmpty()) {
      handOnFirst();
    }
  }

  private void handOnFirst() {
    Task task = underWay.remove();
    try {
      Divided divided = task.result().get();
      heap.giveBack(task.bytes());
      receiver.accept(divided);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Stopped();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    }
  }

  @Override
  public void close() {
    heap.close();
    pool.shutdown();
  }
}
