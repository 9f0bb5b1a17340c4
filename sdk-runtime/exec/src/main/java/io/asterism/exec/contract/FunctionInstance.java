package io.asterism.exec.contract;

import static java.util.Objects.requireNonNull;

import io.asterism.error.SqlState;
import io.asterism.exec.environment.FunctionLog;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One constructed function. It belongs to one thread. */
public final class FunctionInstance<C extends OpenContract> implements AutoCloseable {
  private final C contract;
  private final Object function;
  private final @Nullable ClassLoader loader;
  private boolean closed;

  private FunctionInstance(C contract, Object function, @Nullable ClassLoader loader) {
    this.contract = contract;
    this.function = function;
    this.loader = loader;
  }

  /** Constructs the function, and makes its class loader the thread's context loader. */
  static <C extends OpenContract> FunctionInstance<C> create(C contract) {
    CallSite site = contract.site;
    Thread.currentThread().setContextClassLoader(site.function().type().getClassLoader());
    FunctionLog.enter(site.function().bundle(), site.function().name());
    Object function;
    try {
      function = contract.construct();
    } catch (ReflectiveOperationException | LinkageError | RuntimeException e) {
      throw site.failure(
          e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e, "");
    }
    // An instance with classes of its own has chosen their loader.
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    FunctionInstance<C> instance = new FunctionInstance<>(contract, function, loader);
    try {
      contract.checkFinished();
    } catch (RuntimeException e) {
      instance.close();
      throw site.failure(e, "");
    }
    return instance;
  }

  /** Returns this instance, having checked that it agreed to what the planning one did. */
  FunctionInstance<C> agreeing(Function<C, Object> terms, Object planned) {
    if (!terms.apply(contract).equals(planned)) {
      close();
      throw contract.site.error(
          SqlState.FUNCTION_FAILED,
          "the constructor must agree to the same columns each time that it runs",
          contract.site.position());
    }
    return this;
  }

  public Object function() {
    return function;
  }

  public C contract() {
    return contract;
  }

  /** Makes the function's class loader the context loader again, on a thread that runs several. */
  public void enter() {
    Thread.currentThread().setContextClassLoader(loader);
    FunctionLog.enter(contract.site.function().bundle(), contract.site.function().name());
  }

  @Override
  public void close() {
    try {
      if (!closed && function instanceof AutoCloseable closeable) {
        closed = true;
        enter();
        closeable.close();
      }
    } catch (Exception | LinkageError e) {
      throw contract.site.failure(e, " while closing");
    }
  }
}
