package io.asterism.planner.plan;

import org.jspecify.annotations.Nullable;

/**
 * A query that is evaluated once, before the queries that read it.
 *
 * <p>One kind is a CTE that several separately run queries read. If each ran it, those that read a
 * sample, say, would each see different rows. The other is a view whose names would mean something
 * else inside its reader's query.
 */
public final class SharedQuery implements Query.Hole {
  private final Query query;
  private final Query described;
  private final @Nullable String searchPath;

  public SharedQuery(Query query) {
    this(query, query, null);
  }

  /** Makes a query that runs under a search path of its own. */
  public SharedQuery(Query query, Query described, @Nullable String searchPath) {
    this.query = query;
    this.described = described;
    this.searchPath = searchPath;
  }

  public Query query() {
    return query;
  }

  /** Returns what stands for it in a statement that is only described or explained. */
  public Query described() {
    return described;
  }

  public @Nullable String searchPath() {
    return searchPath;
  }
}
