package io.asterism.exec.environment;

import java.util.Optional;

/** Gives the values of secrets. Any thread may ask. */
@FunctionalInterface
public interface SecretSource {
  /** Returns the value of a secret, if it is set. The name has been checked. */
  Optional<String> find(String name);
}
