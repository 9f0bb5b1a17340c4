package io.asterism.duckdb.capi;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/**
 * Lets DuckDB call Java, and hold Java objects. JNA frees a callback's native entry once the
 * callback is garbage, so whoever makes one must keep it in a constant.
 */
public final class Callbacks {
  /** The error code that DuckDB reports as an "Invalid Input Error". */
  private static final int INVALID_INPUT = 2001;

  /** An error code that SQL's TRY does not catch. */
  private static final int IO_FAILURE = 1004;

  private static final Pointer ADDRESS_ZERO = new Pointer(0);

  /** The Java objects that DuckDB holds, by the numbers that it holds in their place. */
  private static final Map<Long, Object> HELD = new ConcurrentHashMap<>();

  private static final AtomicLong NUMBERS = new AtomicLong();
  private static final Release RELEASE = attached(HELD::remove);
  private static final Equality EQUALITY =
      attached(
          (number, other) -> (byte) (Objects.equals(HELD.get(number), HELD.get(other)) ? 1 : 0));

  /** The callback that binds one use of a function. */
  public interface Bind extends Callback {
    void invoke(long arguments, long info, long context, long failure);
  }

  /** A callback that is given only the handle for its questions and answers. */
  public interface Step extends Callback {
    void invoke(long info, long failure);
  }

  /** A callback that is given the context of its statement. */
  public interface StepInContext extends Callback {
    void invoke(long info, long context, long failure);
  }

  /** The callback by which DuckDB lets go of an object. */
  public interface Release extends Callback {
    void invoke(long number);
  }

  /** The callback by which DuckDB asks whether two objects that it holds are equal. */
  public interface Equality extends Callback {
    byte invoke(long number, long other);
  }

  /** What binding does, given its arguments, the handle for its answers, and its context. */
  interface Binder {
    void bind(long arguments, long info, long context);
  }

  /** A step that needs the context of its statement. */
  interface ContextualStep {
    void run(long info, long context);
  }

  private Callbacks() {}

  static Bind bind(Binder binder) {
    return attached(
        (arguments, info, context, failure) -> {
          try {
            binder.bind(arguments, info, context);
          } catch (Throwable thrown) {
            report(thrown, failure);
          }
        });
  }

  static Step step(LongConsumer step) {
    return attached(
        (info, failure) -> {
          try {
            step.accept(info);
          } catch (Throwable thrown) {
            report(thrown, failure);
          }
        });
  }

  static StepInContext stepInContext(LongConsumer step) {
    return stepWithContext((info, context) -> step.accept(info));
  }

  static StepInContext stepWithContext(ContextualStep step) {
    return attached(
        (info, context, failure) -> {
          try {
            step.run(info, context);
          } catch (Throwable thrown) {
            report(thrown, failure);
          }
        });
  }

  /**
   * Keeps DuckDB's threads attached to the JVM. Attaching one for each chunk costs more than it.
   */
  static <T extends Callback> T attached(T callback) {
    Native.setCallbackThreadInitializer(
        callback, new CallbackThreadInitializer(true, false, "duckdb-worker"));
    return callback;
  }

  /**
   * No exception may leave a callback: JNA would drop it, and DuckDB would take the empty chunk for
   * the end of the rows. So nothing before the error code is set may need the heap, which can be
   * full.
   */
  static void report(Throwable thrown, long failure) {
    long error = ADDRESS_ZERO.getLong(failure);
    // Given this code, DuckDB binds the statement again once its parameters have values.
    boolean early = thrown instanceof EngineException refusal && refusal.awaitsParameters();
    CApi.error_info_set_code(
        error,
        early
            ? EngineException.PARAMETER_NOT_RESOLVED
            : thrown instanceof ScalarFunction.Fatal ? IO_FAILURE : INVALID_INPUT);
    try (Frame frame = Frame.open()) {
      CApi.error_info_set_text(error, frame.string(String.valueOf(thrown.getMessage())));
    } catch (OutOfMemoryError e) {
      // The statement fails without a message.
    }
  }

  /**
   * Returns the struct that gives an object to DuckDB: its number, and how to release and compare
   * it.
   */
  static long hold(Object object, Frame frame) {
    long number = NUMBERS.incrementAndGet();
    long struct = frame.longs(number, addressOf(RELEASE), addressOf(EQUALITY));
    HELD.put(number, object);
    return struct;
  }

  private static long addressOf(Callback callback) {
    return Pointer.nativeValue(CallbackReference.getFunctionPointer(callback));
  }

  /** Returns an object that DuckDB holds, given the call that tells its number. */
  static <T> T held(Class<T> type, Frame.Getter number) {
    return type.cast(Objects.requireNonNull(HELD.get(Frame.get(number))));
  }

  /** Returns how many Java objects the engines of this process hold. */
  public static int objectsHeld() {
    return HELD.size();
  }
}
