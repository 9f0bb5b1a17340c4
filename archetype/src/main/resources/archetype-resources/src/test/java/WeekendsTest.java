package ${package};

import static io.asterism.harness.Harness.row;

import io.asterism.harness.Harness;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WeekendsTest {
  @RegisterExtension final Harness harness = new Harness(Weekends.class);

  @Test
  void aWeekendAcrossTheNewYearIsListedOnce() {
    harness
        .query("SELECT count(*), min(saturday) FROM weekends(FirstYear(2022) LastYear(2023))")
        .assertRows(row(105, LocalDate.of(2022, 1, 1)));
  }
}
