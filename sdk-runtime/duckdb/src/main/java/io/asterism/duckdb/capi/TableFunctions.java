package io.asterism.duckdb.capi;

import static io.asterism.duckdb.capi.Callbacks.held;
import static io.asterism.duckdb.capi.Callbacks.hold;

import com.sun.jna.Callback;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Registers a {@link TableFunction}, and answers DuckDB's callbacks for all of them. */
public final class TableFunctions {
  private static final int POSITIONAL_PARAMETER = 0;
  private static final int MOST_THREADS = 1024;

  private static final Callback BIND = Callbacks.bind(TableFunctions::bind);
  private static final Callback OFFER_FILTERS =
      Callbacks.stepInContext(TableFunctions::offerFilters);
  private static final Callback START_SCAN = Callbacks.stepInContext(TableFunctions::startScan);
  private static final Callback START_THREAD = Callbacks.stepInContext(TableFunctions::startThread);
  private static final Callback FILL = Callbacks.stepInContext(TableFunctions::fill);
  private static final Callback NUMBER_BATCH = Callbacks.stepInContext(TableFunctions::numberBatch);

  private record Scan(TableFunction.Scanner scanner, int columns) {}

  private TableFunctions() {}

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
      long data = hold(function, frame);
      frame.check(CApi.table_function_set_user_data(handle, data, failure));
      frame.check(CApi.table_function_set_name(handle, frame.string(name), failure));
      frame.check(CApi.table_function_set_projection_pushdown(handle, (byte) 1, failure));
      frame.check(CApi.table_function_set_bind_callback(handle, BIND, failure));
      frame.check(CApi.table_function_set_filter_pushdown_callback(handle, OFFER_FILTERS, failure));
      frame.check(CApi.table_function_set_init_global_callback(handle, START_SCAN, failure));
      frame.check(CApi.table_function_set_init_local_callback(handle, START_THREAD, failure));
      frame.check(CApi.table_function_set_exec_callback(handle, FILL, failure));
      frame.check(CApi.table_function_set_partition_data_callback(handle, NUMBER_BATCH, failure));
      frame.check(CApi.connection_register_table_function(connection.handle(), handle, failure));
    }
  }

  private static void bind(long arguments, long info, long context) {
    BindArguments given = new BindArguments(arguments);
    TableFunction.Table table =
        given
            .function(TableFunction.class)
            .bind(IntStream.range(0, given.count()).mapToObj(given::text).toList());
    try (Frame frame = Frame.open()) {
      Factory factory = Factory.of(context);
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

  private static void offerFilters(long info) {
    Object table =
        held(
            Object.class,
            (result, failure) ->
                CApi.table_function_filter_pushdown_get_bind_data(info, result, failure));
    if (!(table instanceof TableFunction.FilteredTable filtered)) {
      return;
    }
    Expression.Reader reader =
        new Expression.Reader(
            reference ->
                Frame.get(
                    (result, failure) ->
                        CApi.table_function_filter_pushdown_get_column_index(
                            info, reference, result, failure)));
    long count =
        Frame.get(
            (result, failure) ->
                CApi.table_function_filter_pushdown_get_filter_count(info, result, failure));
    try (Frame frame = Frame.open()) {
      List<Expression> filters = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        frame.check(
            CApi.table_function_filter_pushdown_get_filter(
                info, i, frame.result(0), frame.failure()));
        filters.add(reader.read(frame.read(0)));
      }
      boolean applied = filtered.applies(filters);
      for (int i = 0; applied && i < count; i++) {
        frame.check(CApi.table_function_filter_pushdown_accept(info, i, frame.failure()));
      }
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
