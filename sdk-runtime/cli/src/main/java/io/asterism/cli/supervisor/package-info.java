/**
 * Keeps {@code act serve} up. A small JVM, the {@link io.asterism.cli.supervisor.Supervisor},
 * starts the server as its engine process, and replaces that process when it crashes or freezes.
 */
@NullMarked
package io.asterism.cli.supervisor;

import org.jspecify.annotations.NullMarked;
