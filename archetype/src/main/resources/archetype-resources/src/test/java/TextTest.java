package ${package};

import static io.asterism.harness.Harness.row;

import io.asterism.harness.Harness;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TextTest {
  @RegisterExtension final Harness harness = new Harness(Text.class);

  @Test
  void aNameGivesItsInitials() {
    harness.call("initials('Ada Lovelace')").assertValue("AL");
    harness.call("initials(NULL)").assertValue(null);
  }

  @Test
  void aFamilyNameMayBeMissing() {
    harness.call("full_name('Ada', NULL)").assertValue("Ada");
  }

  @Test
  void eachWordBecomesARow() {
    harness.call("words(' to  be ')").assertRows(row("to", 1), row("be", 2));
    harness.call("words('')").assertEmpty();
  }
}
