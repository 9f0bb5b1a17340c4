/**
 * What a function can reach besides its rows: installed files, secrets, values that outlive a
 * statement, and the log.
 */
@NullMarked
package io.asterism.exec.environment;

import org.jspecify.annotations.NullMarked;
