package io.asterism.exec.contract;

import io.asterism.api.FunctionContract;
import io.asterism.api.IllegalUsageException;
import io.asterism.api.InputInfo;
import io.asterism.loader.StoreException;
import java.io.InputStream;
import java.util.Optional;

/**
 * What the contracts of calls and of aggregates share. One belongs to one instance of a function.
 */
public abstract class OpenContract implements FunctionContract {
  final CallSite site;
  private final boolean executing;
  private boolean completed;

  OpenContract(CallSite site, boolean executing) {
    this.site = site;
    this.executing = executing;
  }

  /** Runs the function's constructor with this contract. */
  abstract Object construct() throws ReflectiveOperationException;

  /** Returns the methods that the constructor has yet to call before it can complete, if any. */
  abstract Optional<String> lacking();

  /** Makes the error for a clause or constant that the function requires. */
  abstract UsageError missing(String name);

  /** Returns the input whose columns a clause names. */
  abstract InputInfo onlyInput();

  @Override
  public final void complete() {
    Optional<String> lacking = lacking();
    if (lacking.isPresent()) {
      throw new Misuse("the constructor must call " + lacking.get() + " before complete");
    }
    completed = true;
  }

  final void requireOpen(String method) {
    if (completed) {
      throw new Misuse(method + " must be called before the contract is complete");
    }
  }

  /** Checks what can only be checked once the constructor has returned. */
  void checkFinished() {
    if (!completed) {
      throw new Misuse("the constructor must call contract.complete()");
    }
  }

  @Override
  public final boolean isExecutionMode() {
    return executing;
  }

  @Override
  public final String getDefaultCollation() {
    return site.defaultCollation();
  }

  @Override
  public final InputStream openInstalledFile(String name) {
    try {
      return site.catalog().openFile(name);
    } catch (StoreException e) {
      throw new IllegalUsageException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public final void warn(String message) {
    site.warnings().accept(message);
  }
}
