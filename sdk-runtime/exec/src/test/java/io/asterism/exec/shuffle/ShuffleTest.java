package io.asterism.exec.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.SqlType;
import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.BatchSource;
import io.asterism.data.Column;
import io.asterism.data.HeapShare;
import io.asterism.data.Values;
import io.asterism.exec.plan.SortKey;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the shuffle with sorting lists. A row is a key, a value to order by, and a number. */
class ShuffleTest {
  private static final int ROWS_PER_CHUNK = 50;
  private static final List<SqlType> TYPES =
      List.of(SqlType.bigint(), SqlType.doublePrecision(), SqlType.varchar());

  @TempDir Path folder;
  private int engineSorts;

  private record Row(@Nullable Object key, @Nullable Object value, long number) {}

  /** What a test shuffles, and the order that it expects. */
  private record Shape(SqlType key, SqlType value, SortKey sort) {
    List<SqlType> types() {
      return List.of(key, value, SqlType.bigint());
    }

    Ordering ordering() {
      return new Ordering(List.of(0), List.of(sort), List.of(0, 1, 2));
    }

    Comparator<Row> comparator() {
      Comparator<Object> values = ShuffleTest::compare;
      Comparator<Object> directed = sort.ascending() ? values : values.reversed();
      return Comparator.comparing(Row::key, Comparator.nullsLast(values))
          .thenComparing(
              Row::value,
              sort.nullsFirst() ? Comparator.nullsFirst(directed) : Comparator.nullsLast(directed));
    }

    Batch batch(List<Row> rows) {
      return Batch.of(
          types().stream().map(type -> new ColumnDefinition("c", type)).toList(),
          rows.stream().map(row -> Arrays.asList(row.key, row.value, row.number)).toList());
    }
  }

  private static int compare(Object left, Object right) {
    if (left instanceof String text) {
      return Arrays.compareUnsigned(
          text.getBytes(StandardCharsets.UTF_8), ((String) right).getBytes(StandardCharsets.UTF_8));
    }
    return left instanceof Long whole
        ? whole.compareTo((Long) right)
        : ((Double) left).compareTo((Double) right);
  }

  private record Chunk(Batch batch) implements EngineRows {
    @Override
    public int size() {
      return batch.size();
    }

    @Override
    public int appendTo(Column[] columns, int from, int to, long bytes) {
      for (int i = 0; i < columns.length; i++) {
        columns[i].appendRange(batch.column(i), from, to);
      }
      return to;
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, 60);
  }

  /**
   * Returns the values of a type by their numbers: close together, or far apart, or alike at first.
   */
  private static IntFunction<Object> values(SqlType type, Random random) {
    long step = List.of(1L, -3L, 0x9E3779B97F4A7C15L).get(random.nextInt(3));
    String start = "é".repeat(List.of(0, 3, 100).get(random.nextInt(3)));
    return switch (type.getKind()) {
      case BIGINT -> n -> n * step;
      case VARCHAR -> n -> start + (n == 0 ? "" : Long.toString(n * step, 36));
      default -> n -> n == 0 ? Double.NaN : n * step / 7.0;
    };
  }

