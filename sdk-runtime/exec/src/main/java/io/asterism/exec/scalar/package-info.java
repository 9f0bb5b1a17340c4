/** Runs scalars and the methods that return rows, for any engine. */
@NullMarked
package io.asterism.exec.scalar;

import org.jspecify.annotations.NullMarked;
