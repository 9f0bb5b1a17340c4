/** Turns a statement into SQL for the engine, with a plan in the place of each call. */
@NullMarked
package io.asterism.planner.plan;

import org.jspecify.annotations.NullMarked;
