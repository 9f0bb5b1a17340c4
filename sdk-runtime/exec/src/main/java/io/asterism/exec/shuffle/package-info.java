/**
 * Brings each key's rows together, in order. Rows are divided by the hash of their key into parts
 * that fit a cache, and each part is sorted by the thread that is about to run the function on it.
 * Both engines use it, and sort for themselves only what does not fit the heap.
 */
@NullMarked
package io.asterism.exec.shuffle;

import org.jspecify.annotations.NullMarked;
