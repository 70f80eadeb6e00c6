#include "finance/focus/layouts.h"

#include <stdlib.h>
#include <string.h>

#include "finance/spend.h"

/* Source: the AWS Data Exports user guide. AWS bills what a Savings Plan covers at the on-demand
 * rate and then negates it, where FOCUS bills it at nothing. */
static const struct line_item {
    const char *type;
    const char *charge; /* NULL if the row is dropped */
    const char *frequency;
    enum bill_field expense; /* BILL_FIELD_COUNT for none */
    bool is_billed;
} line_items[] = {
    {"SavingsPlanCoveredUsage", "Usage", "", BILL_PLAN_COST, false},
    {"SavingsPlanNegation"},
    {"SavingsPlanRecurringFee", "Purchase", "Recurring", BILL_FIELD_COUNT, true},
    {"SavingsPlanUpfrontFee", "Purchase", "One-Time", BILL_FIELD_COUNT, true},
    {"DiscountedUsage", "Usage", "", BILL_RESERVED_COST, true},
    {"RIFee", "Purchase", "Recurring", BILL_FIELD_COUNT, true},
    {"Fee", "Purchase", "One-Time", BILL_BILLED, true},
    {"Tax", "Tax", "", BILL_BILLED, true},
    {"Credit", "Credit", "", BILL_BILLED, true},
    {"Refund", "Credit", "", BILL_BILLED, true},
    {NULL, "Usage", "", BILL_BILLED, true},
};

static double figure_in(const struct bill_row *row, enum bill_field field)
{
    return strtod(row->cells[field], NULL);
}

/* A commitment's fee also says how much of it went unused, which FOCUS has as a row of its own. */
static void restate_usage_report(struct restated *out, enum date_order order)
{
    struct bill_row *row = out->rows;
    const char **cells = row->cells;
    const struct line_item *item = line_items;
    (void)order;
    while (item->type && !text_same_name(item->type, cells[BILL_CHARGE]))
        item++;
    double unused = figure_in(row, BILL_PLAN_COMMITTED) - figure_in(row, BILL_PLAN_USED) +
                    figure_in(row, BILL_UNUSED_UPFRONT) + figure_in(row, BILL_UNUSED_RECURRING);
    out->count = item->charge != NULL;
    if (!item->charge)
        return;
    cells[BILL_COMMITMENT] = cells[BILL_PLAN_ID][0] ? cells[BILL_PLAN_ID] : cells[BILL_COMMITMENT];
    bool is_amortised = item->expense == BILL_FIELD_COUNT ||
                        (text_equal(item->charge, "Purchase") && cells[BILL_COMMITMENT][0]);
    cells[BILL_EFFECTIVE] = is_amortised ? "0" : cells[item->expense];
    cells[BILL_BILLED] = item->is_billed ? cells[BILL_BILLED] : "0";
    cells[BILL_CHARGE] =
        text_ends_with(cells[BILL_CHARGE], "Discount") ? "Adjustment" : item->charge;
    cells[BILL_FREQUENCY] = item->frequency;
    if (!text_equal(item->frequency, "Recurring") || !(unused > 0))
        return;
    out->texts[0] = label_printf("%.10f", unused);
    out->rows[out->count++] = *row;
    cells = out->rows[1].cells;
    cells[BILL_BILLED] = "0";
    cells[BILL_EFFECTIVE] = out->texts[0].text;
    cells[BILL_CHARGE] = "Usage";
    cells[BILL_COMMITMENT_STATUS] = "Unused";
}

/* An invoice is for accelerators unless it says otherwise, and for the whole of its month. */
static void restate_invoice(struct restated *out, enum date_order order)
{
    static const char *const others[][2] = {{"tax|vat|gst", "tax"},
                                            {"storage", "storage"},
                                            {"egress|data transfer", "egress"},
                                            {"support", "support"},
                                            {"prepayment|deposit|upfront", "prepayment"},
                                            {"credit|credits", "credit"}};
    const char **cells = out->rows->cells;
    struct quantity amount = quantity_of(cells[BILL_BILLED]);
    struct phrase words = phrase_of(cells[BILL_DESCRIPTION]);
    struct currency currency = unit_take(&amount.words).currency;
    struct date date;
    struct error ignored;
    cells[BILL_OWN_CATEGORY] = "compute";
    for (size_t i = 0;
         i < COUNT_OF(others) && !phrase_has(&words, "gpu|gpus|compute|incl|including|with|less");
         i++)
        cells[BILL_OWN_CATEGORY] =
            phrase_has(&words, others[i][0]) ? others[i][1] : cells[BILL_OWN_CATEGORY];
    if (amount.number.text[0] && !amount.words.count) {
        out->texts[0] = amount.number;
        cells[BILL_BILLED] = out->texts[0].text;
    }
    bool is_ahead = text_equal(cells[BILL_OWN_CATEGORY], "prepayment");
    cells[BILL_EFFECTIVE] = is_ahead ? "0" : cells[BILL_BILLED];
    cells[BILL_CHARGE] = is_ahead                                         ? "Purchase"
                         : text_equal(cells[BILL_OWN_CATEGORY], "credit") ? "Credit"
                                                                          : "Usage";
    out->currency = currency;
    if (currency.code[0] && !cells[BILL_CURRENCY][0] && !text_equal(currency.code, "$"))
        cells[BILL_CURRENCY] = out->currency.code;
    if (!date_parse(cells[BILL_START], order, &date, &ignored))
        return;
    for (int i = 0; i < 2; i++) {
        out->texts[1 + i] = date_label(month_first_day(month_plus(month_of(date), i)));
        cells[BILL_START + i] = out->texts[1 + i].text;
    }
}

