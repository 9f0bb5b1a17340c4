package io.asterism.spark.executor;

import io.asterism.api.SqlType;
import io.asterism.data.BatchBytes;
import io.asterism.data.BatchLimits;
import io.asterism.data.Spool;
import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.apache.spark.broadcast.Broadcast;

/**
 * All the rows of a DIMENSION input.
 *
 * @param packs plain arrays, which any serializer that Spark is set to can carry
 */
public record Dimension(Broadcast<byte[][]> packs, List<SqlType> types) implements Serializable {
  /** The tasks of an executor share one unpacked copy, for as long as Spark keeps the packs. */
  private static final Map<Object, Spool> UNPACKED =
      Collections.synchronizedMap(new WeakHashMap<>());

  Spool spool() {
    byte[][] all = packs.value();
    return UNPACKED.computeIfAbsent(
        all,
        unused -> {
          // It never spills, so the folder is not used.
          Spool spool = new Spool(BatchLimits.onHeap(Integer.MAX_VALUE));
          Stream.of(all).forEach(pack -> spool.add(BatchBytes.unpack(List.of(pack), types)));
          return spool;
        });
  }
}
