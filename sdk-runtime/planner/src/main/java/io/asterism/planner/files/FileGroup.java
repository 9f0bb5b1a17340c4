package io.asterism.planner.files;

import io.asterism.api.ColumnDefinition;
import io.asterism.exec.contract.ColumnNames;
import java.io.Serializable;
import java.util.List;

/**
 * Files that are alike, so that an engine can read them in one scan.
 *
 * @param folderColumns the columns that folders such as {@code year=2026} add
 */
public record FileGroup(List<String> files, FileLayout layout, List<ColumnDefinition> folderColumns)
    implements Serializable {

  /** Says whether a folder's value takes the place of one of the files' own columns. */
  public boolean isHiddenByFolder(String column) {
    return ColumnNames.indexOf(folderColumns, column) >= 0;
  }
}
