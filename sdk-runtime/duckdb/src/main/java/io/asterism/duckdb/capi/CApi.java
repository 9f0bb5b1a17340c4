package io.asterism.duckdb.capi;

import com.sun.jna.Callback;
import com.sun.jna.Native;

/**
 * The functions that Asterism calls, named as in {@code duckdb_v2.h} without their prefix.
 *
 * <p>Handles and pointers are passed as longs, which JNA passes without allocating. Each function
 * returns an error code, writes its results through pointers, and describes a failure through its
 * last parameter. {@link Frame} supplies the memory for all three.
 */
final class CApi {
  static {
    Native.register(CApi.class, EngineLibrary.load());
  }

  private CApi() {}

  // Errors

  static native int error_info_get_text(long error, long text);

  static native int error_info_set_text(long error, long text);

  static native int error_info_set_code(long error, int code);

  static native int error_info_destroy(long error);

  // Instances and connections

  static native int library_version(long version, long failure);

  static native int environment_create(long environment, long failure);

  static native int environment_destroy(long environment);

  static native int instance_create_with_options(
      long environment, long names, long values, long count, long instance, long failure);

  static native int instance_attach(
      long instance, long name, long path, long options, byte makeDefault, long failure);

  static native int instance_destroy(long instance);

  static native int connection_create(long instance, long connection, long failure);

  static native int connection_destroy(long connection);

  static native int connection_interrupt(long connection, long failure);

  static native int connection_get_factory(long connection, long factory, long failure);

  static native int context_get_factory(long context, long factory, long failure);

  // Settings

  static native int connection_get_config(long connection, long config, long failure);

  static native int context_get_config(long context, long config, long failure);

  static native int config_get_option_count(long config, long count, long failure);

  static native int config_get_option_by_index(long config, long index, long option, long failure);

  static native int config_get_option_value(
      long config, long name, long value, long scope, long failure);

  static native int config_set_option_value(
      long config, long name, long value, int scope, long failure);

  static native int custom_option_create(long factory, long option, long failure);

  static native int custom_option_set_name(long option, long name, long failure);

  static native int custom_option_set_default_value(long option, long value, long failure);

  static native int connection_register_custom_option(long connection, long option, long failure);

  static native int custom_option_destroy(long option);

  static native int option_get_name(long option, long name, long failure);

  static native int option_supports_scope(long option, int scope, long supported, long failure);

  static native int option_destroy(long option);

  // Statements and results

  static native int parse_sql(long connection, long sql, long iterator, long failure);

  static native int statement_iterator_next(long iterator, long statement, long failure);

  static native int statement_iterator_destroy(long iterator);

  static native int statement_bind(
      long connection, long statement, long columns, long parameters, long failure);

  static native int statement_execute(
      long connection,
      long statement,
      long names,
      long values,
      long count,
      long result,
      long failure);

  static native int sql_statement_get_type(long statement, long type, long failure);

  static native int sql_statement_destroy(long statement);

  static native int prepared_statement_create(
      long connection, long statement, byte requireCacheable, long prepared, long failure);

  static native int prepared_statement_execute(
      long prepared, long names, long values, long count, long result, long failure);

  static native int prepared_statement_destroy(long prepared);

  static native int result_get_result_type(long result, long type, long failure);

  static native int result_get_schema(long result, long schema, long failure);

  static native int result_fetch_chunk(long result, long chunk, long failure);

  static native int result_drain(long result, long rowsChanged, long failure);

  static native int result_destroy(long result);

  static native int schema_get_count(long schema, long count, long failure);

  static native int schema_get_field(long schema, long index, long name, long type, long failure);

  static native int schema_destroy(long schema);

  // Types and values

  static native int factory_create_type_from_text(long factory, long text, long type, long failure);

  static native int factory_create_type_from_id(
      long factory, int id, long names, long values, long count, long type, long failure);

  static native int logical_type_to_text(
      long type, long buffer, long capacity, long length, long failure);

  static native int logical_type_get_id(long type, long id, long failure);

  static native int logical_type_get_param_count(long type, long count, long failure);

  static native int logical_type_get_param(
      long type, long index, long name, long value, long failure);

  static native int logical_type_destroy(long type);

  static native int value_create_null(long factory, long type, long value, long failure);

  static native int value_create_int(long factory, int number, long value, long failure);

  static native int value_create_bigint(long factory, long number, long value, long failure);

