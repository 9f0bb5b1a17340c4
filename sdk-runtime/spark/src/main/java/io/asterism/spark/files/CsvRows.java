package io.asterism.spark.files;

import io.asterism.planner.files.CsvRecords;
import io.asterism.planner.files.FileErrors;
import io.asterism.planner.files.FileLayout;
import io.asterism.planner.files.TextFile;
import io.asterism.planner.files.ValueFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file, with each cell parsed in its column's format. */
final class CsvRows implements TextScan.FileRows {
  private final TextFile file;
  private final FileLayout.Csv layout;
  private final CsvRecords records;
  private List<@Nullable String> cells = List.of();

  CsvRows(TextFile file, FileLayout.Csv layout) {
    this.file = file;
    this.layout = layout;
    records = new CsvRecords(file, layout.dialect());
  }

  @Override
  public boolean next() {
    List<@Nullable String> row = records.next();
    cells = row == null ? List.of() : row;
    return row != null;
  }

  @Override
  public @Nullable Object get(int column) {
    ValueFormat format = layout.formats().get(column);
    String cell = cells.get(column);
    if (format.equals(ValueFormat.TEXT)) {
      return cell;
    }
    String text = CsvRecords.trimmed(cell);
    Object value = format.parse(text);
    if (value == null && !text.isEmpty()) {
      String misfit = FileErrors.misfit(layout.dialect().names().get(column), format);
      throw FileErrors.cannotRead(
          file.path(), misfit + "'" + cell + "'. " + FileErrors.SAMPLE_ALL_ROWS);
    }
    return value;
  }

  @Override
  public void close() {
    records.close();
  }
}
