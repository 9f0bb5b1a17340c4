package io.asterism.planner.engine;

import java.nio.file.Path;
import java.util.List;

/**
 * Confines a session: its SQL reaches no file outside these folders, loads no extension, and
 * changes no setting that other sessions see.
 *
 * @param folders real paths; with none, SQL reaches no file at all
 */
public record DataFolders(List<Path> folders) {
  public DataFolders {
    folders = List.copyOf(folders);
  }

  /** Says whether a path, which must have no links in it, is in one of the folders. */
  public boolean contain(Path realPath) {
    return folders.stream().anyMatch(realPath::startsWith);
  }
}
