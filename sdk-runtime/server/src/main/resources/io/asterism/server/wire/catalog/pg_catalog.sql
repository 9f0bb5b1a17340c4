-- PostgreSQL's catalog, over the engine's. A section may use any other. Functions become
-- expressions in the client's query, so the names inside them start with _ to capture none of its.
-- Ids: 10 is the owner of everything, 11 the schema pg_catalog, and 1259 the table pg_class.

-- table pg_database
SELECT 1::BIGINT AS oid, current_database() AS datname, 10 AS datdba, 6 AS encoding,
  'c' AS datlocprovider, false AS datistemplate, true AS datallowconn, -1 AS datconnlimit,
  0 AS dattablespace, 'C' AS datcollate, 'C' AS datctype, NULL::VARCHAR AS daticulocale,
  NULL::VARCHAR AS datlocale, NULL::VARCHAR AS daticurules, NULL::VARCHAR[] AS datacl

-- table pg_roles
SELECT 10::BIGINT AS oid, current_user AS rolname, false AS rolsuper, true AS rolinherit,
  false AS rolcreaterole, false AS rolcreatedb, true AS rolcanlogin, false AS rolreplication,
  -1 AS rolconnlimit, NULL::TIMESTAMPTZ AS rolvaliduntil, false AS rolbypassrls

-- table pg_stat_activity
SELECT 1::BIGINT AS datid, current_database() AS datname, pid, NULL::INTEGER AS leader_pid,
  NULL::BIGINT AS usesysid, usename, application_name, client_addr, NULL::VARCHAR AS client_hostname,
  client_port, backend_start, xact_start, query_start, state_change, wait_event_type, wait_event, state,
  NULL::BIGINT AS backend_xid, NULL::BIGINT AS backend_xmin, NULL::BIGINT AS query_id, query,
  CASE WHEN state IS NOT NULL THEN 'client backend' END AS backend_type
FROM (SELECT unnest(asterism_sessions(), recursive := true))

-- table pg_auth_members
SELECT 0 AS roleid, 0 AS member WHERE false

-- table pg_settings
SELECT name, value AS setting, description AS short_desc FROM duckdb_settings()
UNION ALL SELECT 'max_index_keys', '32', 'The most columns that clients look for in a key.'

-- table pg_namespace
SELECT oid, CASE database_name WHEN 'temp' THEN 'pg_temp_1' ELSE schema_name END AS nspname,
  10 AS nspowner, NULL::VARCHAR[] AS nspacl
FROM duckdb_schemas() WHERE database_name IN (system.main.current_database(), 'temp')
UNION ALL SELECT 11, 'pg_catalog', 10, NULL

-- table pg_am
SELECT 2::BIGINT AS oid, 'heap' AS amname, 't' AS amtype UNION ALL SELECT 403, 'art', 'i'

-- table pg_asterism_constraints
SELECT *, table_oid * 1000 + 1000000000 + constraint_index AS oid,
  CASE constraint_type WHEN 'PRIMARY KEY' THEN 'p' WHEN 'UNIQUE' THEN 'u' WHEN 'CHECK' THEN 'c' ELSE 'f' END AS kind,
  list_transform(constraint_column_indexes, lambda _i: (_i + 1)::SMALLINT) AS numbers
FROM (SELECT * REPLACE (row_number() OVER (PARTITION BY table_oid ORDER BY constraint_index) AS constraint_index)
      FROM duckdb_constraints() WHERE constraint_type <> 'NOT NULL')

-- table pg_asterism_indexes
SELECT oid, constraint_name AS name, schema_oid, table_oid, true AS is_unique, kind = 'p' AS is_primary, numbers,
  constraint_column_names AS keys
FROM pg_asterism_constraints WHERE kind IN ('p', 'u')
UNION ALL
SELECT index_oid, index_name, schema_oid, table_oid, is_unique, false,
  list_transform(keys, lambda _k: coalesce(list_position(names, trim(_k, '"')), 0)::SMALLINT), keys
FROM (SELECT *, expressions::VARCHAR[] AS keys FROM duckdb_indexes())
JOIN (SELECT table_oid, list(column_name ORDER BY column_index) AS names FROM duckdb_columns() GROUP BY ALL) USING (table_oid)

