package io.asterism.exec.shuffle;

import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.BatchSource;
import io.asterism.data.HeapShare;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings together the rows of a call's keyed inputs, within one process. Most come out as {@link
 * #next} parts, which any thread may sort and read. The {@link #rest} come as one sorted stream for
 * each input: all of a small input, so that it keeps the order of its keys, and otherwise the
 * buckets that are too large to sort on the heap.
 */
public final class Shuffle implements AutoCloseable {
  private static final int BATCHES_PER_ROUND = 4;
  private static final int ROWS_PER_BUCKET_IN_A_ROUND = 64;
  private static final int LEAST_BUCKETS = 4;
  private static final int BUFFERS_PER_PART = 2;

  /** These keep every array of a sort within an int. Past them the engine sorts, on every core. */
  private static final int MOST_BATCHES_PER_BUCKET = 1024;

  private static final long MOST_BYTES_PER_BUCKET = 3L << 30;

  /**
   * Some whole partitions.
   *
   * @param inputs each sorts its rows when it is first read
   */
  public record Part(List<BatchSource> inputs, int rows) {}

  private final List<UnsortedSource> sources;
  private final BatchLimits limits;

  /** What each vworker may take to sort a part, without asking for it. */
  private final long bytesPerSort;

  private final int count;
  private final int vworkers;
  private final Runnable checkIn;
  private final HeapShare largeSorts;
  private final List<Buckets> inputs = new ArrayList<>();
  private final BitSet oversized = new BitSet();
  private final List<BatchSource> rest = new ArrayList<>();
  private int nextBucket;

  /** Prepares a shuffle; {@code checkIn} is run now and then, and may throw to end a long sort. */
  public Shuffle(List<UnsortedSource> sources, int vworkers, BatchLimits limits, Runnable checkIn) {
    this.vworkers = vworkers;
    this.checkIn = checkIn;
    largeSorts = new HeapShare(limits);
    this.sources = sources;
    this.limits = limits;
    bytesPerSort =
        Math.min(BUFFERS_PER_PART * limits.bufferBytes(), limits.heldBytes() / 2 / vworkers);
    count =
        Math.max(
            LEAST_BUCKETS, BATCHES_PER_ROUND * limits.batchRows() / ROWS_PER_BUCKET_IN_A_ROUND);
  }

  /** Reads every source to its end, telling a listener of each batch and its source's index. */
  public void read(ObjIntConsumer<Batch> listener) {
    List<List<Batch>> undivided = new ArrayList<>();
    for (UnsortedSource source : sources) {
      inputs.add(new Buckets(source.ordering().grouping(), count, limits));
      undivided.add(readRounds(undivided.size(), listener));
      for (int i = 0; i < inputs.size() && !isSmall(); i++) {
        List<Batch> last = undivided.set(i, List.of());
        if (!last.isEmpty()) {
          add(inputs.get(i), inputs.get(i).divide(last));
        }
      }
    }
    if (isSmall()) {
      nextBucket = count;
      undivided.forEach(rows -> rest.add(sorted(rest.size(), () -> rows)));
    } else {
      setOversizedAside();
    }
  }

  private boolean isSmall() {
    return inputs.stream().allMatch(Buckets::isEmpty);
  }

  /** Adds each full round to the buckets, and returns the rows after the last. */
  private List<Batch> readRounds(int input, ObjIntConsumer<Batch> listener) {
    BatchSource source = sources.get(input);
    Buckets buckets = inputs.get(input);
    List<Batch> round = new ArrayList<>();
    long rows = 0;
    long bytes = 0;
    try (Divider divider = new Divider(vworkers, limits, divided -> add(buckets, divided))) {
      for (Batch batch = source.next(); batch != null; batch = source.next()) {
        listener.accept(batch, input);
        round.add(batch);
        rows += batch.size();
        bytes += batch.byteSize();
        if (rows >= (long) BATCHES_PER_ROUND * limits.batchRows()
            || bytes >= limits.bufferBytes()) {
          List<Batch> full = List.copyOf(round);
          divider.add(() -> buckets.divide(full), bytes);
          round.clear();
          rows = 0;
          bytes = 0;
        }
      }
      divider.finish();
    }
    return round;
  }

  private void add(Buckets buckets, Divided round) {
    if (!buckets.add(round)) {
      inputs.forEach(Buckets::spill);
    }
  }

  private void setOversizedAside() {
    List<Integer> large =
        IntStream.range(0, count)
            .filter(bucket -> bytesToSort(bucket) > bytesPerSort || isPastAnyHeap(bucket))
            .boxed()
            .sorted(Comparator.comparingLong(this::bytesToSort).reversed())
            .toList();
    if (!large.isEmpty() && inputs.stream().anyMatch(Buckets::hasSpilled)) {
      inputs.forEach(Buckets::spill);
    }
    // A vworker sorts one at a time, so room for the largest few is room for all.
    int reserved = 0;
    for (int bucket : large) {
      if (isPastAnyHeap(bucket)
          || (reserved < vworkers && !largeSorts.takeIfFree(bytesToSort(bucket)))) {
        oversized.set(bucket);
      } else {
        reserved++;
      }
    }
    for (Buckets input : inputs) {
      BatchSource unsorted = input.stream(oversized).merged();
      rest.add(oversized.isEmpty() ? unsorted : sources.get(rest.size()).sortInEngine(unsorted));
    }
  }

  private boolean isPastAnyHeap(int bucket) {
    return rows(bucket) > (long) MOST_BATCHES_PER_BUCKET * limits.batchRows()
        || bytesToSort(bucket) > MOST_BYTES_PER_BUCKET;
  }

  private long rows(int bucket) {
    return inputs.stream().mapToLong(input -> input.rows(bucket)).sum();
  }

  /** Counts a bucket's rows as they come from disk, and again as they are joined. */
  private long bytesToSort(int bucket) {
    return 2 * inputs.stream().mapToLong(input -> input.bytes(bucket)).sum()
        + Ordering.bytesToSort(rows(bucket));
  }

  /** Returns the next part, of about so many rows unless one bucket has more, or null. */
  public @Nullable Part next(int wantedRows) {
    while (nextBucket < count) {
      int from = oversized.nextClearBit(nextBucket);
      long rows = 0;
      long bytes = 0;
      for (nextBucket = from; nextBucket < count && !oversized.get(nextBucket); nextBucket++) {
        bytes += bytesToSort(nextBucket);
        if (rows > 0 && (rows + rows(nextBucket) > wantedRows || bytes > bytesPerSort)) {
          break;
        }
        rows += rows(nextBucket);
      }
      if (rows > 0) {
        return part(from, nextBucket, (int) rows);
      }
    }
    return null;
  }

  private Part part(int from, int to, int rows) {
    List<BatchSource> sorted = new ArrayList<>();
    for (Buckets input : inputs) {
      sorted.add(sorted(sorted.size(), () -> input.pieces(from, to)));
    }
    return new Part(sorted, rows);
  }

  private BatchSource sorted(int input, Supplier<List<Batch>> rows) {
    return BatchSource.lazy(() -> sources.get(input).ordering().sort(rows.get(), limits, checkIn));
  }

  /** Returns, for each input, the rows of the keys that are in no part. */
  public List<BatchSource> rest() {
    return rest;
  }

  @Override
  public void close() {
    largeSorts.close();
    inputs.forEach(Buckets::close);
  }
}
