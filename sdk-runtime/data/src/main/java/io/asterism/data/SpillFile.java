package io.asterism.data;

import static java.util.Objects.requireNonNull;

import io.asterism.api.SqlType;
import io.asterism.error.QueryException;
import io.asterism.error.SqlState;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A temporary file of like batches. One thread writes; any number read what has been written. */
public final class SpillFile implements AutoCloseable {
  /**
   * The place of a batch, which ends with the place of the one before; so no index fills the heap.
   */
  public record Written(long start, int length) {}

  public static final Written NOTHING = new Written(0, 0);

  private static final int LINK_BYTES = Long.BYTES + Integer.BYTES;

  private final FileChannel file;
  private final Path folder;
  private List<SqlType> types = List.of();
  private long end;

  public SpillFile(Path folder) {
    this.folder = folder;
    try {
      Path path = Files.createTempFile(folder, "rows-", ".spill");
      file =
          FileChannel.open(
              path,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes a batch after some others, which may be {@link #NOTHING}, and returns them all. */
  public Written write(Batch batch, Written earlier) {
    if (end == 0) {
      types =
          IntStream.range(0, batch.columnCount()).mapToObj(i -> batch.column(i).type()).toList();
    }
    ByteBuffer link = ByteBuffer.allocate(LINK_BYTES).putLong(earlier.start).putInt(earlier.length);
    ByteBuffer[] buffers = {ByteBuffer.wrap(BatchBytes.pack(batch)), link.flip()};
    long start = end;
    access(
        () -> {
          while (link.hasRemaining()) {
            end += file.write(buffers);
          }
        });
    return new Written(start, Math.toIntExact(end - start));
  }

  /** Returns batches that were written after one another, the latest first. */
  public BatchSource read(Written batches) {
    Written[] next = {batches};
    return () -> {
      Written at = next[0];
      if (at.equals(NOTHING)) {
        return null;
      }
      ByteBuffer buffer = ByteBuffer.allocate(at.length);
      access(
          () -> {
            while (buffer.hasRemaining()) {
              if (file.read(buffer, at.start + buffer.position()) < 0) {
                throw new IOException("the file ends early");
              }
            }
          });
      buffer.position(at.length - LINK_BYTES);
      next[0] = new Written(buffer.getLong(), buffer.getInt());
      return BatchBytes.unpack(List.of(buffer.array()), types);
    };
  }

  /** Writes a batch on its own, and returns what reads it back. */
  public Supplier<Batch> write(Batch batch) {
    Written written = write(batch, NOTHING);
    return () -> requireNonNull(read(written).next());
  }

  private interface Access {
    void run() throws IOException;
  }

  /** A function may have left its thread interrupted, which would close the file for everyone. */
  private void access(Access access) {
    boolean interrupted = Thread.interrupted();
    try {
      access.run();
    } catch (IOException e) {
      throw failure(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private QueryException failure(IOException cause) {
    String message = "cannot spill rows to " + folder + ": " + cause;
    return new QueryException(SqlState.IO_FAILED, message, QueryException.NOWHERE, cause);
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
