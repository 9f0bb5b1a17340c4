package io.asterism.exec.run;

import static java.util.Objects.requireNonNull;

import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.BatchSource;
import io.asterism.data.HeapShare;
import io.asterism.data.MemoryBudget;
import io.asterism.data.Spool;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.contract.Agreement;
import io.asterism.exec.contract.CallSite;
import io.asterism.exec.contract.CallState;
import io.asterism.exec.plan.BoundTask;
import io.asterism.exec.rows.CallStatistics;
import io.asterism.exec.rows.FunctionDriver;
import io.asterism.exec.rows.PassRunner;
import io.asterism.exec.rows.PassShares;
import io.asterism.exec.rows.Signal;
import io.asterism.exec.rows.Stopped;
import io.asterism.exec.shuffle.Shuffle;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running call. The engine reads its output from it, and closes it when it has read enough. */
public final class CallRun implements RunningCall {
  private final BoundTask task;

  /**
   * A vworker has a batch in, its sorted copy, a batch being emitted, and one on its way out. The
   * arrays of the last two may be half empty.
   */
  private static final int BATCHES_PER_VWORKER = 6;

  private final CallInputs inputs;
  private final int mostVworkers;
  private final BatchLimits limits;
  private final CallStatistics statistics;
  private final Execution execution;

  private final VworkerPool pool;
  private final CallState state;
  private final HeapShare vworkersHeap;
  private final long bytesPerVworker;
  private final Monitor monitor = new Monitor();
  private final ShareQueue shares;
  private final OutputQueue output;

  private final List<Vworker> vworkers = new CopyOnWriteArrayList<>();
  private final AtomicInteger threadsLeft = new AtomicInteger(1);
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicReference<@Nullable QueryException> outcome = new AtomicReference<>();
  private final Thread feederThread;

  /** Made beforehand, for when there is no heap left to say so. */
  private final QueryException heapIsFull;

  /** The vworkers that take from {@link #shares}. One thread at a time adds them. */
  private int sharing;

  private volatile long startNanos;
  private volatile boolean inputsReady;

  /**
   * Takes over the sources, one for each of the task's inputs. Nothing is read until it starts.
   *
   * @param vworkers the most that it may have
   */
  public CallRun(
      BoundTask task,
      List<BatchSource> sources,
      CallState state,
      int vworkers,
      BatchLimits limits,
      CallStatistics statistics,
      Execution execution) {
    this.task = task;
    inputs = new CallInputs(task.plan(), sources, limits, this::count);
    this.mostVworkers = vworkers;
    this.limits = limits;
    this.statistics = statistics;
    this.execution = execution;
    this.state = state;
    Agreement agreement = task.plan().agreement();
    pool = agreement.concurrency() > 0 ? execution.pool().forWaiting() : execution.pool();
    heapIsFull = site().heapIsFull();
    vworkersHeap = new HeapShare(limits);
    int columns = task.plan().inputs().stream().mapToInt(input -> input.scanned().size()).sum();
    // A function that waits is given its rows a few at a time.
    bytesPerVworker =
        agreement.concurrency() > 0
            ? 0
            : (long) BATCHES_PER_VWORKER
                * limits.batchBytes(Math.max(columns, task.plan().outputs().size()));
    shares = new ShareQueue(monitor, vworkers, task.plan());
    output = new OutputQueue(monitor, limits);
    feederThread = new Thread(null, this::feed, threadName("feeder"), Execution.STACK_BYTES);
    feederThread.setDaemon(true);
  }

  private String threadName(String role) {
    return "asterism-" + site().function().name() + "-" + role;
  }

  private void start() {
    if (started.compareAndSet(false, true)) {
      startNanos = System.nanoTime() - inputs.nanosBeforeStart();
      feederThread.start();
    }
  }

  @Override
  public void awaitInputs() {
    start();
    // One that drains may emit nothing until it has read everything, so it is given that long.
    boolean drains = site().function().drains();
    try {
      while (!monitor.await(() -> drains ? output.hasBegun() : inputsReady, OutputQueue.PATIENCE)) {
        hurry();
      }
    } catch (OutOfMemoryError e) {
      stop(heapIsFull);
    }
    awaitFreedHeap();
  }

  private void feed() {
    Feeder feeder = null;
    try {
      List<BatchSource> streams = inputs.read(this::checkNotStopped);
      if (task.iteratesInParallel()) {
        startIterating(inputs.keep(streams.get(0)));
        return;
      }
      feeder = new Feeder(task.plan(), streams, monitor, shares, output, limits);
      monitor.update(() -> inputsReady = true);
      addVworker();
      feedParts();
      feeder.feedAll(this::addVworker);
      while (inputs.resume()) {
        feeder.restart();
        feeder.feedAll(this::addVworker);
      }
      endShares();
    } catch (Throwable thrown) {
      fail(thrown);
    } finally {
      try {
        if (feeder != null) {
          feeder.endPipes();
        }
        inputs.closeSources();
      } catch (Throwable thrown) {
        fail(thrown);
      }
      threadEnded();
    }
  }

  private void endShares() {
    shares.end();
    pool.wake();
  }

  /**
   * Starts the vworker that runs the function's loop, and that gives the others their shares. It
   * mostly waits for them, so it takes no seat.
   */
  private void startIterating(Spool rows) {
    PassRunner passes =
        new ParallelPasses(
            new PassShares(rows, task.plan().agreement().rowsPerShare()),
            mostVworkers,
            monitor,
            step -> {
              shares.put(Share.of(step, output.addLane()));
              addVworker();
            });
    ShareQueue loop = new ShareQueue(monitor, 1, task.plan());
    loop.put(
        Share.of(
            iteration -> {
              iteration.iterate(passes);
              endShares();
            },
            output.addLane()));
    loop.end();
    monitor.update(() -> inputsReady = true);
    VworkerPool.Seat none = pool.new Seat(execution);
    none.close();
    startVworker("loop", loop, none, true);
  }

