package io.asterism.verification.benchmark.functions;

import io.asterism.api.InputInfo;
import io.asterism.api.MultipleInputFunction;
import io.asterism.api.MultipleInputs;
import io.asterism.api.OutputInfo;
import io.asterism.api.RowEmitter;
import io.asterism.api.RowIterator;
import io.asterism.api.RuntimeContract;
import io.asterism.api.SqlType;

/** Adds to each sale its product's price, from a {@code DIMENSION} input. */
public final class Priced implements MultipleInputFunction {
  private final RuntimeContract contract;
  private final InputInfo sales;
  private final InputInfo prices;
  private final int sold;
  private final int listed;
  private final int cents;

  public Priced(RuntimeContract contract) {
    this.contract = contract;
    sales = contract.getInputInfo("sales");
    prices = contract.getInputInfo("prices");
    sold = sales.getColumnIndex("product");
    listed = prices.getColumnIndex("product");
    cents = prices.getColumnIndex("cents");
    contract.setOutputInfo(
        OutputInfo.builder().passThrough(sales).add("cents", SqlType.bigint()).build());
    contract.complete();
  }

  @Override
  public void operateOnMultipleInputs(MultipleInputs inputs, RowEmitter out) {
    PriceList list =
        contract.shareInCall("prices", PriceList.class, () -> read(inputs.getRows(prices)));
    RowIterator rows = inputs.getRows(sales);
    while (rows.advanceToNextRow()) {
      out.addLong(list.cents(rows.getLongAt(sold)));
      out.emitRow();
    }
  }

  private PriceList read(RowIterator rows) {
    PriceList list = new PriceList();
    while (rows.advanceToNextRow()) {
      list.put(rows.getLongAt(listed), rows.getLongAt(cents));
    }
    return list;
  }
}
