package io.asterism.planner.plan;

/**
 * A CTE that several separately run queries read. It must be evaluated once, or those that read a
 * sample, say, would each see different rows.
 */
public final class SharedQuery implements Query.Hole {
  private final Query query;

  public SharedQuery(Query query) {
    this.query = query;
  }

  public Query query() {
    return query;
  }
}
