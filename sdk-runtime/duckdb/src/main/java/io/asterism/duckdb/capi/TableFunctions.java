package io.asterism.duckdb.capi;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.CallbackThreadInitializer;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** Registers a {@link TableFunction}, and answers DuckDB's callbacks for all of them. */
public final class TableFunctions {
  /** The error code that DuckDB reports as an "Invalid Input Error". */
  private static final int INVALID_INPUT = 2001;

  private static final int POSITIONAL_PARAMETER = 0;
  private static final int MOST_THREADS = 1024;
  private static final Pointer ADDRESS_ZERO = new Pointer(0);

  /** The Java objects that DuckDB holds, by the numbers that it holds in their place. */
  private static final Map<Long, Object> HELD = new ConcurrentHashMap<>();

  private static final AtomicLong NUMBERS = new AtomicLong();

  /** The callback that binds one use of a function. */
  public interface BindCallback extends Callback {
    void invoke(long arguments, long table, long context, long failure);
  }

  /** A callback for a step of a scan. */
  public interface ScanCallback extends Callback {
    void invoke(long info, long context, long failure);
  }

  /** The callback by which DuckDB lets go of an object. */
  public interface ReleaseCallback extends Callback {
    void invoke(long number);
  }

  // JNA frees a callback's native entry once the object is garbage, so these are constants.
  private static final ReleaseCallback RELEASE = attached(HELD::remove);
  private static final BindCallback BIND = attached(TableFunctions::bindOrFail);
  private static final ScanCallback START_SCAN = scanCallback(TableFunctions::startScan);
  private static final ScanCallback START_THREAD = scanCallback(TableFunctions::startThread);
  private static final ScanCallback FILL = scanCallback(TableFunctions::fill);
  private static final ScanCallback NUMBER_BATCH = scanCallback(TableFunctions::numberBatch);

  private record Registered(TableFunction function, int parameters) {}

  private record Scan(TableFunction.Scanner scanner, int columns) {}

  private TableFunctions() {}

  /**
   * Keeps DuckDB's threads attached to the JVM. Attaching one for each chunk costs more than it.
   */
  private static <T extends Callback> T attached(T callback) {
    Native.setCallbackThreadInitializer(
        callback, new CallbackThreadInitializer(true, false, "duckdb-worker"));
    return callback;
  }

  /** Adds a function, with parameters of these types, for all the connections of a database. */
  public static void register(
      DuckConnection connection, String name, List<String> parameters, TableFunction function) {
    Factory factory = connection.factory();
    try (Frame frame = Frame.open()) {
      long handle =
          frame.own(
              (result, failure) -> CApi.table_function_create(factory.handle(), result, failure),
              CApi::table_function_destroy);
      long signature =
          Frame.get(
              (result, failure) -> CApi.table_function_get_signature(handle, result, failure));
      long failure = frame.failure();
      for (int i = 0; i < parameters.size(); i++) {
        long type = factory.type(parameters.get(i), frame);
        frame.check(
            CApi.function_signature_add_parameter(
                signature, frame.string("argument_" + i), type, 0, POSITIONAL_PARAMETER, failure));
      }
      long data = hold(new Registered(function, parameters.size()), frame);
      frame.check(CApi.table_function_set_user_data(handle, data, failure));
      frame.check(CApi.table_function_set_name(handle, frame.string(name), failure));
      frame.check(CApi.table_function_set_projection_pushdown(handle, (byte) 1, failure));
      frame.check(CApi.table_function_set_bind_callback(handle, BIND, failure));
      frame.check(CApi.table_function_set_init_global_callback(handle, START_SCAN, failure));
      frame.check(CApi.table_function_set_init_local_callback(handle, START_THREAD, failure));
      frame.check(CApi.table_function_set_exec_callback(handle, FILL, failure));
      frame.check(CApi.table_function_set_partition_data_callback(handle, NUMBER_BATCH, failure));
      frame.check(CApi.connection_register_table_function(connection.handle(), handle, failure));
    }
  }

  /** Returns how many functions, tables and scans the engines of this process hold. */
  public static int objectsHeld() {
    return HELD.size();
  }

  /** Returns the struct that gives an object to DuckDB: its number, and how to release it. */
  private static long hold(Object object, Frame frame) {
    long number = NUMBERS.incrementAndGet();
    long release = Pointer.nativeValue(CallbackReference.getFunctionPointer(RELEASE));
    long struct = frame.longs(number, release, 0);
    HELD.put(number, object);
    return struct;
  }

