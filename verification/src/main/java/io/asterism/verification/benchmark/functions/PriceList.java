package io.asterism.verification.benchmark.functions;

import java.io.Serializable;

/**
 * Prices by product, which is never 0. It boxes nothing, and serves Spark's job as well as ours.
 */
public final class PriceList implements Serializable {
  private static final long serialVersionUID = 1;

  /** Each product is followed by its price, so that a look-up misses the cache once. */
  private long[] slots = new long[16];

  private int size;

  public void put(long product, long cents) {
    if (++size * 4L > slots.length) {
      long[] old = slots;
      slots = new long[old.length * 2];
      for (int i = 0; i < old.length; i += 2) {
        if (old[i] != 0) {
          place(old[i], old[i + 1]);
        }
      }
    }
    place(product, cents);
  }

  /** Returns 0 for a product that is not listed. */
  public long cents(long product) {
    return slots[find(product) + 1];
  }

  private void place(long product, long cents) {
    int slot = find(product);
    slots[slot] = product;
    slots[slot + 1] = cents;
  }

  private int find(long product) {
    int mask = slots.length - 2;
    int slot = (int) ((product * 0x9E3779B97F4A7C15L) >>> 32) & mask;
    while (slots[slot] != product && slots[slot] != 0) {
      slot = (slot + 2) & mask;
    }
    return slot;
  }
}
