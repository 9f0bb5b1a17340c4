/** {@code read_xlsx}, a source over Excel workbooks. */
@NullMarked
package io.asterism.samples.xlsx;

import org.jspecify.annotations.NullMarked;
