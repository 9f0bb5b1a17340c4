package io.asterism.duckdb.capi;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** One column of a chunk that a table function fills. It is valid only within the callback. */
public final class OutputVector {
  // The engine compares short strings as whole words, so their unused bytes must be zero.
  private static final long[] PREFIX_MASKS = masks(-Integer.BYTES);
  private static final long[] REST_MASKS = masks(Integer.BYTES);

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
        strings.putLong(entry, length | (word(bytes, start) << Integer.SIZE));
        strings.putLong(entry + Long.BYTES, copy + start);
      } else {
        boolean nearEnd = start > bytes.length - Vector.LONGEST_INLINE;
        byte[] from =
            nearEnd ? Arrays.copyOfRange(bytes, start, start + Vector.LONGEST_INLINE) : bytes;
        int at = nearEnd ? 0 : start;
        strings.putLong(entry, length | (word(from, at) << Integer.SIZE & PREFIX_MASKS[length]));
        strings.putLong(entry + Long.BYTES, word(from, at + Integer.BYTES) & REST_MASKS[length]);
      }
    }
  }

  /** Returns eight bytes as a little-endian word, which is the order of all our platforms. */
  private static long word(byte[] bytes, int start) {
    return (long) Vector.LONG_IN_BYTES.get(bytes, start);
  }

  /** Returns, for each length of a short string, which bytes of a word are the string's. */
  private static long[] masks(int firstByteOfWord) {
    long[] masks = new long[Vector.LONGEST_INLINE + 1];
    for (int length = 0; length < masks.length; length++) {
      int bytes = Math.max(0, length - firstByteOfWord);
      masks[length] = bytes >= Long.BYTES ? -1 : (1L << (bytes * Byte.SIZE)) - 1;
    }
    return masks;
  }

  /** Copies bytes to memory that the vector owns, and returns their address. */
  private long copyOf(byte[] bytes, int start, int length) {
    long arena = Frame.get((result, failure) -> CApi.vector_get_arena(handle, result, failure));
    long copy = Frame.get((result, failure) -> CApi.arena_allocate(arena, length, result, failure));
    NativeMemory.view(copy, length).put(bytes, start, length);
    return copy;
  }
}
