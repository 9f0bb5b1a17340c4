package ${package};

import io.asterism.harness.Harness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ClippedMeanTest {
  @RegisterExtension final Harness harness = new Harness(ClippedMean.class);

  @Test
  void aLargeOutlierDoesNotHideASmallOne() {
    harness.execute("CREATE TABLE readings AS SELECT unnest([4, 5, 6, 4, 5, 6, 90, 9000, NULL]) AS v");
    harness.call("clipped_mean(ON readings ValueColumn('v'))").assertValue(5);
  }
}
