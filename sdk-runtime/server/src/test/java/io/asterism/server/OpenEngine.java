package io.asterism.server;

import io.asterism.duckdb.DuckEngine;
import io.asterism.planner.engine.Engine;
import io.asterism.planner.engine.EngineSession;
import io.asterism.planner.engine.Settings;

/** The embedded engine, without its promise to confine. */
public final class OpenEngine implements Engine {
  @Override
  public String name() {
    return "open";
  }

  @Override
  public EngineSession open(Settings settings) {
    return new DuckEngine().open(settings);
  }
}
