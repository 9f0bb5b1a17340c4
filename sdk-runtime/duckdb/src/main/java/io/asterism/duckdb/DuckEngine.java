package io.asterism.duckdb;

import io.asterism.planner.engine.Engine;
import io.asterism.planner.engine.EngineSession;
import io.asterism.planner.engine.Settings;

/** Opens sessions on DuckDB, in this process. */
public final class DuckEngine implements Engine {
  @Override
  public String name() {
    return "duckdb";
  }

  @Override
  public boolean canConfine() {
    return true;
  }

  @Override
  public EngineSession open(Settings settings) {
    Database database = Database.acquire(settings);
    try {
      return new DuckSession(database, settings);
    } catch (RuntimeException | Error e) {
      database.release();
      throw e;
    }
  }
}
