/**
 * Calls a {@code SqlFunction} method or a lambda with values from columns, without reflection for
 * each row.
 */
@NullMarked
package io.asterism.exec.method;

import org.jspecify.annotations.NullMarked;
