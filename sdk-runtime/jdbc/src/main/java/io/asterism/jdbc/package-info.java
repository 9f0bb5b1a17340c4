/**
 * The JDBC driver, {@code jdbc:asterism:}, through which a Java program embeds Asterism. It adapts
 * a session to JDBC and knows no engine.
 */
@NullMarked
package io.asterism.jdbc;

import org.jspecify.annotations.NullMarked;
