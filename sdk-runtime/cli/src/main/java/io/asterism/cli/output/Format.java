package io.asterism.cli.output;

import io.asterism.data.Batch;
import io.asterism.data.BatchSource;
import io.asterism.planner.engine.Result;
import java.io.IOException;
import java.io.OutputStream;

/**
 * How results are written.
 *
 * @param separator between the fields of unaligned and CSV rows
 * @param rowsOnly leaves out what surrounds the rows: header, footer and JSON's brackets
 */
public record Format(Style style, String separator, boolean rowsOnly) {
  /** The shapes that rows can take. */
  public enum Style {
    ALIGNED,
    UNALIGNED,
    CSV,
    JSON
  }

  /** Says whether a program reads the output, so that it must hold nothing but results. */
  public boolean isData() {
    return style == Style.CSV || style == Style.JSON;
  }

  /** Writes a result as its rows arrive, and closes it. */
  public void write(Result result, OutputStream stream) throws IOException {
    try (BatchSource rows = result.rows()) {
      Buffer out = new Buffer(stream);
      // A query that fails before its first row writes nothing, not even a header.
      Batch batch = rows.next();
      RowWriter writer =
          switch (style) {
            case ALIGNED -> new AlignedWriter(result, this, out);
            case UNALIGNED, CSV -> new DelimitedWriter(result, this, out);
            case JSON -> new JsonWriter(result, this, out);
          };
      long count = 0;
      for (; batch != null; batch = rows.next()) {
        writer.write(batch);
        out.flush();
        count += batch.size();
      }
      writer.finish();
      if (!rowsOnly && !isData()) {
        out.write("(" + count + (count == 1 ? " row)\n" : " rows)\n"));
      }
      if (style == Style.ALIGNED) {
        out.write('\n');
      }
      out.flush();
    }
  }
}
