/**
 * Gives PostgreSQL's type names and literals the meaning that they have in PostgreSQL, where the
 * engine would read the same text in another way. {@link
 * io.asterism.server.wire.translation.Translator} is the entry point.
 */
@NullMarked
package io.asterism.server.wire.translation;

import org.jspecify.annotations.NullMarked;
