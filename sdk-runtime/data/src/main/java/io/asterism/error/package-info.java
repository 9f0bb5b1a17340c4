/** How a statement fails: one exception, with a SQLSTATE and a position in the user's text. */
@NullMarked
package io.asterism.error;

import org.jspecify.annotations.NullMarked;
