package io.asterism.spark.executor;

import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import io.asterism.exec.environment.SecretSource;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.WeakHashMap;
import org.apache.spark.SparkEnv;
import org.apache.spark.rpc.RpcCallContext;
import org.apache.spark.rpc.RpcEndpoint;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.util.RpcUtils;
import org.jspecify.annotations.Nullable;
import scala.PartialFunction;
import scala.reflect.ClassTag;
import scala.runtime.AbstractPartialFunction;
import scala.runtime.BoxedUnit;

/**
 * Lets a task ask the driver for a secret when its function does. A task carries only a random
 * ticket, so no value is in a plan, a broadcast or a setting, which Spark shows or writes to disk.
 */
public final class DriverSecrets implements SecretSource, Serializable {
  private static final long serialVersionUID = 1L;

  /** An application may load this class more than once, and each copy needs its own endpoint. */
  private static final String OWN_ENDPOINT = "asterism-secrets-" + UUID.randomUUID();

  /** A ticket is good for as long as the driver has a plan that refers to it. */
  private static final Map<UUID, SecretSource> TICKETS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final Set<RpcEnv> SERVING = Collections.newSetFromMap(new WeakHashMap<>());

  private record Question(UUID ticket, String name) implements Serializable {}

  /** It is no record, because Spark can log a message's {@code toString}. */
  private static final class Answer implements Serializable {
    private static final long serialVersionUID = 1L;

    private final @Nullable String value;
    private final @Nullable QueryException failure;

    Answer(@Nullable String value, @Nullable QueryException failure) {
      this.value = value;
      this.failure = failure;
    }
  }

  private final String endpoint;
  private final UUID ticket = UUID.randomUUID();

  /** On the driver: offers a statement's secrets to the tasks that get this object. */
  public DriverSecrets(SecretSource secrets) {
    endpoint = OWN_ENDPOINT;
    TICKETS.put(ticket, secrets);
    RpcEnv rpc = SparkEnv.get().rpcEnv();
    synchronized (SERVING) {
      if (SERVING.add(rpc)) {
        var unused = rpc.setupEndpoint(endpoint, new Endpoint(rpc));
      }
    }
  }

  @Override
  public Optional<String> find(String name) {
    SparkEnv spark = SparkEnv.get();
    Answer answer =
        RpcUtils.makeDriverRef(endpoint, spark.conf(), spark.rpcEnv())
            .askSync(new Question(ticket, name), ClassTag.apply(Answer.class));
    if (answer.failure != null) {
      throw answer.failure;
    }
    return Optional.ofNullable(answer.value);
  }

  private static Answer answer(Question question) {
    SecretSource secrets = TICKETS.get(question.ticket());
    try {
      return secrets == null
          ? new Answer(null, new QueryException(SqlState.CANCELLED, "the statement has ended"))
          : new Answer(secrets.find(question.name()).orElse(null), null);
    } catch (QueryException e) {
      return new Answer(null, e);
    }
  }

  private record Endpoint(RpcEnv rpcEnv) implements RpcEndpoint {
    @Override
    public PartialFunction<Object, BoxedUnit> receiveAndReply(RpcCallContext context) {
      return new AbstractPartialFunction<>() {
        @Override
        public boolean isDefinedAt(Object message) {
          return message instanceof Question;
        }

        @Override
        public BoxedUnit apply(Object message) {
          context.reply(answer((Question) message));
          return BoxedUnit.UNIT;
        }
      };
    }
  }
}
