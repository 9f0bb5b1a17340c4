package io.asterism.samples;

import io.asterism.api.FunctionProvider;
import io.asterism.samples.averages.Cmavg;
import io.asterism.samples.averages.Emavg;
import io.asterism.samples.averages.Smavg;
import io.asterism.samples.averages.Wmavg;
import io.asterism.samples.jdbc.ReadJdbc;
import io.asterism.samples.npath.NPath;
import io.asterism.samples.stream.Stream;
import io.asterism.samples.xlsx.ReadXlsx;
import java.util.List;

/** Makes the samples callable wherever this library is on the class path. */
public final class Samples implements FunctionProvider {
  @Override
  public List<Class<?>> getFunctions() {
    return List.of(
        Antiselect.class,
        Attribution.class,
        BasketGenerator.class,
        Cmavg.class,
        Emavg.class,
        HarmonicMean.class,
        KmeansPredict.class,
        LinearModel.class,
        Ngram.class,
        NPath.class,
        Pivot.class,
        ReadJdbc.class,
        ReadXlsx.class,
        Sessionize.class,
        Smavg.class,
        Stream.class,
        Tokenize.class,
        TopValues.class,
        Unpivot.class,
        Wmavg.class);
  }
}
