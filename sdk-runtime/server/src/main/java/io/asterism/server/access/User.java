package io.asterism.server.access;

import java.util.Set;

/** A user as the user file had them at one moment. {@link Users#current} looks again. */
public record User(String name, Set<Right> rights, Verifier verifier) {
  public User {
    rights = Set.copyOf(rights);
  }

  public boolean may(Right right) {
    return rights.contains(right)
        || rights.contains(Right.ADMINISTER)
        || (right == Right.READ && rights.contains(Right.QUERY));
  }
}
