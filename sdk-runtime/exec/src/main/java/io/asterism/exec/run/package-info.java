/**
 * Runs a call in parallel within this process. A feeder thread turns the inputs into shares,
 * vworker threads run the function over them, and the engine takes their output. Every queue
 * between them is bounded.
 */
@NullMarked
package io.asterism.exec.run;

import org.jspecify.annotations.NullMarked;
