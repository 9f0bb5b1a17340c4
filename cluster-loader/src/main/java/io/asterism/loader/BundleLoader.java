package io.asterism.loader;

import static java.util.Objects.requireNonNull;

import io.asterism.api.FunctionProvider;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Loads one version of one bundle. */
public final class BundleLoader extends URLClassLoader {
  static {
    registerAsParallelCapable();
  }

  private volatile boolean gaveOutUrls;
  private volatile @Nullable TemporaryCopy logProvider;

  /** The generated provider's jar comes first. */
  BundleLoader(String bundle, List<Path> jars) throws IOException {
    super(bundle, urls(jars), HostClasses.LOADER);
  }

  private static URL[] urls(List<Path> jars) throws IOException {
    URL[] urls = new URL[jars.size()];
    for (int i = 0; i < urls.length; i++) {
      // A resource's URL ends the jar's path at the first "!/".
      urls[i] = URI.create(jars.get(i).toUri().toString().replace("!", "%21")).toURL();
    }
    return urls;
  }

  /**
   * Adds SLF4J's provider for {@code java.util.logging}, if the bundle has SLF4J and no provider
   * that its version would find. The host's SLF4J cannot be shared: it may be another version.
   */
  void provideLogging() throws IOException {
    String jar;
    if (has("org/slf4j/helpers/LegacyAbstractLogger.class")) {
      jar = has("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") ? null : "slf4j-2.jar";
    } else {
      // The betas of 1.8 fit neither provider.
      boolean isVersion1 =
          has("org/slf4j/LoggerFactory.class") && !has("org/slf4j/spi/SLF4JServiceProvider.class");
      jar = isVersion1 && !has("org/slf4j/impl/StaticLoggerBinder.class") ? "slf4j-1.jar" : null;
    }
    if (jar != null) {
      try (InputStream packed = requireNonNull(BundleLoader.class.getResourceAsStream(jar), jar)) {
        TemporaryCopy copy = new TemporaryCopy(jar, file -> Files.copy(packed, file));
        logProvider = copy;
        addURL(urls(List.of(copy.path()))[0]);
      }
    }
  }

  private boolean has(String resource) {
    return super.findResource(resource) != null;
  }

  /** Loads and links a function's class. None of its code runs. */
  Class<?> function(String className) throws StoreException {
    try {
      // Only the first provider is ours; the bundle's jars may bring others.
      FunctionProvider provider =
          ServiceLoader.load(FunctionProvider.class, this).findFirst().orElseThrow();
      Class<?> function =
          provider.getFunctions().stream()
              .filter(type -> type.getName().equals(className))
              .findFirst()
              .orElseThrow();
      // Reflection links the class, so that what it lacks is reported here.
      var unused = function.getConstructors();
      return function;
    } catch (UnsupportedClassVersionError e) {
      throw new StoreException(
          "Bundle %s needs a newer Java than this runtime's %d. Compile it and its dependencies with --release %<d. %s"
              .formatted(getName(), Runtime.version().feature(), e.getMessage()),
          e);
    } catch (LinkageError | ServiceConfigurationError | SecurityException e) {
      throw new StoreException(
          "Java cannot load the classes of bundle %s: %s. Build it again from clean sources, with all its dependencies."
              .formatted(getName(), e),
          e);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    if (AsterApi.owns(name.replace('.', '/'))) {
      throw new ClassNotFoundException(name + " is not in aster-compat");
    }
    try {
      return super.findClass(name);
    } catch (ClassNotFoundException e) {
      // A host can name its own provider in this property, which the bundle's SLF4J reads too.
      if (!name.equals(System.getProperty("slf4j.provider"))) {
        throw e;
      }
      Class<?> service = loadClass("org.slf4j.spi.SLF4JServiceProvider");
      return ServiceLoader.load(service, this).stream().findFirst().orElseThrow(() -> e).type();
    }
  }

  @Override
  public @Nullable URL findResource(String name) {
    gaveOutUrls = true;
    return super.findResource(name);
  }

  @Override
  public Enumeration<URL> findResources(String name) throws IOException {
    gaveOutUrls |= !name.endsWith(FunctionProvider.class.getName());
    return super.findResources(name);
  }

  @Override
  public void close() throws IOException {
    TemporaryCopy deleted = logProvider;
    try (deleted) {
      super.close();
      if (gaveOutUrls) {
        closeCachedJars();
      }
    }
  }

  private void closeCachedJars() throws IOException {
    // Opening a resource's URL puts its jar in a cache of the JDK's, which closing a loader misses.
    for (URL jar : getURLs()) {
      for (String variant : List.of("", "#runtime")) {
        URL root = URI.create("jar:" + jar + "!/" + variant).toURL();
        ((JarURLConnection) root.openConnection()).getJarFile().close();
      }
    }
  }
}
