package io.asterism.api;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.lang.reflect.AnnotatedType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column. Compare types with {@link #equals}, or branch on {@link #getKind}.
 *
 * <p>An engine has more types than there are kinds. Such a type keeps its own {@linkplain #getName
 * name}, so that it comes out of a function as it went in, and is read as the nearest kind that
 * holds all its values: an {@code ENUM} as {@code VARCHAR}, a {@code HUGEINT} as {@code DECIMAL}, a
 * {@code MAP} as an array of structs. The rest are {@link Kind#OTHER}.
 */
public final class SqlType implements Serializable {
  /** The most digits that a decimal can have. */
  public static final int MAX_PRECISION = 38;

  private static final long serialVersionUID = 1L;
  private static final int MICROSECOND_DIGITS = 6;
  private static final int LONGEST_FIXED_ARRAY = 100_000;

  /** How a function reads and writes the values of a type. */
  public enum Kind {
    BOOLEAN(Boolean.class),
    TINYINT(Byte.class),
    SMALLINT(Short.class),
    INTEGER(Integer.class),
    BIGINT(Long.class),
    REAL(Float.class),
    DOUBLE(Double.class),
    DECIMAL(BigDecimal.class),
    VARCHAR(String.class),
    BYTEA(byte[].class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    TIMESTAMP(LocalDateTime.class),
    TIMESTAMPTZ(Instant.class),
    INTERVAL(Interval.class),
    UUID(java.util.UUID.class),
    ARRAY(List.class),
    /** Read as a map from field name to value, in field order. */
    STRUCT(Map.class),
    /** Can be passed through, copied with {@link RowEmitter#addFromRow}, and tested for NULL. */
    OTHER(String.class);

    private final Class<?> javaClass;

    Kind(Class<?> javaClass) {
      this.javaClass = javaClass;
    }

    /** Returns the class of what {@link RowView#getObjectAt} gives. */
    public Class<?> getJavaClass() {
      return javaClass;
    }
  }

  private final Kind kind;
  private final String name;
  private final int precision;
  private final int scale;
  private final List<ColumnDefinition> fields;
  private final String collation;

  private SqlType(
      Kind kind,
      String name,
      int precision,
      int scale,
      List<ColumnDefinition> fields,
      String collation) {
    this.kind = kind;
    this.name = name;
    this.precision = precision;
    this.scale = scale;
    this.fields = List.copyOf(fields);
    this.collation = collation;
  }

  private static SqlType simple(Kind kind, String name, int scale) {
    return new SqlType(kind, name, 0, scale, List.of(), "");
  }

  /**
   * Returns the SQL type of a Java class. A record is a struct, whose fields have the names of its
   * components in snake case.
   *
   * <pre>{@code
   * record Stop(String stationName, List<LocalTime> departures) {}
   *
   * SqlType.of(float[].class)  // FLOAT[]
   * SqlType.of(Stop.class)     // STRUCT("station_name" VARCHAR, "departures" TIME[])
   * }</pre>
   *
   * @throws IllegalArgumentException if it has none; the message says what to use instead
   */
  public static SqlType of(Class<?> javaType) {
    return new JavaTypes().of(javaType);
  }

  /**
   * As {@link #of(Class)}, for a type as it is declared: with its type arguments, such as {@code
   * Map<String, Long>}, and any {@link Decimal}.
   */
  public static SqlType of(AnnotatedType javaType) {
    return new JavaTypes().of(javaType);
  }

  public static SqlType bool() {
    return simple(Kind.BOOLEAN, "BOOLEAN", 0);
  }

  public static SqlType tinyint() {
    return simple(Kind.TINYINT, "TINYINT", 0);
  }

  public static SqlType smallint() {
    return simple(Kind.SMALLINT, "SMALLINT", 0);
  }

  public static SqlType integer() {
    return simple(Kind.INTEGER, "INTEGER", 0);
  }

  public static SqlType bigint() {
    return simple(Kind.BIGINT, "BIGINT", 0);
  }

  public static SqlType real() {
    return simple(Kind.REAL, "FLOAT", 0);
  }

  public static SqlType doublePrecision() {
    return simple(Kind.DOUBLE, "DOUBLE", 0);
  }

  /** Returns an exact number of {@code precision} digits, {@code scale} of them after the point. */
  public static SqlType decimal(int precision, int scale) {
    String name = "DECIMAL(" + precision + "," + scale + ")";
    if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
      throw new IllegalArgumentException(
          name + " is not a type: the precision is from 1 to 38, and the scale from 0 to that");
    }
    return new SqlType(Kind.DECIMAL, name, precision, scale, List.of(), "");
  }

  public static SqlType varchar() {
    return simple(Kind.VARCHAR, "VARCHAR", 0);
  }

  /** Returns text that must be one JSON value. Its kind is {@code VARCHAR}. */
  public static SqlType json() {
    return simple(Kind.VARCHAR, "JSON", 0);
  }

  public static SqlType bytea() {
    return simple(Kind.BYTEA, "BLOB", 0);
  }

  public static SqlType date() {
    return simple(Kind.DATE, "DATE", 0);
  }

  public static SqlType time() {
    return simple(Kind.TIME, "TIME", MICROSECOND_DIGITS);
  }

  /** Returns a date and time of day, to the microsecond, without a time zone. */
  public static SqlType timestamp() {
    return simple(Kind.TIMESTAMP, "TIMESTAMP", MICROSECOND_DIGITS);
  }

  /** Returns an instant, to the microsecond. */
  public static SqlType timestamptz() {
    return simple(Kind.TIMESTAMPTZ, "TIMESTAMP WITH TIME ZONE", MICROSECOND_DIGITS);
  }

  public static SqlType interval() {
    return simple(Kind.INTERVAL, "INTERVAL", 0);
  }

  public static SqlType uuid() {
    return simple(Kind.UUID, "UUID", 0);
  }

  /** Returns an array of any length. */
  public static SqlType array(SqlType element) {
    List<ColumnDefinition> only = List.of(new ColumnDefinition("element", element));
    return new SqlType(Kind.ARRAY, element.name + "[]", 0, 0, only, "");
  }

  /** Returns an array of exactly {@code size} elements, such as {@code FLOAT[384]}. */
  public static SqlType array(SqlType element, int size) {
    String name = element.name + "[" + size + "]";
    if (size < 1 || size > LONGEST_FIXED_ARRAY) {
      throw new IllegalArgumentException(
          name + " is not a type: the size is from 1 to " + LONGEST_FIXED_ARRAY);
    }
    return array(element).asEngineType(name, 0);
  }

  /**
   * Returns a map, whose keys are distinct and not NULL. Its kind is {@code ARRAY}, and its
   * elements are structs with the fields {@code key} and {@code value}.
   */
  public static SqlType map(SqlType key, SqlType value) {
    List<ColumnDefinition> entry =
        List.of(new ColumnDefinition("key", key), new ColumnDefinition("value", value));
    return array(struct(entry)).asEngineType("MAP(" + key.name + ", " + value.name + ")", 0);
  }

  /** Returns a value made of named fields. */
  public static SqlType struct(List<ColumnDefinition> fields) {
    if (fields.isEmpty()) {
      throw new IllegalArgumentException("a struct needs at least one field");
    }
    String name =
        fields.stream()
            .map(field -> '"' + field.name().replace("\"", "\"\"") + "\" " + field.type().name)
            .collect(joining(", ", "STRUCT(", ")"));
    return new SqlType(Kind.STRUCT, name, 0, 0, fields, "");
  }

  /** For engines: a type that functions cannot look into. */
  public static SqlType other(String engineName) {
    return simple(Kind.OTHER, engineName, 0);
  }

  /** For engines: a type of their own, read like this one, with this many fractional digits. */
  public SqlType asEngineType(String engineName, int scale) {
    return new SqlType(kind, engineName, precision, scale, fields, collation);
  }

  /** For engines: this text type, compared under a collation. */
  public SqlType withCollation(String collation) {
    return new SqlType(kind, name, precision, scale, fields, collation);
  }

  public Kind getKind() {
    return kind;
  }

  /** Returns the type as SQL writes it, such as {@code DECIMAL(9,2)}. */
  public String getName() {
    return name;
  }

  /** Returns the digits of a decimal, and 0 for other kinds. */
  public int getPrecision() {
    return precision;
  }

  /** Returns the digits after the point of a decimal, or of the seconds of a time or timestamp. */
  public int getScale() {
    return scale;
  }

  public SqlType getElementType() {
    if (kind != Kind.ARRAY) {
      throw new IllegalStateException(name + " is not an array");
    }
    return fields.get(0).type();
  }

  /** Returns the size of a fixed-size array, or 0 for any other type. */
  public int getArraySize() {
    return kind == Kind.ARRAY && name.endsWith("]") && !name.endsWith("[]")
        ? Integer.parseInt(name, name.lastIndexOf('[') + 1, name.length() - 1, 10)
        : 0;
  }

  /** Returns the fields of a struct, the one element of an array, and nothing for other kinds. */
  public List<ColumnDefinition> getFields() {
    return fields;
  }

  /** Returns the collation of a text type, or "" if it compares byte by byte. */
  public String getCollation() {
    return collation;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SqlType type
        && kind == type.kind
        && name.equals(type.name)
        && collation.equals(type.collation)
        && fields.equals(type.fields);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  @Override
  public String toString() {
    return collation.isEmpty() ? name : name + " COLLATE " + collation;
  }
}
