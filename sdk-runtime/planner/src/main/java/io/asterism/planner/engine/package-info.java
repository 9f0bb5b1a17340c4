/** What the runtime needs from a SQL engine, which does all the relational work. */
@NullMarked
package io.asterism.planner.engine;

import org.jspecify.annotations.NullMarked;
