package io.asterism.samples.xlsx;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** Checks a workbook's zip archive before any of it is parsed. */
final class Archive {
  /** Real workbooks unpack to about ten times their size. */
  private static final int MOST_GROWTH = 100;

  private static final long ALWAYS_ALLOWED_BYTES = 16 << 20;

  private Archive() {}

  /** The sizes that an archive declares may be false, so the bytes are counted. */
  static void check(Path file, Runnable checkIn) throws IOException {
    checkStart(file);
    long left = ALWAYS_ALLOWED_BYTES + MOST_GROWTH * Files.size(file);
    byte[] buffer = new byte[1 << 16];
    try (ZipFile zip = ZipFile.builder().setPath(file).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        try (InputStream bytes = zip.getInputStream(entry)) {
          for (int count = 0; count >= 0; count = bytes.read(buffer)) {
            checkIn.run();
            left -= count;
            if (left < 0 || (count == 0 && entry.getSize() > left)) {
              throw new IOException(
                  "it unpacks to over %d times its size, as a zip bomb does"
                      .formatted(MOST_GROWTH));
            }
          }
        }
      }
    }
  }

  private static void checkStart(Path file) throws IOException {
    byte[] start = new byte[8];
    try (InputStream bytes = Files.newInputStream(file)) {
      var unused = bytes.readNBytes(start, 0, start.length);
    }
    if (ReadableWorkbook.isOLE2Header(start)) {
      throw new IOException(
          "it has a password, or is in the old .xls format; save it as a plain .xlsx");
    } else if (!ReadableWorkbook.isOOXMLZipHeader(start)) {
      throw new IOException("it is not an .xlsx workbook");
    }
  }
}
