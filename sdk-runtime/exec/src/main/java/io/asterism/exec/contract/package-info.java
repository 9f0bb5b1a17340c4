/**
 * The runtime's side of the contract: constructs a function for a call and records what it asks.
 */
@NullMarked
package io.asterism.exec.contract;

import org.jspecify.annotations.NullMarked;
