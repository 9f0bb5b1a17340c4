package io.asterism.exec.plan;

import io.asterism.api.ColumnDefinition;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What the planning instance of a source found in the outside world. The instances that read work
 * from this, so they cannot disagree.
 *
 * @param files the paths that each pattern matched
 */
public record SourcePlan(
    List<ColumnDefinition> columns, List<String> splits, Map<String, List<String>> files)
    implements Serializable {}
