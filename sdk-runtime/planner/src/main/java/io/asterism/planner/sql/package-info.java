/**
 * Reads just enough SQL to find our own forms in it: tokens, statements, the places where a table
 * can stand, and calls. Everything else is left for the engine to parse.
 */
@NullMarked
package io.asterism.planner.sql;

import org.jspecify.annotations.NullMarked;
