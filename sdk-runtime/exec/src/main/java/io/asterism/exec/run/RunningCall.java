package io.asterism.exec.run;

import io.asterism.data.BatchSource;

/** The output of a call, as an engine reads it. Closing it closes the call's inputs. */
public interface RunningCall extends BatchSource {
  /** Starts the call, and waits until its inputs have been sorted or it has failed. */
  void awaitInputs();
}