  static native int value_create_double(long factory, double number, long value, long failure);

  static native int value_create_varchar(long factory, long text, long value, long failure);

  static native int value_create_blob(long factory, long bytes, long value, long failure);

  static native int value_create_type(long factory, long type, long value, long failure);

  static native int value_get_type(long value, long type, long failure);

  static native int value_get_logical_type(long value, long type, long failure);

  static native int value_cast(long factory, long source, long type, long value, long failure);

  static native int value_is_null(long value, long isNull, long failure);

  static native int value_get_child_count(long value, long count, long failure);

  static native int value_get_child(long value, long index, long child, long failure);

  static native int value_to_string(
      long value, long buffer, long capacity, long length, long failure);

  static native int value_destroy(long value);

  // Chunks and vectors

  static native int data_chunk_create(
      long factory, long types, long count, long chunk, long failure);

  static native int data_chunk_get_size(long chunk, long size, long failure);

  static native int data_chunk_get_vector(long chunk, long index, long vector, long failure);

  static native int data_chunk_destroy(long chunk);

  static native int vector_flatten(long vector, long failure);

  static native int vector_cast(
      long factory,
      long source,
      long target,
      int mode,
      long converted,
      long castError,
      long failure);

  static native int vector_get_view(long vector, long view, long failure);

  static native int vector_get_child(long vector, long index, long child, long failure);

  static native int vector_get_value(long vector, long row, long value, long failure);

  static native int vector_set_value(long vector, long row, long value, long failure);

  static native int vector_get_size(long vector, long size, long failure);

  static native int vector_set_size(long vector, long size, long failure);

  static native int vector_get_data_mutable(long vector, long data, long failure);

  static native int vector_flat_get_validity_mutable(long vector, long validity, long failure);

  static native int vector_get_arena(long vector, long arena, long failure);

  static native int arena_allocate(long arena, long bytes, long address, long failure);

  // Scalar functions

  static native int scalar_function_create(long factory, long function, long failure);

  static native int scalar_function_set_name(long function, long name, long failure);

  static native int scalar_function_get_signature(long function, long signature, long failure);

  static native int function_signature_set_return_type(long signature, long type, long failure);

  static native int scalar_function_set_property(long function, int key, int value, long failure);

  static native int scalar_function_set_user_data(long function, long data, long failure);

  static native int scalar_function_set_resolve_types_callback(
      long function, Callback callback, long failure);

  static native int scalar_function_resolve_types_set_return_type(
      long info, long type, long failure);

  static native int scalar_function_set_bind_callback(
      long function, Callback callback, long failure);

  static native int scalar_function_set_exec_callback(
      long function, Callback callback, long failure);

  static native int connection_register_scalar_function(
      long connection, long function, long failure);

  static native int scalar_function_destroy(long function);

  static native int function_bind_get_arg_count(
      long info, long positional, long remaining, long named, long otherNamed, long failure);

  static native int function_bind_get_arg_type(long info, long index, long type, long failure);

  static native int scalar_function_bind_set_bind_data(long info, long data, long failure);

  static native int scalar_function_exec_get_bind_data(long info, long data, long failure);

  static native int scalar_function_exec_get_row_count(long info, long count, long failure);

  static native int scalar_function_exec_get_arg(long info, long index, long vector, long failure);

  static native int scalar_function_exec_get_result(long info, long vector, long failure);

  // Filters

  static native int table_function_set_filter_pushdown_callback(
      long function, Callback callback, long failure);

  static native int table_function_filter_pushdown_get_bind_data(
      long info, long data, long failure);

  static native int table_function_filter_pushdown_get_filter_count(
      long info, long count, long failure);

  static native int table_function_filter_pushdown_get_filter(
      long info, long index, long filter, long failure);

  static native int table_function_filter_pushdown_get_column_index(
      long info, long reference, long column, long failure);

  static native int table_function_filter_pushdown_accept(long info, long index, long failure);

  static native int expression_get_type(long expression, long type, long failure);

  static native int expression_get_return_type(long expression, long type, long failure);

  static native int expression_get_child_count(long expression, long count, long failure);

  static native int expression_get_child(long expression, long index, long child, long failure);

  static native int expression_column_ref_get_index(long expression, long index, long failure);

  static native int expression_constant_get_value(long expression, long value, long failure);

  static native int expression_function_get_name(long expression, long name, long failure);

  // Aggregates

  static native int aggregate_function_create(long factory, long function, long failure);

