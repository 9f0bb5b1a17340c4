package io.asterism.error;

/** The SQLSTATE codes that the runtime reports; the values are PostgreSQL's. */
public enum SqlState {
  CANNOT_CONNECT("08001"),
  CONNECTION_CLOSED("08003"),
  NOT_SUPPORTED("0A000"),
  BAD_DATA("22000"),
  BAD_USAGE("22023"),
  CONSTRAINT_VIOLATED("23000"),
  BAD_TRANSACTION_STATE("25000"),
  TRANSACTION_UNDER_WAY("25001"),
  READ_ONLY("25006"),
  FUNCTION_FAILED("38000"),
  TRANSACTION_CONFLICT("40001"),
  BAD_QUERY("42000"),
  NOT_PERMITTED("42501"),
  SYNTAX("42601"),
  UNDEFINED_OBJECT("42704"),
  UNDEFINED_FUNCTION("42883"),
  OUT_OF_VWORKERS("53000"),
  OUT_OF_MEMORY("53200"),
  TOO_COMPLEX("54001"),
  CANCELLED("57014"),
  ENGINE_STOPPED("57P02"),
  IO_FAILED("58030"),
  INTERNAL("XX000");

  private final String code;

  SqlState(String code) {
    this.code = code;
  }

  public String code() {
    return code;
  }
}
