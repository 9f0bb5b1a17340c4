package io.asterism.spark.executor;

import java.io.Serializable;
import java.util.UUID;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * Names one run of a call, and tells executors when it ends. Spark has no message for that, but it
 * closes the value of a broadcast in each executor that drops it.
 *
 * @param notice null if the tasks run in the driver's process
 */
public record CallLife(String id, @Nullable Broadcast<Notice> notice) implements Serializable {
  /** It is not a record, which Kryo cannot carry. */
  static final class Notice implements AutoCloseable, Serializable {
    private static final long serialVersionUID = 1L;
    private final String id;

    Notice(String id) {
      this.id = id;
    }

    @Override
    public void close() {
      ExecutorCall.end(id);
    }
  }

  public static CallLife begin(JavaSparkContext spark) {
    String id = UUID.randomUUID().toString();
    return new CallLife(id, spark.isLocal() ? null : spark.broadcast(new Notice(id)));
  }

  ExecutorCall join(CallWork work) {
    // Reading the broadcast is what puts it into this executor.
    return ExecutorCall.join(notice == null ? id : notice.value().id, work);
  }

  /** On the driver: has every process close the call's shared values. */
  public void end() {
    ExecutorCall.end(id);
    if (notice != null) {
      notice.unpersist(false);
    }
  }
}