  private void checkNotStopped() {
    if (outcome.get() != null) {
      throw new Stopped();
    }
  }

  private void count(Batch batch, int input) {
    checkNotStopped();
    statistics.addRowsIn(input, batch.size());
  }

  private void feedParts() {
    while (true) {
      Shuffle.Part part = inputs.nextPart(Math.min(shares.rowsPerShare(), limits.batchRows()));
      if (part == null) {
        return;
      }
      shares.put(new Share(part.inputs(), part.rows(), output.addLane()));
      addVworker();
    }
  }

  /** Vworkers are added as shares appear, so that a tiny input does not pay for all of them. */
  private void addVworker() {
    boolean affordable = bytesPerVworker == 0 || MemoryBudget.canSpare(bytesPerVworker);
    if (sharing == 0 || (sharing < mostVworkers && affordable && pool.hasRoomFor(execution))) {
      sharing++;
      vworkersHeap.add(bytesPerVworker);
      startVworker("vworker-" + sharing, shares, pool.new Seat(execution), sharing == 1);
    }
  }

  private void startVworker(String role, ShareQueue work, VworkerPool.Seat seat, boolean first) {
    // Taken before the thread starts, so that the state outlasts a vworker that is late to begin.
    CallState.Hold hold = state.hold();
    Vworker vworker =
        new Vworker(
            threadName(role),
            work,
            output,
            seat,
            first,
            (signal, sink) ->
                new FunctionDriver(
                    task, inputs.dimensions(), state, limits, signal, statistics, sink),
            this::fail,
            () -> vworkerEnded(hold));
    vworkers.add(vworker);
    threadsLeft.incrementAndGet();
    vworker.start();
    if (outcome.get() != null) {
      vworker.stop();
    }
  }

  private void vworkerEnded(CallState.Hold hold) {
    try {
      hold.close();
    } catch (Throwable thrown) {
      fail(thrown);
    }
    threadEnded();
  }

  private void threadEnded() {
    if (threadsLeft.decrementAndGet() == 0) {
      try {
        statistics.setElapsedNanos(System.nanoTime() - startNanos);
        shares.discard();
        inputs.release();
        vworkersHeap.close();
        output.end();
      } catch (Throwable thrown) {
        fail(thrown);
      }
    }
  }

  private void fail(Throwable thrown) {
    if (outcome.get() != null) {
      return;
    }
    QueryException reason;
    try {
      reason = site().failure(thrown, "");
    } catch (Throwable unexplained) {
      reason = heapIsFull;
    }
    stop(reason);
  }

  /** The first reason to stop is the one that counts. Nothing here may need the heap. */
  private void stop(QueryException reason) {
    if (outcome.compareAndSet(null, reason)) {
      monitor.stop();
      for (int i = 0; i < vworkers.size(); i++) {
        vworkers.get(i).stop();
      }
    }
  }

  @Override
  public @Nullable Batch next() {
    return this.<@Nullable Batch>read(() -> output.take(this::hurry));
  }

  /** Returns the output of the next share, or null, for a reader that never calls {@link #next}. */
  @Nullable BatchSource nextShare() {
    OutputQueue.Lane lane = this.<OutputQueue.@Nullable Lane>read(output::takeLane);
    return lane == null ? null : () -> this.<@Nullable Batch>read(() -> lane.take(this::hurry));
  }

  private <T extends @Nullable Object> T read(Supplier<T> reading) {
    start();
    try {
      return reading.get();
    } catch (Stopped | OutOfMemoryError e) {
      stop(heapIsFull); // Any earlier reason stands.
      awaitFreedHeap();
      throw requireNonNull(outcome.get());
    }
  }

  /** What a function has filled the heap with is free only once its vworkers have ended. */
  private void awaitFreedHeap() {
    QueryException reason = outcome.get();
    if (reason != null && reason.state() == SqlState.OUT_OF_MEMORY) {
      long deadline = System.nanoTime() + Signal.GRACE.toNanos();
      try {
        for (int i = 0; i < vworkers.size(); i++) {
          vworkers.get(i).join(deadline);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void hurry() {
    vworkers.forEach(Vworker::hurry);
  }

  CallSite site() {
    return task.site();
  }

  @Override
  public void cancel() {
    stop(execution.rootOf(new QueryException(SqlState.CANCELLED, "the statement has ended")));
    inputs.cancel();
  }

  /** Stops the call, and waits until its threads have closed their functions and ended. */
  @Override
  public void close() {
    cancel();
    if (started.compareAndSet(false, true)) {
      inputs.closeSources();
      return;
    }
    boolean interrupted = Thread.interrupted();
    try {
      feederThread.join();
      long deadline = System.nanoTime() + Signal.GRACE.toNanos();
      // By index, since the loop of an iteration may add one more before it ends.
      for (int i = 0; i < vworkers.size(); i++) {
        vworkers.get(i).awaitEnd(deadline, thread -> execution.abandon(thread, site().function()));
      }
    } catch (InterruptedException e) {
      interrupted = true;
    } finally {
      // The last thread to end does this too, but one may have been abandoned or never started.
      inputs.release();
      vworkersHeap.close();
      output.release();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
