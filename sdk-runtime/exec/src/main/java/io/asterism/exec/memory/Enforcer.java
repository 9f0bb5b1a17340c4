package io.asterism.exec.memory;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Stops a function that has filled the heap. One that looks at neither its cursor nor its emitter
 * takes no notice of a cancel, and goes on allocating. An error is then thrown into its thread,
 * which is no worse than the OutOfMemoryError that it is heading for. Java 20 took that means away,
 * so there only a server's supervisor can end the freeze.
 */
final class Enforcer {
  private static final int MOST_MILLIS_TO_END = 2000;
  private static final long TOLERATED_BYTES = 2L << 20;

  private final List<Watch> watches;
  private final Thread forcing = new Thread(this::force, "heap-guard-enforcer");

  /** Takes the watches of one suspect, or none. */
  Enforcer(List<Watch> watches) {
    this.watches = watches;
    forcing.setDaemon(true);
  }

  void stop() {
    if (!watches.isEmpty()) {
      // Cancelling waits for the engine, and the function may be allocating all the while.
      forcing.start();
      watches.get(0).suspect.stop();
    }
  }

  /** Waits a while for the suspect to let go of its memory, and says whether there was one. */
  boolean awaitRelease() throws InterruptedException {
    forcing.join();
    return !watches.isEmpty();
  }

  private void force() {
    long[] limits = new long[watches.size()];
    for (int i = 0; i < limits.length; i++) {
      limits[i] = Allocations.of(watches.get(i).thread) + TOLERATED_BYTES;
    }
    boolean running = true;
    for (int millis = 0; millis < MOST_MILLIS_TO_END && running; millis++) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
      running = false;
      for (int i = 0; i < limits.length; i++) {
        Watch watch = watches.get(i);
        running |= !watch.isClosed();
        try {
          if (!watch.isClosed()
              && Allocations.of(watch.thread) > limits[i]
              && isInFunction(watch.thread)) {
            throwInto(watch.thread);
            limits[i] = Long.MAX_VALUE;
          }
        } catch (OutOfMemoryError e) {
          // The next round tries again.
        }
      }
    }
  }

  /** Loads what {@link #stop} needs, given a watch that is closed. */
  static void rehearse(Watch closed) throws InterruptedException {
    Enforcer enforcer = new Enforcer(List.of(closed));
    enforcer.stop();
    enforcer.forcing.join();
    var unused = isInFunction(Thread.currentThread());
    throwInto(new Thread(() -> {}));
  }

  @SuppressWarnings({"deprecation", "removal"})
  private static void throwInto(Thread thread) {
    try {
      thread.stop();
    } catch (UnsupportedOperationException | NoSuchMethodError e) {
      // This is Java 20 or later.
    }
  }

  /** Says whether the innermost code on a thread, other than the JDK's, is not the runtime's. */
  private static boolean isInFunction(Thread thread) {
    for (StackTraceElement frame : thread.getStackTrace()) {
      if (frame.getModuleName() == null) {
        return !RetainedSize.isRuntimes(frame.getClassName());
      }
    }
    return false;
  }
}