-- table pg_class
SELECT oid, relname, relnamespace, relkind, relnatts, relchecks, relhasindex, reltuples::REAL AS reltuples,
  0 AS reltype, 0 AS reloftype, 10 AS relowner, CASE relkind WHEN 'r' THEN 2 WHEN 'i' THEN 403 ELSE 0 END AS relam,
  0 AS reltablespace, 0 AS relpages, 0 AS reltoastrelid, false AS relisshared,
  CASE WHEN is_temporary THEN 't' ELSE 'p' END AS relpersistence, false AS relhasrules,
  -- psql looks for foreign keys only in tables with triggers.
  relkind = 'r' AS relhastriggers, false AS relhassubclass, false AS relrowsecurity, false AS relforcerowsecurity,
  true AS relispopulated, 'd' AS relreplident, false AS relispartition, NULL::VARCHAR[] AS relacl,
  NULL::VARCHAR[] AS reloptions, NULL::VARCHAR AS relpartbound
FROM (
  SELECT table_oid, table_name, schema_oid, 'r', column_count, check_constraint_count, index_count > 0, estimated_size, "temporary"
  FROM duckdb_tables()
  UNION ALL SELECT view_oid, view_name, schema_oid, 'v', column_count, 0, false, -1, "temporary" FROM duckdb_views() WHERE NOT internal
  UNION ALL SELECT sequence_oid, sequence_name, schema_oid, 'S', 0, 0, false, 1, "temporary" FROM duckdb_sequences()
  UNION ALL SELECT oid, name, schema_oid, 'i', len(numbers), 0, false, -1, false FROM pg_asterism_indexes
) AS _relations(oid, relname, relnamespace, relkind, relnatts, relchecks, relhasindex, reltuples, is_temporary)

-- table pg_attribute
SELECT table_oid AS attrelid, column_name AS attname, asterism_type_oid(data_type) AS atttypid,
  column_index::SMALLINT AS attnum, -1 AS attlen, 0 AS attndims, -1 AS attstattarget,
  CASE WHEN data_type LIKE 'DECIMAL(%)' THEN numeric_precision * 65536 + numeric_scale + 4 ELSE -1 END AS atttypmod,
  NOT is_nullable AS attnotnull, column_default IS NOT NULL AS atthasdef, '' AS attidentity,
  CASE WHEN is_generated THEN 's' ELSE '' END AS attgenerated, false AS attisdropped, true AS attislocal,
  0 AS attinhcount, 0 AS attcollation, 'p' AS attstorage, '' AS attcompression,
  NULL::VARCHAR[] AS attacl, NULL::VARCHAR[] AS attoptions, NULL::VARCHAR[] AS attfdwoptions
FROM duckdb_columns() WHERE NOT internal

-- table pg_attrdef
SELECT table_oid AS adrelid, column_index::SMALLINT AS adnum, column_default AS adbin
FROM duckdb_columns() WHERE column_default IS NOT NULL

-- table pg_type
SELECT oid::BIGINT AS oid, typname, 11 AS typnamespace, 10 AS typowner, typlen, 'b' AS typtype,
  CASE WHEN typelem > 0 THEN 'A' ELSE 'U' END AS typcategory, true AS typisdefined, ',' AS typdelim, 0 AS typrelid,
  typelem, typarray, CASE WHEN typelem > 0 THEN 'pg_catalog.array_in' ELSE typname || 'in' END AS typinput,
  false AS typnotnull, 0 AS typbasetype, -1 AS typtypmod, 0 AS typndims, 0 AS typcollation,
  NULL::VARCHAR AS typdefault, sql_name
FROM (VALUES {types}) AS _types(oid, typname, typlen, typelem, typarray, sql_name)

-- table pg_description
SELECT objoid, 1259 AS classoid, objsubid, description
FROM (
  SELECT table_oid, 0, comment FROM duckdb_tables()
  UNION ALL SELECT view_oid, 0, comment FROM duckdb_views()
  UNION ALL SELECT table_oid, column_index, comment FROM duckdb_columns()
) AS _comments(objoid, objsubid, description)
WHERE description IS NOT NULL

-- table pg_index
SELECT oid AS indexrelid, table_oid AS indrelid, len(numbers) AS indnatts, len(numbers) AS indnkeyatts,
  is_unique AS indisunique, is_primary AS indisprimary, false AS indisclustered, true AS indisvalid,
  false AS indisreplident, false AS indnullsnotdistinct, numbers AS indkey,
  list_transform(list_append(numbers, 0), lambda _n: 0) AS indoption, NULL::VARCHAR AS indexprs, NULL::VARCHAR AS indpred
FROM pg_asterism_indexes

-- table pg_constraint
SELECT own.oid, own.constraint_name AS conname, own.schema_oid AS connamespace, own.kind AS contype,
  false AS condeferrable, false AS condeferred, true AS convalidated, own.table_oid AS conrelid, 0 AS contypid,
  CASE WHEN own.kind IN ('p', 'u') THEN own.oid ELSE coalesce(other.oid, 0) END AS conindid, 0 AS conparentid,
  coalesce(other.table_oid, 0) AS confrelid, 'a' AS confupdtype, 'a' AS confdeltype, 's' AS confmatchtype,
  own.numbers AS conkey, other.numbers AS confkey, own.constraint_text AS definition
