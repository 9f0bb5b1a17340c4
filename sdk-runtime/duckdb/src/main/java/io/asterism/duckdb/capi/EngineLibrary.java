package io.asterism.duckdb.capi;

import com.sun.jna.FunctionMapper;
import com.sun.jna.Library;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.duckdb.DuckDBDatabaseMetaData;

/** Finds and loads the native library that comes with DuckDB's JDBC driver. */
final class EngineLibrary {
  /** The release of duckdb_jdbc whose signatures {@link CApi} declares. */
  static final String DRIVER_VERSION = "2.0.0.1";

  /** Lazy binding. The library's symbols stay private, in case the program loads another DuckDB. */
  private static final int RTLD_LAZY = 1;

  private static final int RTLD_LOCAL_ON_MACOS = 4;

  private static final Class<?> DRIVER = DuckDBDatabaseMetaData.class;

  private EngineLibrary() {}

  static NativeLibrary load() {
    FunctionMapper prefix = (library, method) -> "duckdb_v2_" + method.getName();
    int flags =
        Platform.isWindows() ? -1 : RTLD_LAZY | (Platform.isMac() ? RTLD_LOCAL_ON_MACOS : 0);
    Map<String, Object> options =
        Map.of(Library.OPTION_FUNCTION_MAPPER, prefix, Library.OPTION_OPEN_FLAGS, flags);
    String system = Platform.isWindows() ? "windows" : Platform.isMac() ? "macos" : "linux";
    String name = "libduckdb_java.so_" + system + (Platform.isARM() ? "_arm64" : "_amd64");
    try (InputStream packed = DRIVER.getResourceAsStream("/" + name)) {
      return packed == null ? loadBesideDriver(name, options) : unpackAndLoad(packed, options);
    } catch (IOException | URISyntaxException e) {
      throw new UnsatisfiedLinkError(String.valueOf(e.getMessage()));
    }
  }

  /** The distribution keeps the library beside the driver's jar, to save unpacking it each time. */
  private static NativeLibrary loadBesideDriver(String name, Map<String, Object> options)
      throws URISyntaxException {
    Path jar = Path.of(DRIVER.getProtectionDomain().getCodeSource().getLocation().toURI());
    return NativeLibrary.getInstance(jar.resolveSibling(name).toString(), options);
  }

  private static NativeLibrary unpackAndLoad(InputStream packed, Map<String, Object> options)
      throws IOException {
    File file = Files.createTempFile("asterism-duckdb", ".so").toFile();
    try {
      try (OutputStream out = Files.newOutputStream(file.toPath())) {
        packed.transferTo(out);
      }
      return NativeLibrary.getInstance(file.getAbsolutePath(), options);
    } finally {
      // A loaded library needs its file no longer, except on Windows.
      if (!file.delete()) {
        file.deleteOnExit();
      }
    }
  }
}
