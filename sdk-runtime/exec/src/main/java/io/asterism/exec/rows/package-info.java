/**
 * Calls a function over ordered batches, on one thread: the cursors and the emitter that it is
 * given, partition boundaries and the cogroup merge. Every engine runs functions through this.
 */
@NullMarked
package io.asterism.exec.rows;

import org.jspecify.annotations.NullMarked;
