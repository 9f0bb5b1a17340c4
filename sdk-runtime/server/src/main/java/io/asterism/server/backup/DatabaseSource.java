package io.asterism.server.backup;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;

/** A database that is being backed up, in this process or in a server's. */
interface DatabaseSource extends Closeable {
  /** Fixes the state that is copied. This is quick. */
  void takeSnapshot() throws IOException;

  /** Writes a database file with that state. */
  void writeTo(OutputStream out) throws IOException;
}