const struct bill_layout bill_layouts[] = {
    /* FOCUS 1.3 renames ProviderName. */
    {{
        [BILL_BILLED] = {"BilledCost"},
        [BILL_EFFECTIVE] = {"EffectiveCost"},
        [BILL_START] = {"ChargePeriodStart"},
        [BILL_END] = {"ChargePeriodEnd"},
        [BILL_BILLING_START] = {"BillingPeriodStart"},
        [BILL_CURRENCY] = {"BillingCurrency"},
        [BILL_CLASS] = {"ChargeClass"},
        [BILL_FREQUENCY] = {"ChargeFrequency"},
        [BILL_COMMITMENT] = {"CommitmentDiscountId"},
        [BILL_COMMITMENT_STATUS] = {"CommitmentDiscountStatus"},
        [BILL_RESOURCE] = {"ResourceId"},
        [BILL_ACCOUNT] = {"SubAccountId", "BillingAccountId"},
        [BILL_PROVIDER] = {"ServiceProviderName", "ProviderName", "Provider", "HostProviderName",
                           "InvoiceIssuerName"},
        [BILL_CHARGE] = {"ChargeCategory"},
        [BILL_SERVICE_CATEGORY] = {"ServiceCategory"},
        [BILL_OWN_CATEGORY] = {FOCUS_CATEGORY_COLUMN},
        [BILL_SERVICE] = {"ServiceName"},
        [BILL_DESCRIPTION] = {"ChargeDescription"},
        [BILL_SKU] = {"SkuId"},
        [BILL_METER] = {"SkuMeter", "x_SkuMeterName"},
        [BILL_SKU_DETAILS] = {"SkuPriceDetails"},
        [BILL_USAGE_TYPE] = {"x_UsageType", "x_SkuDescription"},
        [BILL_RESOURCE_TYPE] = {"ResourceType"},
    }},
    /* The legacy report and CUR 2.0 differ only in their punctuation, but for the slash. */
    {{[BILL_BILLED] = {"lineItem/UnblendedCost", "line_item_unblended_cost"},
      [BILL_START] = {"lineItem/UsageStartDate", "line_item_usage_start_date"},
      [BILL_END] = {"lineItem/UsageEndDate", "line_item_usage_end_date"},
      [BILL_CURRENCY] = {"lineItem/CurrencyCode", "line_item_currency_code"},
      [BILL_RESOURCE] = {"lineItem/ResourceId", "line_item_resource_id"},
      [BILL_ACCOUNT] = {"lineItem/UsageAccountId", "line_item_usage_account_id"},
      [BILL_PLAN_ID] = {"savingsPlan/SavingsPlanARN", "savings_plan_savings_plan_a_r_n"},
      [BILL_PLAN_COST] = {"savingsPlan/SavingsPlanEffectiveCost",
                          "savings_plan_savings_plan_effective_cost"},
      [BILL_PLAN_COMMITTED] = {"savingsPlan/TotalCommitmentToDate",
                               "savings_plan_total_commitment_to_date"},
      [BILL_PLAN_USED] = {"savingsPlan/UsedCommitment", "savings_plan_used_commitment"},
      [BILL_RESERVED_COST] = {"reservation/EffectiveCost", "reservation_effective_cost"},
      [BILL_UNUSED_UPFRONT] = {"reservation/UnusedAmortizedUpfrontFeeForBillingPeriod",
                               "reservation_unused_amortized_upfront_fee_for_billing_period"},
      [BILL_UNUSED_RECURRING] = {"reservation/UnusedRecurringFee",
                                 "reservation_unused_recurring_fee"},
      [BILL_CHARGE] = {"lineItem/LineItemType", "line_item_line_item_type"},
      [BILL_COMMITMENT] = {"reservation/ReservationARN", "reservation_reservation_a_r_n"},
      [BILL_SERVICE] = {"lineItem/ProductCode", "line_item_product_code"},
      [BILL_DESCRIPTION] = {"lineItem/LineItemDescription", "line_item_line_item_description"},
      [BILL_USAGE_TYPE] = {"lineItem/UsageType", "line_item_usage_type"},
      [BILL_RESOURCE_TYPE] = {"product/instanceType", "product_instance_type"}},
     "aws",
     false,
     restate_usage_report},
    {{[BILL_BILLED] = {"amount", "amount_usd", "amount (USD)", "net amount", "usd", "cost",
                       "total"},
      [BILL_START] = {"month", "period", "billing month", "billing period", "service month",
                      "invoice month", "invoice date", "date"},
      [BILL_CURRENCY] = {"currency"},
      [BILL_RESOURCE] = {"invoice", "invoice number", "invoice no"},
      [BILL_PROVIDER] = {"vendor", "provider", "supplier", "seller"},
      [BILL_DESCRIPTION] = {"description", "item", "category"}},
     NULL,
     true,
     restate_invoice},
    {{{NULL}}},
};
