package io.asterism.exec.contract;

/** A function used the API wrongly, or met a value that it cannot read or emit without loss. */
public final class Misuse extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public Misuse(String message) {
    super(message);
  }
}
