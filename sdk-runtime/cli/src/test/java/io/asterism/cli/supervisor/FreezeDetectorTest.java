package io.asterism.cli.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class FreezeDetectorTest {
  private static final double NEVER = Double.POSITIVE_INFINITY;

  private long usedMicros;
  private long heartbeats;
  private final FreezeDetector detector =
      new FreezeDetector(() -> Optional.of(Duration.ofNanos(usedMicros * 1000)));

  /** Returns after how many seconds of silence, out of those given, the process is killed. */
  private double silence(double seconds, double cores, long heapMegabytes) {
    assertThat(detector.tick(++heartbeats, heapMegabytes)).isFalse();
    for (int tick = 1; tick <= seconds * 10; tick++) {
      usedMicros += (long) (cores * 100_000);
      if (detector.tick(heartbeats, heapMegabytes)) {
        return tick / 10.0;
      }
    }
    return NEVER;
  }

  @Test
  void aStoppedOrDeadlockedProcessIsFrozenSoonWhateverItsHeap() {
    assertThat(silence(60, 0, 64_000)).isBetween(2.0, 2.5);
    assertThat(silence(60, 0.01, 64_000)).isBetween(2.0, 2.5);
  }

  @Test
  void endlessCollectingIsAFreeze() {
    assertThat(silence(60, 8, 64)).isBetween(3.0, 3.5);
    assertThat(silence(60, 2, 1000)).isBetween(12.0, 13.0);
  }

  @Test
  void longCollectionsOfALargeHeapOrOnABusyMachineAreNot() {
    for (int i = 0; i < 100; i++) {
      assertThat(silence(30, 16, 8000)).isEqualTo(NEVER);
      assertThat(silence(20, 0.05, 64)).isEqualTo(NEVER);
      assertThat(silence(1.5, 0, 64)).isEqualTo(NEVER);
    }
  }
}
