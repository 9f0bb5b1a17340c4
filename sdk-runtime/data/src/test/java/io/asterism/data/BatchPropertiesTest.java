package io.asterism.data;

import static org.assertj.core.api.Assertions.assertThat;

import io.asterism.api.ColumnDefinition;
import io.asterism.api.Interval;
import io.asterism.api.SqlType;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** However rows are copied, packed or spilled, they keep the values of a plain Java list. */
class BatchPropertiesTest {
  private static final String SEED = "20270102";

  /** A column of a random type, nested or not, and the values that were put in it. */
  private record Sample(SqlType type, List<Object> values, Batch batch) {
    static Sample of(Random random) {
      SqlType type = randomType(random, 2);
      List<Object> values =
          IntStream.range(0, 1 + random.nextInt(200))
              .mapToObj(i -> randomValue(type, random))
              .toList();
      Column column = new Column(type, 0);
      values.forEach(value -> Values.append(column, value));
      return new Sample(type, values, new Batch(new Column[] {column}, 0, values.size()));
    }

    List<Batch> slices(Random random) {
      List<Batch> slices = new ArrayList<>();
      for (int from = 0; from < batch.size(); ) {
        int to = Math.min(batch.size(), from + 1 + random.nextInt(70));
        slices.add(batch.slice(from, to));
        from = to;
      }
      return slices;
    }
  }

  @Property(seed = SEED, tries = 300)
  void slicesJoinUpAgain(@ForAll long seed) {
    Random random = new Random(seed);
    Sample sample = Sample.of(random);
    assertHolds(sample.batch(), sample.values());
    assertHolds(Batch.concat(sample.slices(random)), sample.values());
  }

  @Property(seed = SEED, tries = 300)
  void packedSlicesUnpackAsOneBatch(@ForAll long seed) {
    Random random = new Random(seed);
    Sample sample = Sample.of(random);
    List<byte[]> packs = sample.slices(random).stream().map(BatchBytes::pack).toList();
    assertThat(packs.stream().mapToInt(BatchBytes::rowCount).sum())
        .isEqualTo(sample.values().size());
    assertHolds(BatchBytes.unpack(packs, List.of(sample.type())), sample.values());
  }

  @Property(seed = SEED, tries = 300)
  void aColumnFollowsAListThroughCopiesAndTruncations(@ForAll long seed) {
    Random random = new Random(seed);
    Sample sample = Sample.of(random);
    Column source = sample.batch().column(0);
    Column target = source.emptyLike();
    List<Object> expected = new ArrayList<>();
    for (int step = 0; step < 12; step++) {
      int row = random.nextInt(source.size());
      switch (random.nextInt(4)) {
        case 0 -> {
          int[] rows = random.ints(random.nextInt(50), 0, source.size()).toArray();
          target.appendRows(source, rows, rows.length);
          IntStream.of(rows).forEach(each -> expected.add(sample.values().get(each)));
        }
        case 1 -> {
          target.appendRange(source, row, source.size());
          expected.addAll(sample.values().subList(row, source.size()));
        }
        case 2 -> {
          target.appendRepeated(source, row, step);
          IntStream.range(0, step).forEach(unused -> expected.add(sample.values().get(row)));
        }
        default -> {
          target.truncate(random.nextInt(expected.size() + 1));
          expected.subList(target.size(), expected.size()).clear();
        }
      }
    }
    assertHolds(new Batch(new Column[] {target}, 0, target.size()), expected);
  }

  @Property(seed = SEED, tries = 100)
  void aSpoolGivesItsRowsToEachReaderAndLeavesNoFile(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Sample sample = Sample.of(random);
    Path folder = Files.createTempDirectory("spool");
    BatchLimits limits = new BatchLimits(64, random.nextInt(2000), 0, folder);
    try (Spool spool = Spool.of(BatchSource.of(sample.slices(random)), limits)) {
      for (BatchSource reader : List.of(spool.read(), spool.read())) {
        List<Batch> read = new ArrayList<>();
        for (Batch batch = reader.next(); batch != null; batch = reader.next()) {
          read.add(batch);
        }
        assertHolds(Batch.concat(read), sample.values());
      }
    }
    assertThat(folder).isEmptyDirectory();
    Files.delete(folder);
  }