  static native int aggregate_function_set_name(long function, long name, long failure);

  static native int aggregate_function_get_signature(long function, long signature, long failure);

  static native int aggregate_function_set_user_data(long function, long data, long failure);

  static native int aggregate_function_set_property(
      long function, int key, int value, long failure);

  static native int aggregate_function_set_bind_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_size_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_init_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_update_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_combine_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_finalize_callback(
      long function, Callback callback, long failure);

  static native int aggregate_function_set_destroy_callback(
      long function, Callback callback, long failure);

  static native int connection_register_aggregate_function(
      long connection, long function, long failure);

  static native int aggregate_function_destroy(long function);

  static native int aggregate_function_bind_set_return_type(long info, long type, long failure);

  static native int aggregate_function_size_set_state_size(long info, long bytes, long failure);

  static native int aggregate_function_update_get_arg(
      long info, int index, long vector, long failure);

  static native int aggregate_function_size_get_bind_data(long info, long data, long failure);

  static native int aggregate_function_init_get_state_count(long info, long count, long failure);

  static native int aggregate_function_init_get_states(long info, long states, long failure);

  static native int aggregate_function_update_get_bind_data(long info, long data, long failure);

  static native int aggregate_function_update_get_row_count(long info, long count, long failure);

  static native int aggregate_function_update_get_states(long info, long states, long failure);

  static native int aggregate_function_combine_get_bind_data(long info, long data, long failure);

  static native int aggregate_function_combine_get_state_count(long info, long count, long failure);

  static native int aggregate_function_combine_get_sources(long info, long states, long failure);

  static native int aggregate_function_combine_get_targets(long info, long states, long failure);

  static native int aggregate_function_finalize_get_bind_data(long info, long data, long failure);

  static native int aggregate_function_finalize_get_state_count(
      long info, long count, long failure);

  static native int aggregate_function_finalize_get_states(long info, long states, long failure);

  static native int aggregate_function_finalize_get_result(long info, long vector, long failure);

  static native int aggregate_function_finalize_get_result_offset(
      long info, long offset, long failure);

  static native int aggregate_function_destroy_get_bind_data(long info, long data, long failure);

  static native int aggregate_function_destroy_get_state_count(long info, long count, long failure);

  static native int aggregate_function_destroy_get_states(long info, long states, long failure);

  // Table functions

  static native int table_function_create(long factory, long function, long failure);

  static native int table_function_set_name(long function, long name, long failure);

  static native int table_function_get_signature(long function, long signature, long failure);

  static native int function_signature_add_parameter(
      long signature, long name, long type, long defaultValue, int kind, long failure);

  static native int table_function_set_user_data(long function, long data, long failure);

  static native int table_function_set_projection_pushdown(
      long function, byte enabled, long failure);

  static native int table_function_set_bind_callback(
      long function, Callback callback, long failure);

  static native int table_function_set_init_global_callback(
      long function, Callback callback, long failure);

  static native int table_function_set_init_local_callback(
      long function, Callback callback, long failure);

  static native int table_function_set_exec_callback(
      long function, Callback callback, long failure);

  static native int table_function_set_partition_data_callback(
      long function, Callback callback, long failure);

  static native int connection_register_table_function(
      long connection, long function, long failure);

  static native int table_function_destroy(long function);

  static native int function_bind_get_user_data(long info, long data, long failure);

  static native int function_bind_get_arg_value(long info, long index, long value, long failure);

  static native int function_bind_set_bind_data(long info, long data, long failure);

  static native int table_function_bind_add_result_column(
      long info, long name, long type, long failure);

  static native int table_function_bind_set_cardinality(
      long info, long rows, byte exact, long failure);

  static native int table_function_init_global_set_max_threads(
      long info, long threads, long failure);

  static native int table_function_init_local_get_bind_data(long info, long data, long failure);

  static native int table_function_init_local_get_column_count(long info, long count, long failure);

  static native int table_function_init_local_get_column_index(
      long info, long index, long column, long failure);

  static native int table_function_init_local_set_local_state(long info, long data, long failure);

  static native int table_function_exec_get_local_state(long info, long data, long failure);

  static native int table_function_exec_get_output_chunk(long info, long chunk, long failure);

  static native int table_function_partition_data_get_local_state(
      long info, long data, long failure);

  static native int table_function_partition_data_set_batch_index(
      long info, long index, long failure);
}
