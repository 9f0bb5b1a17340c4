package io.asterism.exec.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.asterism.data.BatchLimits;
import io.asterism.data.HeapShare;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The limit is shorter than a busy turn, so nothing here passes because one has run out. */
@Timeout(9)
class TurnTest {
  private final List<Turn> turns = new ArrayList<>();
  private final AtomicBoolean cancelled = new AtomicBoolean();

  private record Waiter(Turn turn, CompletableFuture<Void> begun) {}

  /** Returns once the statement has either begun or been queued. */
  private Waiter arrive(String user) throws InterruptedException {
    Turn turn = new Turn(user, 2, () -> user.equals("sleeper") ? 0 : System.nanoTime());
    turns.add(turn);
    Runnable check =
        () -> {
          if (cancelled.get()) {
            throw new CancellationException();
          }
        };
    CompletableFuture<Void> begun =
        CompletableFuture.runAsync(() -> turn.await(check), job -> new Thread(job).start());
    while (!begun.isDone() && !turn.isQueued()) {
      Thread.sleep(1);
    }
    return new Waiter(turn, begun);
  }

  @AfterEach
  void endTurns() {
    turns.forEach(Turn::close);
  }

  @Test
  void statementsBeginInOrderButAnotherUsersComesFirst() throws Exception {
    Waiter first = arrive("busy");
    Waiter second = arrive("busy");
    Waiter third = arrive("busy");
    Waiter fourth = arrive("busy");
    Waiter other = arrive("other");
    assertThat(turns).map(Turn::isQueued).containsExactly(false, false, true, true, true);

    first.turn.close();
    other.begun.get();
    assertThat(third.begun).isNotDone();
    second.turn.close();
    third.begun.get();
    assertThat(fourth.begun).isNotDone();
  }

  @Test
  void asTheBudgetFillsOneStatementBeginsAtATimeAndThenNone() throws Exception {
    long heap = Runtime.getRuntime().maxMemory();
    try (HeapShare held = new HeapShare(BatchLimits.onHeap(1))) {
      held.add(heap * 6 / 10);
      Waiter first = arrive("a");
      assertThat(first.begun).isDone();
      held.add(heap / 10);
      Waiter second = arrive("a");
      first.turn.close();
      Waiter third = arrive("a");
      assertThat(turns).map(Turn::isQueued).containsExactly(false, true, true);

      held.add(-heap / 10);
      second.begun.get();
      assertThat(third.begun).isNotDone();
      held.close();
      third.begun.get();
    }
  }

  @Test
  void statementsThatMoveNoRowsSoonGiveUpTheirPlaces() throws Exception {
    arrive("sleeper");
    arrive("sleeper");
    Waiter next = arrive("a");
    next.begun.get();
    assertThat(next.turn.isQueued()).isFalse();
  }

  @Test
  void aQueuedStatementCanBeCancelled() throws Exception {
    arrive("a");
    arrive("a");
    Waiter queued = arrive("a");
    cancelled.set(true);
    assertThatThrownBy(queued.begun::get).hasRootCauseInstanceOf(CancellationException.class);
    assertThat(queued.turn.isQueued()).isFalse();
  }
}
