package io.asterism.samples.xlsx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/**
 * Looks at a workbook's zip archive, for what the library that parses it does not check or tell.
 */
final class WorkbookArchive {
  /** Real workbooks unpack to about ten times their size. */
  private static final int MOST_GROWTH = 100;

  private static final long ALWAYS_ALLOWED_BYTES = 16 << 20;

  private WorkbookArchive() {}

  /** Returns a text that changes with the file, even if its size and its time are kept. */
  static String versionOf(Path file) throws IOException {
    try (ZipFile zip = open(file)) {
      List<Long> checksums =
          Collections.list(zip.getEntries()).stream().map(ZipArchiveEntry::getCrc).toList();
      return Files.size(file)
          + "@"
          + Files.getLastModifiedTime(file).toMillis()
          + "#"
          + checksums.hashCode();
    }
  }

  /** Programs that cannot calculate set this flag, which a spreadsheet program clears. */
  static boolean asksToBeCalculated(Path file) throws IOException {
    try (ZipFile zip = open(file)) {
      ZipArchiveEntry settings = zip.getEntry("xl/workbook.xml");
      if (settings == null) {
        return false;
      }
      try (Scanner xml = new Scanner(zip.getInputStream(settings), UTF_8)) {
        return xml.findWithinHorizon("fullCalcOnLoad=\"(1|true)\"", 0) != null;
      }
    }
  }

  /** The sizes that an archive declares may be false, so the bytes are counted. */
  static void checkSize(Path file, Runnable checkIn) throws IOException {
    long left = ALWAYS_ALLOWED_BYTES + MOST_GROWTH * Files.size(file);
    byte[] buffer = new byte[1 << 16];
    try (ZipFile zip = open(file)) {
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

  private static ZipFile open(Path file) throws IOException {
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
    return ZipFile.builder().setPath(file).get();
  }
}