  private static <T> T held(Class<T> type, Frame.Getter number) {
    return type.cast(Objects.requireNonNull(HELD.get(Frame.get(number))));
  }

  private static ScanCallback scanCallback(LongConsumer step) {
    return attached(
        (info, context, failure) -> {
          try {
            step.accept(info);
          } catch (Throwable thrown) {
            report(thrown, failure);
          }
        });
  }

  private static void bindOrFail(long arguments, long table, long context, long failure) {
    try {
      bind(arguments, table, context);
    } catch (Throwable thrown) {
      report(thrown, failure);
    }
  }

  /**
   * No exception may leave a callback: JNA would drop it, and DuckDB would take the empty chunk for
   * the end of the rows. So nothing before the error code is set may need the heap, which can be
   * full.
   */
  private static void report(Throwable thrown, long failure) {
    long error = ADDRESS_ZERO.getLong(failure);
    CApi.error_info_set_code(error, INVALID_INPUT);
    try (Frame frame = Frame.open()) {
      CApi.error_info_set_text(error, frame.string(String.valueOf(thrown.getMessage())));
    } catch (OutOfMemoryError e) {
      // The statement fails without a message.
    }
  }

  private static void bind(long arguments, long info, long context) {
    Registered registered =
        held(
            Registered.class,
            (result, failure) -> CApi.function_bind_get_user_data(arguments, result, failure));
    try (Frame frame = Frame.open()) {
      List<String> values = new ArrayList<>();
      for (int i = 0; i < registered.parameters(); i++) {
        frame.check(
            CApi.function_bind_get_arg_value(arguments, i, frame.result(0), frame.failure()));
        values.add(String.valueOf(Factory.text(frame.own(frame.read(0), CApi::value_destroy))));
      }
      TableFunction.Table table = registered.function().bind(values);
      Factory factory =
          new Factory(
              Frame.get((result, failure) -> CApi.context_get_factory(context, result, failure)));
      Map<String, Long> types = new HashMap<>();
      for (Field column : table.columns()) {
        long type = types.computeIfAbsent(column.type(), name -> factory.type(name, frame));
        frame.check(
            CApi.table_function_bind_add_result_column(
                info, frame.string(column.name()), type, frame.failure()));
      }
      frame.check(
          CApi.table_function_bind_set_cardinality(
              info, table.estimatedRows(), (byte) 0, frame.failure()));
      frame.check(CApi.function_bind_set_bind_data(arguments, hold(table, frame), frame.failure()));
    }
  }

  private static void startScan(long info) {
    Frame.run(
        failure -> CApi.table_function_init_global_set_max_threads(info, MOST_THREADS, failure));
  }

  private static void startThread(long info) {
    TableFunction.Table table =
        held(
            TableFunction.Table.class,
            (result, failure) ->
                CApi.table_function_init_local_get_bind_data(info, result, failure));
    long count =
        Frame.get(
            (result, failure) ->
                CApi.table_function_init_local_get_column_count(info, result, failure));
    try (Frame frame = Frame.open()) {
      List<Integer> columns = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        frame.check(
            CApi.table_function_init_local_get_column_index(
                info, i, frame.result(0), frame.failure()));
        columns.add((int) frame.read(0));
      }
      long scan = hold(new Scan(table.scan(columns), columns.size()), frame);
      frame.check(CApi.table_function_init_local_set_local_state(info, scan, frame.failure()));
    }
  }

  private static void fill(long info) {
    Scan scan =
        held(
            Scan.class,
            (result, failure) -> CApi.table_function_exec_get_local_state(info, result, failure));
    int rows = scan.scanner().next();
    long chunk =
        Frame.get(
            (result, failure) -> CApi.table_function_exec_get_output_chunk(info, result, failure));
    for (int i = 0; rows > 0 && i < scan.columns(); i++) {
      scan.scanner().write(i, new OutputVector(Chunk.vectorOf(chunk, i), rows));
    }
  }

  private static void numberBatch(long info) {
    Scan scan =
        held(
            Scan.class,
            (result, failure) ->
                CApi.table_function_partition_data_get_local_state(info, result, failure));
    long index = scan.scanner().batchIndex();
    Frame.run(failure -> CApi.table_function_partition_data_set_batch_index(info, index, failure));
  }
}
