/** Takes a user's statements, and sends each to the engine as it is or through the planner. */
@NullMarked
package io.asterism.session;

import org.jspecify.annotations.NullMarked;
