package io.asterism.verification.benchmark;

import java.util.Locale;

/** What a workload's first contender should reach, judged against the one that has the target. */
public interface Target {
  Target NONE = (first, own) -> new Verdict("", "", "");

  record Verdict(String target, String reached, String outcome) {
    static Verdict of(String target, String reached, boolean met) {
      return new Verdict(target, reached, met ? "met" : "missed");
    }
  }

  Verdict judge(Measurement first, Measurement own);

  static Target timesFaster(double least) {
    return (first, own) -> {
      double ratio = own.seconds() / first.seconds();
      return Verdict.of("at least " + least + "x as fast", times(ratio), ratio >= least);
    };
  }

  static Target timesTheCost(double most) {
    return (first, own) -> {
      double ratio = first.seconds() / own.seconds();
      return Verdict.of("at most " + most + "x the time", times(ratio), ratio <= most);
    };
  }

  static Target secondsWithin(int most) {
    return (first, own) ->
        Verdict.of(
            "under " + most + " s",
            String.format(Locale.ROOT, "%.2f s", own.seconds()),
            own.seconds() < most);
  }

  static Target peakWithin(long mebibytes) {
    String target = "peak within " + mebibytes + " MiB";
    return (first, own) ->
        own.peakMebibytes() == 0
            ? new Verdict(target, "", "not measured on this system")
            : Verdict.of(target, own.peakMebibytes() + " MiB", own.peakMebibytes() <= mebibytes);
  }

  /** Returns this target where the machine has the cores for it. */
  default Target givenCores(int cores) {
    return Runtime.getRuntime().availableProcessors() >= cores
        ? this
        : (first, own) ->
            new Verdict(judge(first, own).target(), "", "needs a machine with " + cores + " cores");
  }

  private static String times(double ratio) {
    return String.format(Locale.ROOT, "%.2fx", ratio);
  }
}
