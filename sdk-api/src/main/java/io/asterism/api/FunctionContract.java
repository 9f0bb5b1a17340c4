package io.asterism.api;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** What the contracts of all kinds of function have in common. */
public interface FunctionContract {
  /** Closes the agreement. Call it last, or before set-up that only running needs. */
  void complete();

  /**
   * Returns false in the instance that only plans the query, and true in those that get rows. Use
   * it to skip costly set-up, such as loading a model.
   */
  boolean isExecutionMode();

  /**
   * Returns the collation under which the session compares text whose type has none, or "" if it
   * compares that exactly. A function that compares text should follow it, or refuse.
   */
  String getDefaultCollation();

  /** Opens a data file that was installed under this name. The caller closes it. */
  InputStream openInstalledFile(String name);

  /**
   * Returns an installed data file as a path, for a library that cannot read a stream. It is a
   * read-only copy with the installed name, which all statements share. It lasts until this
   * statement has ended and any {@linkplain #shareInBundle value built from it} has been closed.
   */
  Path getInstalledFile(String name);

  /**
   * Returns a secret that the operator has set with {@code act secret set NAME}, or fails the
   * statement with advice on how to set it. Its value is taken out of errors, warnings and the log.
   *
   * <pre>{@code
   * request.header("Authorization", "Bearer " + contract.getSecret("geocoder.token"));
   * }</pre>
   *
   * <p>Do not let a clause choose the whole name, or every caller can use every secret. Put a
   * prefix of your own before it.
   */
  String getSecret(String name);

  /**
   * Returns a value that is built once, and shared by all vworkers and statements that run this
   * bundle's functions in this process. It must be safe for several threads to use.
   *
   * <pre>{@code
   * model = contract.shareInBundle(
   *     "model", Model.class, () -> Model.load(contract.getInstalledFile("model.bin")));
   * }</pre>
   *
   * <p>The value is found by its key and type, so put any clause that it depends on in the key. It
   * is built again if an installed file or a secret that the bundle had read by then has changed.
   * If the builder throws, the next caller tries again. The value must not keep the contract.
   *
   * <p>An {@link AutoCloseable} is closed after its last statement, once it has been replaced, the
   * bundle has been reinstalled or removed, or the process ends.
   */
  <T> T shareInBundle(String key, Class<T> type, Callable<? extends T> builder);

  /**
   * Sends a warning to the client. Keep the contract in a field to warn while handling rows. A
   * statement reports each distinct message once, and at most 100. Under {@code exec_by}, a warning
   * about a partition goes into that key's {@code warnings} column instead.
   */
  void warn(String message);
}
