package ${package};

import io.asterism.api.HelpInfo;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.SourceContract;
import io.asterism.api.SourceFunction;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.List;
import java.util.stream.IntStream;

/** A source: it has no input, and makes or fetches its rows in splits that run in parallel. */
@HelpInfo(
    shortDescription = "Lists the weekends of some years.",
    usageSyntax = "weekends(FirstYear(year) [LastYear(year)])",
    clauses = {
      @HelpInfo.Clause(name = "FirstYear", description = "The year to begin with."),
      @HelpInfo.Clause(name = "LastYear", description = "The year to end with. By default the first.")
    },
    outputColumns = "saturday and sunday.",
    example = "SELECT * FROM weekends(FirstYear(2026) LastYear(2027)) ORDER BY saturday LIMIT 3")
public final class Weekends implements SourceFunction {
  record Weekend(LocalDate saturday, LocalDate sunday) {}

  private final int firstYear;
  private final int lastYear;

  public Weekends(SourceContract contract) {
    firstYear = contract.useArgumentClause("FirstYear").getInt();
    lastYear = contract.useArgumentClause("LastYear").getInt(firstYear);
    contract.setOutputInfo(OutputInfo.builder().addAll(Weekend.class).build());
    contract.complete();
  }

  /** A split is any text that says what to read, such as a file's name, or here a year. */
  @Override
  public List<String> planSplits() {
    return IntStream.rangeClosed(firstYear, lastYear).mapToObj(String::valueOf).toList();
  }

  @Override
  public void readSplit(String split, RowEmitter out) {
    int year = Integer.parseInt(split);
    LocalDate first = LocalDate.of(year, 1, 1).with(TemporalAdjusters.nextOrSame(DayOfWeek.SATURDAY));
    for (LocalDate day = first; day.getYear() == year; day = day.plusWeeks(1)) {
      out.emit(new Weekend(day, day.plusDays(1)));
    }
  }
}
