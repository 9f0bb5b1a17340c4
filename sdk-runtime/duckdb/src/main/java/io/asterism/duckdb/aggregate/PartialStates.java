package io.asterism.duckdb.aggregate;

import io.asterism.api.SqlType;
import io.asterism.data.Batch;
import io.asterism.data.BatchLimits;
import io.asterism.data.Column;
import io.asterism.data.HeapShare;
import io.asterism.exec.aggregate.Aggregator;
import io.asterism.exec.aggregate.NewStateSize;
import io.asterism.exec.aggregate.StateWeigher;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The partial states that one vworker has made: in slots on the heap, and on disk once those have
 * outgrown it. Each has a handle, which stays valid when it is spilled.
 *
 * <p>A group gets a new partial state when its newest one is on disk or another vworker's. The new
 * one remembers the handle of that earlier one, so a group's partial states form a chain.
 */
final class PartialStates implements AutoCloseable {
  /** A slot's reference and its handle, in arrays that may be half empty. */
  private static final int BYTES_PER_SLOT = 24;

  private final long firstHandle;
  private final HeapShare heap;
  private final SpilledStates spilled;
  private final NewStateSize size;
  private final StateWeigher weigher = new StateWeigher();

  private @Nullable Object[] states = {};
  private long[] earlier = {};
  private int slots;

  /** How many slots for states of fixed width the heap has granted, and whether it refused more. */
  private int paidSlots;

  private boolean isFull;

  /** The slots that have been handed out, but for which the function has made no state yet. */
  private final IntList unmade = new IntList();

  private final IntList free = new IntList();

  /** Takes the first of a range of handles that nothing else uses. */
  PartialStates(long firstHandle, NewStateSize size, BatchLimits limits) {
    this.size = size;
    this.firstHandle = firstHandle;
    heap = new HeapShare(limits);
    spilled = new SpilledStates(limits.spillFolder());
  }

  /** Returns the handle of slot 0. Those of the other slots follow it. */
  long handleOfFirstSlot() {
    return firstHandle + spilled.count();
  }

  int slots() {
    return slots;
  }

  /** Makes room on the heap for one more state of a fixed width, if there is any. */
  boolean hasRoomForAnother() {
    if (slots == paidSlots && !hasFreeSlot() && !isFull) {
      long bytes = BYTES_PER_SLOT + size.bytes();
      int more = Math.max(1, slots / 8);
      isFull = !heap.takeIfFree(more * bytes);
      paidSlots += isFull ? 0 : more;
    }
    return hasFreeSlot() || slots < paidSlots;
  }

  int unmade() {
    return unmade.size();
  }

  private boolean hasFreeSlot() {
    return free.size() > 0;
  }

  /** Returns the slot for a new partial state, which {@link #make} then makes. */
  int add(long earlierHandle) {
    int slot = hasFreeSlot() ? free.removeLast() : slots++;
    if (slot == earlier.length) {
      earlier = Arrays.copyOf(earlier, Math.max(16, 2 * slot));
    }
    earlier[slot] = earlierHandle;
    unmade.add(slot);
    return slot;
  }

  /** On the vworker, returns the state in each slot, in an array with room for some more. */
  @Nullable Object[] make(Aggregator aggregator, int spare) {
    if (states.length < slots + spare) {
      states = Arrays.copyOf(states, earlier.length + spare);
    }
    while (unmade.size() > 0) {
      states[unmade.removeLast()] = aggregator.newState();
    }
    return states;
  }

  /** Frees a state that has been made, unless it is on disk. Returns the earlier one's handle. */
  long remove(long handle) {
    long slot = handle - handleOfFirstSlot();
    if (slot < 0 || slot >= Math.min(slots, states.length) || states[(int) slot] == null) {
      return 0;
    }
    states[(int) slot] = null;
    free.add((int) slot);
    return earlier[(int) slot];
  }

  /** On the vworker, spills all the states if some rows have made them too large for the heap. */
  void spillIfLarge(Aggregator aggregator, Batch folded, int[] slotOfRow) {
    if (!weigher.isDue(folded.size() + folded.valueBytes() / Long.BYTES, slots)) {
      return;
    }
    long bytes =
        weigher.weigh(
            slots,
            slotOfRow,
            folded.size(),
            size.statesAtOnce(),
            slot -> states[slot] == null ? 0 : aggregator.heapBytes(states[slot]));
    heap.close();
    if (!heap.take(StateWeigher.withGrowth(bytes + (long) slots * BYTES_PER_SLOT))) {
      spill(aggregator);
    }
  }

  /** A free slot is written as an empty state, so that each state's number is its handle's. */
  private void spill(Aggregator aggregator) {
    free.clear();
    for (int slot = 0; slot < slots; ) {
      Aggregator.Saver saver = aggregator.new Saver();
      Column handles = new Column(SqlType.bigint(), 0);
      for (; slot < slots && !saver.isFull(); slot++) {
        saver.save(states[slot]);
        handles.appendLong(earlier[slot]);
      }
      Batch rows = saver.take();
      Column[] columns = new Column[rows.columnCount() + 1];
      Arrays.setAll(columns, i -> i < rows.columnCount() ? rows.column(i) : handles);
      spilled.add(new Batch(columns, 0, rows.size()));
    }
    states = new Object[0];
    earlier = new long[0];
    slots = 0;
    heap.close();
    weigher.restart();
  }

  /** Returns the handle of the state that comes before one in its chain, or 0. */
  long earlierThan(long handle) {
    long slot = handle - handleOfFirstSlot();
    if (slot >= 0) {
      return earlier[(int) slot];
    }
    Batch row = spilled.get(handle - firstHandle);
    return row.column(row.columnCount() - 1).longs()[row.from()];
  }

  /** On the vworker, saves the first of some states, as many as make about a batch. */
  Batch save(Aggregator aggregator, long[] handles) {
    long firstSlot = handleOfFirstSlot();
    if (spilled.count() == 0) {
      int[] onHeap = new int[handles.length];
      Arrays.setAll(onHeap, i -> (int) (handles[i] - firstSlot));
      aggregator.prefetch(states, onHeap, onHeap.length, 0);
    }
    Aggregator.Saver saver = aggregator.new Saver();
    for (int i = 0; i < handles.length && !saver.isFull(); i++) {
      if (handles[i] >= firstSlot) {
        saver.save(states[(int) (handles[i] - firstSlot)]);
      } else {
        saver.copy(spilled.get(handles[i] - firstHandle));
      }
    }
    return saver.take();
  }

  @Override
  public void close() {
    states = new Object[0];
    heap.close();
    spilled.close();
  }
}