FROM pg_asterism_constraints own
LEFT JOIN pg_asterism_constraints other
  ON own.kind = 'f' AND other.kind IN ('p', 'u') AND other.schema_oid = own.schema_oid
  AND other.table_name = own.referenced_table AND other.constraint_column_names = own.referenced_column_names

-- table pg_proc
SELECT 900000000 + row_number() OVER (ORDER BY name) AS oid, name AS proname, 10 AS proowner, 0 AS prorettype,
  (SELECT oid FROM pg_namespace WHERE nspname = 'main') AS pronamespace,
  CASE kinds WHEN 'aggregate' THEN 'a' ELSE 'f' END AS prokind, kinds AS asterism_kinds
FROM asterism_functions

-- function pg_get_function_result
(SELECT 'TABLE' FROM (SELECT oid AS _id, asterism_kinds AS _kinds FROM pg_proc)
 WHERE _id = $1 AND _kinds NOT IN ('aggregate', 'scalar', 'volatile scalar'))

-- function pg_get_function_arguments
(SELECT if(_kinds IN ('aggregate', 'scalar', 'volatile scalar', 'table', 'source'), '...', 'ON ...')
 FROM (SELECT oid AS _id, asterism_kinds AS _kinds FROM pg_proc) WHERE _id = $1)

-- function array_remove
list_filter($1, lambda _x: _x IS DISTINCT FROM $2)

-- function asterism_type_oid
(CASE {type oids} WHEN $1 LIKE '%]' THEN 1009 ELSE 25 END)

-- function format_type
(SELECT CASE WHEN $2 >= 4 THEN _name || '(' || (($2 - 4) >> 16) || ',' || (($2 - 4) & 65535) || ')' ELSE _name END
 FROM (SELECT oid AS _id, sql_name AS _name FROM pg_type) WHERE _id = $1)

-- function name_as_regtype
format_type($1, -1)

-- function id_as_regtype
(SELECT _id FROM (SELECT oid AS _id, typname AS _name, sql_name AS _long FROM pg_type) WHERE $1 IN (_name, _long))

-- function name_as_regclass
(SELECT _name FROM (SELECT oid AS _id, relname AS _name FROM pg_class) WHERE _id = $1)

-- function id_as_regclass to_regclass
coalesce(try_cast($1 AS BIGINT), CASE WHEN $1 IN ('pg_class', 'pg_catalog.pg_class') THEN 1259 END,
  (SELECT max(_id) FROM (SELECT c.oid AS _id, relname AS _name, nspname AS _schema
                         FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace)
   WHERE lower(replace($1, '"', '')) = lower(_schema || '.' || _name)
      OR (lower(replace($1, '"', '')) = lower(_name) AND _schema IN (current_schema(), 'pg_temp_1'))))

-- function pg_table_is_visible
($1 IN (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE nspname = 'pg_temp_1' OR list_contains(current_schemas(true), nspname)))

-- function pg_get_expr
$1

-- function pg_partition_ancestors
CAST($1 AS BIGINT)

-- function pg_get_userbyid
current_user

-- function pg_encoding_to_char
'UTF8'

-- function pg_get_constraintdef
(SELECT _text FROM (SELECT oid AS _id, definition AS _text FROM pg_constraint) WHERE _id = $1)

-- function pg_get_indexdef
(SELECT CASE WHEN $2 > 0 THEN trim(_keys[$2], '"') ELSE 'INDEX USING art (' || array_to_string(_keys, ', ') || ')' END
 FROM (SELECT oid AS _id, keys AS _keys FROM pg_asterism_indexes) WHERE _id = $1)

-- function pg_get_viewdef
(SELECT coalesce(
   replace(nullif(regexp_extract(_text, '''{view marker}'' != ''((?:[^'']|'''')*)''', 1), ''), '''''', ''''),
   regexp_replace(_text, '^CREATE .*? AS ', ''))
 FROM (SELECT view_oid AS _id, sql AS _text FROM duckdb_views()) WHERE _id = $1)

-- function obj_description
col_description($1, 0)

-- function col_description
(SELECT _text FROM (SELECT objoid AS _id, objsubid AS _column, description AS _text FROM pg_description)
 WHERE _id = $1 AND _column = $2)

-- function pg_table_size pg_database_size
CAST(NULL AS BIGINT)

-- function pg_get_keywords
(SELECT keyword_name AS word FROM duckdb_keywords())

-- function _pg_expandarray
unnest(list_transform($1, lambda _x, _n: {'x': _x, 'n': _n}))
