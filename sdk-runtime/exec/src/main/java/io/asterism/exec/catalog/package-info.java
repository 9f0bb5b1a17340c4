/** Finds functions by name. */
@NullMarked
package io.asterism.exec.catalog;

import org.jspecify.annotations.NullMarked;
