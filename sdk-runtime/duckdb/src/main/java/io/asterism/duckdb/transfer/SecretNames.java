package io.asterism.duckdb.transfer;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The objects that one of our SQL functions can be pointed at. Each has a random name, so that no
 * session can reach those of another.
 */
public final class SecretNames<T> {
  private final String function;
  private final Map<String, T> open = new ConcurrentHashMap<>();

  public SecretNames(String function) {
    this.function = function;
  }

  /** Returns the object's new name, which SQL can have in quotes as it is. */
  public String add(T object) {
    String name = UUID.randomUUID().toString();
    open.put(name, object);
    return name;
  }

  public T find(String name) {
    T object = open.get(name);
    if (object == null) {
      throw new IllegalArgumentException(function + " is for Asterism's own use");
    }
    return object;
  }

  public void remove(String name) {
    open.remove(name);
  }

  int size() {
    return open.size();
  }
}
