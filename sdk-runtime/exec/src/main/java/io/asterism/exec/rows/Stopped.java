package io.asterism.exec.rows;

/**
 * Unwinds a function whose query has ended. An Error, so that {@code catch (Exception)} lets it by.
 */
public final class Stopped extends Error {
  private static final long serialVersionUID = 1L;

  public Stopped() {
    super("the query has ended", null, false, false);
  }
}
