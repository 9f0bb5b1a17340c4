package io.asterism.planner.plan;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.plan.SortKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out from a SELECT's ORDER BY in which order the groups of its CGROUP BY add up. */
public final class Accumulation {
  private final int plainKeys;
  private final Map<Integer, SortKey> sorts = new LinkedHashMap<>();

  /** Keys are numbered from 0, those of GROUP BY first. */
  public Accumulation(int plainKeys) {
    this.plainKeys = plainKeys;
  }

  /** Takes the next term of ORDER BY, whose key is -1 if it is not one. */
  public void orderBy(int key, boolean ascending, boolean nullsFirst, int position) {
    if (key < 0) {
      throw new QueryException(
          SqlState.BAD_QUERY, "with CGROUP BY, ORDER BY can name only grouping keys", position);
    } else if (key >= plainKeys) {
      sorts.putIfAbsent(key, new SortKey(key, ascending, nullsFirst));
    }
  }

  /** Checks a key of CGROUP BY, given the first key that is the same expression. */
  public void require(int key, int firstLikeIt, int position) {
    if (firstLikeIt != key) {
      throw new QueryException(SqlState.BAD_QUERY, "this key is listed twice", position);
    } else if (!sorts.containsKey(key)) {
      throw new QueryException(
          SqlState.BAD_QUERY,
          "CGROUP BY needs an ORDER BY that names each of its keys, to say in which order groups add up"
              + (sorts.isEmpty() ? " (in a UNION, put the SELECT in parentheses)" : ""),
          position);
    }
  }

  public List<SortKey> sorts() {
    return List.copyOf(sorts.values());
  }
}
