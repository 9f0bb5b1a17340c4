package io.asterism.exec.rows;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The distinct warnings of one key under {@code exec_by}. */
public final class KeyWarnings {
  private static final int MOST = 20;

  private final Set<String> messages = new LinkedHashSet<>();

  public void add(String message) {
    if (messages.size() < MOST) {
      messages.add(message);
    }
  }

  /** Returns the warnings in the order given, and forgets them. */
  public List<String> take() {
    if (messages.isEmpty()) {
      return List.of();
    }
    List<String> taken = messages.stream().map(String::valueOf).toList();
    messages.clear();
    return taken;
  }
}
