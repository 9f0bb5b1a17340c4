/**
 * Runs installed aggregates as two calls. A row function maps rows into a bounded table of states;
 * the engine orders the saved states by key; a partition function reduces and finishes them.
 */
@NullMarked
package io.asterism.exec.aggregate;

import org.jspecify.annotations.NullMarked;