  private static List<Row> randomRows(Shape shape, int count, Random random) {
    int keys = List.of(1, 5, 300, 100_000).get(random.nextInt(4));
    int distinct = List.of(3, 100_000).get(random.nextInt(2));
    double nulls = List.of(0.0, 0.1).get(random.nextInt(2));
    IntFunction<Object> key = values(shape.key, random);
    IntFunction<Object> value = values(shape.value, random);
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      rows.add(
          new Row(
              random.nextDouble() < nulls ? null : key.apply(random.nextInt(keys)),
              random.nextDouble() < nulls ? null : value.apply(random.nextInt(distinct)),
              i));
    }
    return rows;
  }

  private static Shape randomShape(Random random) {
    return new Shape(
        TYPES.get(random.nextInt(TYPES.size())),
        TYPES.get(random.nextInt(TYPES.size())),
        new SortKey(1, random.nextBoolean(), random.nextBoolean()));
  }

  private ShuffledInput add(Shuffle shuffle, Shape shape, List<Row> rows, boolean sideBySide) {
    ShuffledInput input =
        shuffle.addInput(
            shape.ordering(),
            shape.types(),
            unsorted -> {
              engineSorts++;
              List<Row> sorted = read(unsorted);
              sorted.sort(shape.comparator().thenComparing(Row::number));
              return BatchSource.of(List.of(shape.batch(sorted)));
            });
    IntStream starts = IntStream.iterate(0, at -> at < rows.size(), at -> at + ROWS_PER_CHUNK);
    List<Chunk> chunks =
        starts
            .mapToObj(at -> rows.subList(at, Math.min(rows.size(), at + ROWS_PER_CHUNK)))
            .map(some -> new Chunk(shape.batch(some)))
            .toList();
    (sideBySide ? chunks.parallelStream() : chunks.stream()).forEach(input::add);
    return input;
  }

  private static List<Row> read(BatchSource source) {
    List<Row> rows = new ArrayList<>();
    for (Batch batch = source.next(); batch != null; batch = source.next()) {
      for (int i = batch.from(); i < batch.to(); i++) {
        rows.add(
            new Row(
                Values.get(batch.column(0), i),
                Values.get(batch.column(1), i),
                batch.column(2).longs()[i]));
      }
    }
    return rows;
  }

  /** Returns each part's rows for each input, and last the rows that are in no part. */
  private static List<List<List<Row>>> shares(Shuffle shuffle, List<ShuffledInput> inputs) {
    shuffle.endInputs();
    shuffle.begin(() -> {});
    List<List<List<Row>>> shares = new ArrayList<>();
    for (Shuffle.Part part = shuffle.next(200); part != null; part = shuffle.next(200)) {
      shares.add(part.inputs().stream().map(ShuffleTest::read).toList());
    }
    shares.add(inputs.stream().map(ShuffleTest::read).toList());
    inputs.forEach(ShuffledInput::close);
    return shares;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void eachKeyOfEveryInputComesInOneShareAndInOrder(long seed) {
    Random random = new Random(seed * 7919);
    Shape shape = randomShape(random);
    boolean sideBySide = random.nextBoolean();
    BatchLimits limits =
        new BatchLimits(128, 1 << 16, random.nextBoolean() ? 1 << 17 : 1 << 26, folder);
    List<List<Row>> added = new ArrayList<>();
    List<ShuffledInput> inputs = new ArrayList<>();
    List<List<List<Row>>> shares;
    try (Shuffle shuffle = new Shuffle(2, limits)) {
      for (int left = 1 + random.nextInt(2); left > 0; left--) {
        added.add(randomRows(shape, List.of(0, 1, 400, 6000, 6000).get(random.nextInt(5)), random));
        inputs.add(add(shuffle, shape, added.get(added.size() - 1), sideBySide));
      }
      shares = shares(shuffle, inputs);
    }

    Comparator<Row> order =
        sideBySide ? shape.comparator() : shape.comparator().thenComparing(Row::number);
    Set<@Nullable Object> earlierKeys = new HashSet<>();
    for (List<List<Row>> share : shares) {
      Set<@Nullable Object> keys = new HashSet<>();
      for (List<Row> rows : share) {
        assertThat(rows).isSortedAccordingTo(order);
        rows.forEach(row -> keys.add(row.key));
      }
      assertThat(keys).noneMatch(earlierKeys::contains);
      earlierKeys.addAll(keys);
    }
    for (int i = 0; i < added.size(); i++) {
      int input = i;
      assertThat(
              shares.stream()
                  .flatMap(share -> share.get(input).stream())
                  .sorted(Comparator.comparing(Row::number))
                  .toList())
          .isEqualTo(added.get(i));
    }
    assertThat(folder).isEmptyDirectory();
  }

  private static final Shape NUMBERS =
      new Shape(SqlType.bigint(), SqlType.bigint(), new SortKey(1, true, false));

  private static List<Row> numbers(int count, int keys) {
    return LongStream.range(0, count).mapToObj(n -> new Row(n % keys, -n, n)).toList();
  }

  @Test
  void aSmallInputComesWholeInTheOrderOfItsKeys() {
    try (Shuffle shuffle = new Shuffle(2, new BatchLimits(128, 1 << 16, 1 << 26, folder))) {
      List<Row> rows = numbers(511, 100);

      assertThat(shares(shuffle, List.of(add(shuffle, NUMBERS, rows, true))))
          .containsExactly(List.of(rows.stream().sorted(NUMBERS.comparator()).toList()));
    }
  }

  @Test
  void longValuesOfOneKeyArePickedFromTheirPieces() {
    Shape shape = new Shape(SqlType.bigint(), SqlType.varchar(), new SortKey(1, true, false));
    List<Row> rows =
        LongStream.range(0, 3000).mapToObj(n -> new Row(7L, "x".repeat(1000) + n, n)).toList();
    Ordering byNumber =
        new Ordering(List.of(0), List.of(new SortKey(2, false, false)), List.of(0, 1, 2));
    List<Batch> pieces =
        List.of(shape.batch(rows).slice(0, 1000), shape.batch(rows).slice(1000, 3000));

    assertThat(read(byNumber.sort(pieces, BatchLimits.onHeap(700), () -> {})))
        .isEqualTo(rows.stream().sorted(Comparator.comparing(Row::number).reversed()).toList());
  }

  @Test
  void onlyABucketTooLargeForTheHeapIsSortedByTheEngine() {
    for (int keys : new int[] {10_000, 1}) {
      try (Shuffle shuffle = new Shuffle(1, new BatchLimits(1024, 1 << 16, 1 << 18, folder))) {
        var unused = shares(shuffle, List.of(add(shuffle, NUMBERS, numbers(20_000, keys), false)));

        assertThat(engineSorts).isEqualTo(keys == 1 ? 1 : 0);
      }
    }
  }

  @Test
  void shufflesThatWaitShareOneBudgetAndGiveItBack() {
    BatchLimits limits = new BatchLimits(128, 1 << 20, 1 << 18, folder);
    List<Shuffle> waiting = new ArrayList<>();
    try (HeapShare other = new HeapShare(limits.withoutBuffer())) {
      for (int i = 0; i < 10; i++) {
        waiting.add(new Shuffle(1, limits));
        var unused = add(waiting.get(i), NUMBERS, numbers(4000, 100), false);
        waiting.get(i).endInputs();
      }
      assertThat(other.takeIfFree(1)).isTrue();
      assertThat(other.takeIfFree(limits.heldBytes() / 2)).isFalse();

      waiting.forEach(Shuffle::close);
      assertThat(other.takeIfFree(limits.heldBytes() - 2)).isTrue();
    }
  }
}
