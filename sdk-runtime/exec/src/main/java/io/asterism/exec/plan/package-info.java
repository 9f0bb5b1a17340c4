/**
 * The plan of one call, as plain serializable data without SQL. The planner makes it, and whichever
 * process runs the call binds it to its own functions.
 */
@NullMarked
package io.asterism.exec.plan;

import org.jspecify.annotations.NullMarked;
