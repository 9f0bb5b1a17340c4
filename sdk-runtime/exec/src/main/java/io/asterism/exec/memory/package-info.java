/**
 * Keeps a process alive when memory is short: statements wait their turn, and a function that fills
 * the heap is stopped.
 */
@NullMarked
package io.asterism.exec.memory;

import org.jspecify.annotations.NullMarked;
