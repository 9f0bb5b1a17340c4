package io.asterism.api;

/** The agreement between a {@link ScalarFunction} and one use of it, made in its constructor. */
public interface ScalarContract extends ExpressionContract {
  /** See {@link SqlFunction#concurrency}. Each of the calls under way has its own instance. */
  void setConcurrency(int calls);
}
