/** Sources, which run as row functions over the numbers of their splits. */
@NullMarked
package io.asterism.exec.source;

import org.jspecify.annotations.NullMarked;
