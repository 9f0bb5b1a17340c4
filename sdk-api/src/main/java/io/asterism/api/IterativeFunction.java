package io.asterism.api;

import java.io.Serializable;

/**
 * A function that makes many parallel passes over its input, as k-means, a regression or PageRank
 * does. The input is read once and kept, on disk if need be, so every pass sees the same rows.
 *
 * <p>{@link #iterate} is an ordinary loop. Each {@link Passes#run} in it sends a model to the
 * vworkers, has them {@link #map} their shares of the rows to partial results, and returns those
 * {@linkplain #merge merged}.
 *
 * <pre>{@code
 * // The mean of the values that lie within Radius of that mean.
 * public final class Peak implements IterativeFunction<Double, Peak.Sum> {
 *   public record Sum(double total, long count) implements Serializable {}
 *
 *   private final int value;
 *   private final double radius;
 *
 *   public Peak(RuntimeContract contract) {
 *     value = contract.useArgumentClause("Value").getColumn(TypeGroup.NUMBER);
 *     radius = contract.useArgumentClause("Radius").getDouble();
 *     contract.getInputInfo().needOnly(value);
 *     contract.setOutputInfo(OutputInfo.builder().add("peak", SqlType.doublePrecision()).build());
 *     contract.complete();
 *   }
 *
 *   public void iterate(Passes<Double, Sum> passes, RowEmitter out) {
 *     double center = 0;
 *     for (int pass = 0; pass < 20; pass++) {
 *       Sum near = passes.run(center);
 *       if (near.count() == 0 || near.total() / near.count() == center) break;
 *       center = near.total() / near.count();
 *     }
 *     out.addDouble(center);
 *     out.emitRow();
 *   }
 *
 *   public Sum map(Double center, NumberedRows rows) {
 *     double total = 0;
 *     long count = 0;
 *     while (rows.advanceToNextRow()) {
 *       if (!rows.isNullAt(value) && Math.abs(rows.getDoubleAt(value) - center) <= radius) {
 *         total += rows.getDoubleAt(value);
 *         count++;
 *       }
 *     }
 *     return new Sum(total, count);
 *   }
 *
 *   public Sum merge(Sum earlier, Sum later) {
 *     return new Sum(earlier.total() + later.total(), earlier.count() + later.count());
 *   }
 * }
 * }</pre>
 *
 * <p>In SQL: {@code SELECT * FROM peak(ON readings Value('volts') Radius(5))}. With {@code
 * PARTITION BY} a key, or under {@code exec_by}, each key is iterated on its own, and the keys run
 * in parallel. Further inputs are {@code DIMENSION}s; for the vertices and edges of a graph, see
 * {@link RuntimeContract#iterateOver}.
 *
 * <p>{@code map} and {@code emit} run in other instances than {@code iterate}, on Spark in other
 * processes. So whatever they need from it goes in the model, never in a field.
 *
 * @param <M> the model: what a pass needs to know. Several threads read it at once
 * @param <P> the partial result of some rows
 */
public interface IterativeFunction<M extends Serializable, P extends Serializable> {
  /**
   * Makes as many passes as it needs, and emits the result. It is called once for each key, or
   * without keys exactly once, even if there are no rows.
   */
  void iterate(Passes<M, P> passes, RowEmitter out);

  /**
   * Returns a new partial result for one share of the rows, which may be empty. It must leave the
   * model as it was.
   */
  P map(M model, NumberedRows rows);

  /**
   * Returns the partial result of two runs of rows together. It may change and return {@code
   * earlier}. Results are merged in the order of their rows.
   */
  P merge(P earlier, P later);

  /**
   * Emits for one share of the rows, as a {@link RowFunction} does, and so can pass their columns
   * through. Only a function that calls {@link Passes#emit} needs it.
   */
  default void emit(M model, NumberedRows rows, RowEmitter out) {
    throw new UnsupportedOperationException(
        "a function that calls Passes.emit must override IterativeFunction.emit");
  }
}
