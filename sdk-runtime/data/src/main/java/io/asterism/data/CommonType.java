package io.asterism.data;

import io.asterism.api.SqlType;
import io.asterism.api.SqlType.Kind;
import io.asterism.api.TypeGroup;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds a type that holds every value of two types, such as those of two inputs' keys. */
public final class CommonType {
  private static final int INTEGER_DIGITS_IN_DOUBLE = 15;

  private CommonType() {}

  public static Optional<SqlType> of(SqlType a, SqlType b) {
    if (a.equals(b)) {
      return Optional.of(a);
    } else if (TypeGroup.NUMBER.contains(a) && TypeGroup.NUMBER.contains(b)) {
      return commonNumber(a, b);
    } else if (a.getKind() == Kind.VARCHAR && b.getKind() == Kind.VARCHAR) {
      Set<String> collations = new HashSet<>(List.of(a.getCollation(), b.getCollation()));
      collations.remove("");
      return collations.size() > 1
          ? Optional.empty()
          : Optional.of(SqlType.varchar().withCollation(String.join("", collations)));
    } else if (isLocalTime(a) && isLocalTime(b)) {
      return Optional.of(a.getScale() == 9 ? a : b.getScale() == 9 ? b : SqlType.timestamp());
    } else if (isList(a) && isList(b)) {
      return of(a.getElementType(), b.getElementType()).map(SqlType::array);
    }
    return Optional.empty();
  }

  private static Optional<SqlType> commonNumber(SqlType a, SqlType b) {
    if (Numbers.isFloating(a.getKind()) || Numbers.isFloating(b.getKind())) {
      return fitsDouble(a) && fitsDouble(b)
          ? Optional.of(SqlType.doublePrecision())
          : Optional.empty();
    } else if (Numbers.isInteger(a.getKind()) && Numbers.isInteger(b.getKind())) {
      int digits = Math.max(wholeDigits(a), wholeDigits(b));
      return Stream.of(SqlType.smallint(), SqlType.integer(), SqlType.bigint())
          .filter(type -> wholeDigits(type) >= digits)
          .findFirst();
    }
    int scale = Math.max(a.getScale(), b.getScale());
    int precision = Math.max(wholeDigits(a), wholeDigits(b)) + scale;
    if (scale == 0 && (Numbers.isHugeint(a) || Numbers.isHugeint(b))) {
      return Optional.of(Numbers.isHugeint(a) ? a : b);
    }
    return precision > SqlType.MAX_PRECISION
        ? Optional.empty()
        : Optional.of(SqlType.decimal(precision, scale));
  }

  private static boolean fitsDouble(SqlType type) {
    return Numbers.isFloating(type.getKind())
        || (type.getScale() == 0 && wholeDigits(type) <= INTEGER_DIGITS_IN_DOUBLE);
  }

  private static int wholeDigits(SqlType type) {
    return switch (type.getKind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> type.getPrecision() - type.getScale();
    };
  }

  private static boolean isLocalTime(SqlType type) {
    return type.getKind() == Kind.DATE || type.getKind() == Kind.TIMESTAMP;
  }

  private static boolean isList(SqlType type) {
    return type.getKind() == Kind.ARRAY && !Values.isMap(type);
  }
}