  @Property(seed = SEED, tries = 300)
  void aCommonTypeHoldsTheValuesOfBothWithoutLoss(@ForAll long seed) {
    Random random = new Random(seed);
    List<SqlType> types = List.of(randomNumberType(random), randomNumberType(random));
    assertThat(CommonType.of(types.get(0), types.get(1)))
        .isEqualTo(CommonType.of(types.get(1), types.get(0)));
    for (SqlType common : CommonType.of(types.get(0), types.get(1)).stream().toList()) {
      for (SqlType type : types) {
        Object value = randomValue(type, random);
        if (value != null) {
          Column column = new Column(common, 1);
          Values.append(column, value);
          assertThat(Numbers.getBigDecimal(column, 0)).isEqualByComparingTo(value.toString());
        }
      }
    }
  }

  private static void assertHolds(Batch batch, List<Object> expected) {
    List<Object> values =
        IntStream.range(batch.from(), batch.to())
            .mapToObj(row -> Values.get(batch.column(0), row))
            .toList();
    assertThat(comparable(values)).isEqualTo(comparable(expected));
  }

  /** Replaces byte arrays, which are equal only to themselves. */
  private static Object comparable(Object value) {
    if (value instanceof List<?> elements) {
      return elements.stream().map(BatchPropertiesTest::comparable).toList();
    } else if (value instanceof Map<?, ?> fields) {
      return comparable(new ArrayList<>(fields.values()));
    }
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value;
  }

  private static SqlType randomType(Random random, int depth) {
    return switch (random.nextInt(depth == 0 ? 4 : 6)) {
      case 0 -> randomNumberType(random);
      case 4 -> SqlType.array(randomType(random, depth - 1));
      case 5 ->
          SqlType.struct(
              List.of(
                  new ColumnDefinition("a", randomType(random, depth - 1)),
                  new ColumnDefinition("b", randomType(random, depth - 1))));
      default -> Values.PLAIN_TYPES.get(random.nextInt(Values.PLAIN_TYPES.size()));
    };
  }

  private static SqlType randomNumberType(Random random) {
    int precision = 1 + random.nextInt(SqlType.MAX_PRECISION);
    return random.nextBoolean()
        ? SqlType.decimal(precision, random.nextInt(precision + 1))
        : List.of(SqlType.tinyint(), SqlType.smallint(), SqlType.integer(), SqlType.bigint())
            .get(random.nextInt(4));
  }

  private static Object randomValue(SqlType type, Random random) {
    if (random.nextInt(6) == 0) {
      return null;
    }
    long bits = random.nextLong();
    Instant instant = Instant.EPOCH.plus(bits >> 8, ChronoUnit.MICROS);
    return switch (type.getKind()) {
      case BOOLEAN -> bits < 0;
      case TINYINT -> (byte) bits;
      case SMALLINT -> (short) bits;
      case INTEGER -> (int) bits;
      case BIGINT -> bits;
      case REAL -> Float.intBitsToFloat((int) bits);
      case DOUBLE -> Double.longBitsToDouble(bits);
      case DECIMAL -> {
        BigInteger digits =
            new BigInteger(128, random).mod(BigInteger.TEN.pow(type.getPrecision()));
        yield new BigDecimal(bits < 0 ? digits.negate() : digits, type.getScale());
      }
      case VARCHAR, OTHER -> "aé€😀".repeat(random.nextInt(3)) + "x".repeat(random.nextInt(40));
      case BYTEA -> BigInteger.valueOf(bits >> random.nextInt(64)).toByteArray();
      case DATE -> LocalDate.ofInstant(instant, ZoneOffset.UTC);
      case TIME -> LocalTime.ofInstant(instant, ZoneOffset.UTC);
      case TIMESTAMP -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      case TIMESTAMPTZ -> instant;
      case INTERVAL -> new Interval(random.nextInt(), random.nextInt(), bits);
      case UUID -> new UUID(bits, random.nextLong());
      case ARRAY ->
          IntStream.range(0, random.nextInt(4))
              .mapToObj(i -> randomValue(type.getElementType(), random))
              .toList();
      case STRUCT -> {
        Map<String, Object> fields = new LinkedHashMap<>();
        type.getFields()
            .forEach(field -> fields.put(field.name(), randomValue(field.type(), random)));
        yield fields;
      }
    };
  }
}
