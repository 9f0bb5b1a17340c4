package io.asterism.planner.engine;

/** A SQL engine, found by {@link ServiceLoader}. */
public interface Engine {
  /**
   * The stack for a thread that hands SQL to an engine, whose native parser would overflow a usual
   * one. Only the part that is used takes memory.
   */
  long STACK_BYTES = 128L << 20;

  /** Returns the name that the {@code engine} setting chooses it by. */
  String name();

  /** Says whether its sessions keep to {@link Settings#confinement}. */
  default boolean canConfine() {
    return false;
  }

  EngineSession open(Settings settings);
}
