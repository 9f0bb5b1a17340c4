/**
 * Backs a home up into one file, and restores it. A database that a server has open is copied by
 * that server, at the request of a process that can read the home.
 */
@NullMarked
package io.asterism.server.backup;

import org.jspecify.annotations.NullMarked;
