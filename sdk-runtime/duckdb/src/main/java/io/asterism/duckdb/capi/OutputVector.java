package io.asterism.duckdb.capi;

import java.nio.ByteBuffer;

/** One column of a chunk that a table function fills. It is valid only within the callback. */
public final class OutputVector {
  private final long handle;
  private final int rows;

  /** Gives a vector its size, which makes room for that many rows. */
  OutputVector(long handle, int rows) {
    this.handle = handle;
    this.rows = rows;
    Frame.run(failure -> CApi.vector_set_size(handle, rows, failure));
  }

  /** Returns the memory for values of this size. */
  public ByteBuffer data(int bytesPerRow) {
    return NativeMemory.view(
        Frame.get((result, failure) -> CApi.vector_get_data_mutable(handle, result, failure)),
        (long) rows * bytesPerRow);
  }

  /** Returns a bit for each row, which is to be cleared if the row is NULL. */
  public ByteBuffer validity() {
    return NativeMemory.view(
        Frame.get(
            (result, failure) -> CApi.vector_flat_get_validity_mutable(handle, result, failure)),
        Vector.validityBytes(rows));
  }

  /** Returns a list's elements or a struct's field, with room for so many values. */
  public OutputVector child(int index, int size) {
    return new OutputVector(Vector.childOf(handle, index), size);
  }

  /** Writes the strings that start at {@code offsets[first]}, one for each row. */
  public void putStrings(byte[] bytes, int[] offsets, int first) {
    ByteBuffer strings = data(Vector.STRING_BYTES);
    long copy = 0;
    for (int row = 0; row < rows; row++) {
      int entry = row * Vector.STRING_BYTES;
      int start = offsets[first + row];
      int length = offsets[first + row + 1] - start;
      if (length > Vector.LONGEST_INLINE) {
        // All the rest are copied at once, when the first one is met that needs a pointer.
        copy = copy == 0 ? copyOf(bytes, start, offsets[first + rows] - start) - start : copy;
        strings.putLong(entry, length | (word(bytes, start, Integer.BYTES) << Integer.SIZE));
        strings.putLong(entry + Long.BYTES, copy + start);
      } else {
        // The engine compares short strings as whole words, so their unused bytes must be zero.
        int inPrefix = Math.min(length, Integer.BYTES);
        strings.putLong(entry, length | (word(bytes, start, inPrefix) << Integer.SIZE));
        strings.putLong(entry + Long.BYTES, word(bytes, start + inPrefix, length - inPrefix));
      }
    }
  }

  /** Returns up to eight bytes as a little-endian word, which is the order of all our platforms. */
  private static long word(byte[] bytes, int start, int length) {
    if (start + Long.BYTES <= bytes.length) {
      long mask = length == Long.BYTES ? -1 : (1L << (length * Byte.SIZE)) - 1;
      return (long) Vector.LONG_IN_BYTES.get(bytes, start) & mask;
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[start + i] & 0xFFL) << (i * Byte.SIZE);
    }
    return word;
  }

  /** Copies bytes to memory that the vector owns, and returns their address. */
  private long copyOf(byte[] bytes, int start, int length) {
    long arena = Frame.get((result, failure) -> CApi.vector_get_arena(handle, result, failure));
    long copy = Frame.get((result, failure) -> CApi.arena_allocate(arena, length, result, failure));
    NativeMemory.view(copy, length).put(bytes, start, length);
    return copy;
  }
}
