package io.asterism.spark;

import io.asterism.planner.engine.Engine;
import io.asterism.planner.engine.EngineSession;
import io.asterism.planner.engine.Settings;

/**
 * The engine that runs statements on Spark. It mentions none of Spark's classes, because it is
 * loaded whichever engine a program asks for, and whichever Spark it has.
 */
public final class SparkEngine implements Engine {
  @Override
  public String name() {
    return Settings.SPARK;
  }

  @Override
  public EngineSession open(Settings settings) {
    SparkVersion.require();
    return SparkApplication.connect(settings);
  }
}
