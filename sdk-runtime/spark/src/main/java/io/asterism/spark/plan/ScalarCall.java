package io.asterism.spark.plan;

import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Spark's expression for a scalar, which would otherwise name every column after its own class. */
public final class ScalarCall extends ApplyFunctionExpression {
  private static final long serialVersionUID = 1L;

  /** Is public because Spark copies an expression by reflection. */
  public ScalarCall(ScalarFunction<?> function, Seq<Expression> arguments) {
    super(function, arguments);
  }

  @Override
  public String prettyName() {
    return name();
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> arguments) {
    return new ScalarCall(function(), arguments);
  }
}
