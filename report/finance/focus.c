/* Source: FinOps Open Cost and Usage Specification 1.2. A book's row is one charge, or two where
 * its cash and its expense part: a Purchase that is billed, and Usage that is amortised. */
#include "report/finance/focus.h"

#include <ctype.h>

#include "base/io/json.h"
#include "finance/spend.h"
#include <math.h>

static const struct table_column columns[] = {
    TEXT_COLUMN("BillingAccountId"),
    TEXT_COLUMN("BillingAccountName"),
    TEXT_COLUMN("BillingCurrency"),
    TEXT_COLUMN("BillingPeriodStart"),
    TEXT_COLUMN("BillingPeriodEnd"),
    TEXT_COLUMN("ChargePeriodStart"),
    TEXT_COLUMN("ChargePeriodEnd"),
    TEXT_COLUMN("ChargeCategory"),
    TEXT_COLUMN("ChargeClass"),
    TEXT_COLUMN("ChargeFrequency"),
    TEXT_COLUMN("ChargeDescription"),
    NUMBER_COLUMN("BilledCost"),
    NUMBER_COLUMN("EffectiveCost"),
    NUMBER_COLUMN("ListCost"),
    NUMBER_COLUMN("ContractedCost"),
    NUMBER_COLUMN("ListUnitPrice"),
    NUMBER_COLUMN("ContractedUnitPrice"),
    TEXT_COLUMN("PricingCategory"),
    NUMBER_COLUMN("PricingQuantity"),
    TEXT_COLUMN("PricingUnit"),
    NUMBER_COLUMN("ConsumedQuantity"),
    TEXT_COLUMN("ConsumedUnit"),
    TEXT_COLUMN("ProviderName"),
    TEXT_COLUMN("PublisherName"),
    TEXT_COLUMN("InvoiceIssuerName"),
    TEXT_COLUMN("InvoiceId"),
    TEXT_COLUMN("ServiceCategory"),
    TEXT_COLUMN("ServiceSubcategory"),
    TEXT_COLUMN("ServiceName"),
    TEXT_COLUMN("RegionId"),
    TEXT_COLUMN("RegionName"),
    TEXT_COLUMN("ResourceId"),
    TEXT_COLUMN("SkuId"),
    TEXT_COLUMN("SkuPriceId"),
    TEXT_COLUMN("Tags"),
    TEXT_COLUMN("CommitmentDiscountId"),
    TEXT_COLUMN("CommitmentDiscountName"),
    TEXT_COLUMN("CommitmentDiscountType"),
    TEXT_COLUMN("CommitmentDiscountCategory"),
    TEXT_COLUMN("CommitmentDiscountStatus"),
    NUMBER_COLUMN("CommitmentDiscountQuantity"),
    TEXT_COLUMN("CommitmentDiscountUnit"),
    TEXT_COLUMN("CapacityReservationId"),
    TEXT_COLUMN("CapacityReservationStatus"),
    TEXT_COLUMN(FOCUS_CATEGORY_COLUMN),
    TEXT_COLUMN("x_CostClass"),
    TEXT_COLUMN("x_Account"),
    TEXT_COLUMN("x_Chip"),
    TEXT_COLUMN("x_Purchase"),
    TEXT_COLUMN("x_Forecast"),
    NUMBER_COLUMN("x_UnitPriceUsd"),
    TEXT_COLUMN("x_PriceAsOf"),
    TEXT_COLUMN("x_PriceSource"),
};

enum charge_kind { CHARGE_USAGE, CHARGE_PURCHASE, CHARGE_TAX, CHARGE_CREDIT, CHARGE_ADJUSTMENT };
static const char *const charge_names[] = {"Usage", "Purchase", "Tax", "Credit", "Adjustment"};

static const struct treatment {
    const char *category;
    enum charge_kind kind;
    const char *frequency; /* of what is billed */
    const char *service_category;
    const char *service;
    bool is_in_commitment; /* if its purchase is one */
} treatments[] = {
    {"compute", CHARGE_USAGE, "Recurring", "Compute", "Accelerators", true},
    {"unused-commitment", CHARGE_USAGE, "Recurring", "Compute", "Accelerators", true},
    {"upfront", CHARGE_PURCHASE, "One-Time", "Compute", "Accelerators", true},
    {"prepayment", CHARGE_PURCHASE, "One-Time", "Compute", "Accelerators", true},
    {"spares", CHARGE_USAGE, "Recurring", "Compute", "Accelerators"},
    {"input-tokens", CHARGE_USAGE, "Recurring", "AI and Machine Learning", "Inference"},
    {"cached-tokens", CHARGE_USAGE, "Recurring", "AI and Machine Learning", "Inference"},
    {"output-tokens", CHARGE_USAGE, "Recurring", "AI and Machine Learning", "Inference"},
    {"storage", CHARGE_USAGE, "Recurring", "Storage", "Storage"},
    {"egress", CHARGE_USAGE, "Recurring", "Networking", "Egress"},
    {"hardware", CHARGE_PURCHASE, "One-Time", "Compute", "Accelerators"},
    {"installation", CHARGE_PURCHASE, "One-Time", "Compute", "Accelerators"},
    {"spare-parts", CHARGE_PURCHASE, "One-Time", "Compute", "Accelerators"},
    {"depreciation", CHARGE_USAGE, "Recurring", "Compute", "Accelerators"},
    {"resale", CHARGE_ADJUSTMENT, "One-Time", "Compute", "Accelerators"},
    {"credit", CHARGE_CREDIT, "One-Time", "Compute", "Accelerators"},
    {"support", CHARGE_USAGE, "Recurring", "Other", "Support"},
    {"fee", CHARGE_USAGE, "Recurring", "Other", "Fees"},
    {"power", CHARGE_USAGE, "Recurring", "Other", "Facilities"},
    {"colocation", CHARGE_USAGE, "Recurring", "Other", "Facilities"},
    {"staff", CHARGE_USAGE, "Recurring", "Other", "Staff"},
    {"payable", CHARGE_ADJUSTMENT, "Recurring", "Other", "Financing"},
    {"loan", CHARGE_ADJUSTMENT, "Recurring", "Other", "Financing"},
    {"interest", CHARGE_ADJUSTMENT, "Recurring", "Other", "Financing"},
    {"tax", CHARGE_TAX, "Recurring", "Other", "Tax"},
    {NULL, CHARGE_ADJUSTMENT, "Recurring", "Other", "Other"},
};

enum { UNIT_PRICE_DIGITS = 14 };

struct charge {
    const struct book *book;
    const struct book_row *row;
    const struct treatment *treatment;
    bool is_committed;
    enum charge_kind kind;
    bool is_unused;
    int64_t billed_cents;
    int64_t effective_cents;
};

static const struct treatment *treatment_of(const struct book_row *row)
{
    const struct treatment *treatment = treatments;
    while (treatment->category && !text_equal(treatment->category, row->category))
        treatment++;
    return treatment;
}

static const char *frequency_of(const struct charge *charge)
{
    if (charge->kind == CHARGE_USAGE)
        return "Usage-Based";
    return text_equal(charge->row->unit, "set-ups") ? "One-Time" : charge->treatment->frequency;
}

static const char *pricing_of(const struct charge *charge)
{
    if (charge->kind == CHARGE_USAGE && charge->is_committed)
        return "Committed";
    bool is_machine = text_equal(charge->treatment->service_category, "Compute");
    return is_machine ? purchase_types[charge->row->purchase].focus_pricing : "Standard";
}

/* Hours, GB-Months, Units. */
static struct label unit_of(const struct book_row *row)
{
    if (text_equal(row->unit, "instance-hours"))
        return label_printf("Hours");
    if (text_equal(row->unit, AMOUNT_UNIT))
        return label_printf("Units");
    if (text_equal(row->unit, "GB-month"))
        return label_printf("GB-Months");
    if (text_equal(row->unit, "million-tokens"))
        return label_printf("1000000 Tokens");
    struct label unit = label_printf("%s", row->unit);
    for (char *c = unit.text; *c; c++)
        if ((c == unit.text || c[-1] == '-') && !isupper((unsigned char)c[1]))
            *c = (char)toupper((unsigned char)*c);
    return unit;
}

static void add_account_and_periods(struct table *table, const struct charge *charge)
{
    struct date start = charge->row->month;
    struct date end = month_first_day(month_plus(month_of(start), 1));
    table_add(table, "gpuplan");
    table_add(table, charge->book->head.title);
    table_add(table, charge->book->head.currency);
    for (int period = 0; period < 2; period++) {
        table_addf(table, "%sT00:00:00Z", date_label(start).text);
        table_addf(table, "%sT00:00:00Z", date_label(end).text);
    }
}

static double quantity_of(const struct charge *charge)
{
    return double_max(1, (double)charge->row->quantity_thousandths) / THOUSANDTHS;
}

/* A book holds one price for a thing, so that is both its list and its contracted cost. A unit
 * price is that cost over the quantity, since a row may be partly paid for in another month. */
static void add_costs(struct table *table, const struct charge *charge)
{
    int64_t priced_cents =
        charge->kind == CHARGE_USAGE ? charge->effective_cents : charge->billed_cents;
    table_add(table, charge_names[charge->kind]);
    table_add(table, "");
    table_add(table, frequency_of(charge));
    table_addf(table, "Planned %s: %s, %s", charge->row->category, charge->row->item,
               purchase_names[charge->row->purchase]);
    table_add_cents(table, charge->billed_cents);
    table_add_cents(table, charge->effective_cents);
    for (int i = 0; i < 2; i++)
        table_add_cents(table, priced_cents);
    for (int i = 0; i < 2; i++)
        table_add_significant(table,
                              charge->kind <= CHARGE_PURCHASE
                                  ? (double)priced_cents / 100 / quantity_of(charge)
                                  : (double)NAN,
                              UNIT_PRICE_DIGITS);
}

static void add_quantities(struct table *table, const struct charge *charge)
{
    bool is_priced = charge->kind <= CHARGE_PURCHASE;
    bool is_consumed = charge->kind == CHARGE_USAGE && !charge->is_unused;
    double quantity = quantity_of(charge);
    struct label unit = unit_of(charge->row);
    table_add(table, is_priced ? pricing_of(charge) : "");
    table_add_number(table, is_priced ? quantity : (double)NAN, 3);
    table_add(table, is_priced ? unit.text : "");
    table_add_number(table, is_consumed ? quantity : (double)NAN, 3);
    table_add(table, is_consumed ? unit.text : "");
}

static void add_tags(struct table *table, const struct book_row *row)
{
    cJSON *tags = cJSON_CreateObject();
    cJSON_AddStringToObject(tags, "workload", row->workload);
    if (row->cost_centre[0])
        cJSON_AddStringToObject(tags, "cost_centre", row->cost_centre);
    char *text = cJSON_PrintUnformatted(tags);
    if (!text)
        alloc_fail();
    table_add(table, text);
    cJSON_free(text);
    cJSON_Delete(tags);
}

static struct label contract_id(const struct book_row *row)
{
    return label_printf("gpuplan-contract-%d", row->contract);
}

static struct label subcategory_of(const struct charge *charge)
{
    const char *category = charge->treatment->service_category;
    if (text_equal(charge->treatment->service, "Inference"))
        return label_printf("Generative AI");
    if (text_equal(category, "Compute") &&
        purchase_billing(charge->row->purchase) != BILLED_OUTRIGHT)
        return label_printf("Virtual Machines");
    return label_printf("Other (%s)", category);
}

/* A plan has no invoices, and names no machine: its resources are its contracts. */
static void add_service(struct table *table, const struct charge *charge)
{
    const struct book_row *row = charge->row;
    for (int party = 0; party < 3; party++)
        table_add(table, row->provider);
    table_add(table, "");
    table_add(table, charge->treatment->service_category);
    table_add(table, subcategory_of(charge).text);
    table_add(table, charge->treatment->service);
    table_add(table, row->region);
    table_add(table, row->region);
    table_add(table, contract_id(row).text);
    if (charge->kind <= CHARGE_PURCHASE) {
        table_add(table, row->item);
        table_addf(table, "%s/%s/%s", contract_id(row).text, row->item, row->category);
    } else {
        table_add(table, "");
        table_add(table, "");
    }
    add_tags(table, row);
}

/* A commitment to spend is measured in money, and one to use in hours: the charge's share of all
 * that the contract buys. So its usage and its purchases come to the same quantity. */
static void add_commitment_quantity(struct table *table, const struct charge *charge)
{
    const struct book *book = charge->book;
    const struct book_row *of = charge->row;
    if (!charge->is_committed) {
        table_add(table, "");
        table_add(table, "");
        return;
    }
    int64_t cents = charge->kind == CHARGE_USAGE ? charge->effective_cents : charge->billed_cents;
    if (text_equal(purchase_types[of->purchase].focus_commitment_category, "Spend")) {
        table_add_cents(table, cents);
        table_add(table, book->head.currency);
        return;
    }
    double hours = 0;
    double all_cents = 0;
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        if (row->contract != of->contract || !treatment_of(row)->is_in_commitment)
            continue;
        hours += text_equal(row->unit, "instance-hours")
                     ? (double)row->quantity_thousandths / THOUSANDTHS
                     : 0;
        all_cents += (double)row->reported_cash_cents;
    }
    table_add_significant(table, hours * (double)cents / all_cents, UNIT_PRICE_DIGITS);
    table_add(table, "Hours");
}

static void add_commitment(struct table *table, const struct charge *charge)
{
    const struct purchase_type *terms = &purchase_types[charge->row->purchase];
    struct label id = contract_id(charge->row);
    const char *status = charge->is_unused ? "Unused" : "Used";
    bool is_usage = charge->is_committed && charge->kind == CHARGE_USAGE;
    bool is_block =
        charge->is_committed && purchase_billing(charge->row->purchase) == BILLED_BY_BLOCK;
    const char *name = "";
    for (size_t i = 0; i < charge->book->contracts.count; i++)
        if (charge->book->contracts.items[i].number == charge->row->contract)
            name = charge->book->contracts.items[i].description;
    table_add(table, charge->is_committed ? id.text : "");
    table_add(table, charge->is_committed ? name : "");
    table_add(table, charge->is_committed ? terms->focus_commitment_type : "");
    table_add(table, charge->is_committed ? terms->focus_commitment_category : "");
    table_add(table, is_usage ? status : "");
    add_commitment_quantity(table, charge);
    table_add(table, is_block ? id.text : "");
    table_add(table, is_block && is_usage ? status : "");
}

static void add_own_columns(struct table *table, const struct book_row *row)
{
    table_add(table, row->category);
    table_add(table, cost_class_names[row->cost_class]);
    table_add(table, row->account);
    table_add(table, row->chip);
    table_add(table, purchase_names[row->purchase]);
    table_add(table, book_row_is(row, CATEGORY_RESALE) ? "yes" : "no");
    table_add_micros(table, text_equal(row->unit, AMOUNT_UNIT) ? BLANK : row->unit_price_micros);
    table_add_date(table, row->price_as_of);
    table_add(table, row->price_source);
}

static void add_charge(struct table *table, struct charge charge, enum charge_kind kind,
                       int64_t billed_cents, int64_t effective_cents)
{
    if (!billed_cents && !effective_cents)
        return;
    charge.kind = kind;
    charge.billed_cents = billed_cents;
    charge.effective_cents = effective_cents;
    add_account_and_periods(table, &charge);
    add_costs(table, &charge);
    add_quantities(table, &charge);
    add_service(table, &charge);
    add_commitment(table, &charge);
    add_own_columns(table, charge.row);
}

static bool is_committed(const struct book_row *row)
{
    return purchase_types[row->purchase].focus_commitment_type &&
           treatment_of(row)->is_in_commitment;
}

/* Converting a currency can leave a commitment's usage a few cents off its purchases. Its last row
 * of usage takes them, and an Adjustment gives them back. */
static int64_t rounding_cents(const struct book *book, const struct book_row *of)
{
    int64_t cents = 0;
    if (book_is_in_dollars(book) || !is_committed(of) || !of->expense_cents)
        return 0;
    for (size_t i = book->rows.count; i-- > 0;) {
        const struct book_row *row = &book->rows.items[i];
        if (row->contract != of->contract || !is_committed(row))
            continue;
        if (row > of && row->expense_cents)
            return 0;
        cents += row->reported_cash_cents - row->reported_expense_cents;
    }
    return cents;
}

static void add_row(struct table *table, const struct book *book, const struct book_row *row)
{
    const struct treatment *treatment = treatment_of(row);
    struct charge charge = {book, row, treatment, is_committed(row)};
    int64_t cash = row->reported_cash_cents;
    /* FOCUS counts a credit when it is used, however the books spread it. */
    int64_t expense = treatment->kind == CHARGE_CREDIT ? cash : row->reported_expense_cents;
    if (treatment->kind > CHARGE_PURCHASE ||
        (!charge.is_committed && row->cash_cents == row->expense_cents)) {
        add_charge(table, charge, treatment->kind, cash, expense);
        return;
    }
    int64_t unused = charge.is_committed ? book_unused_cents(book, row) : 0;
    add_charge(table, charge, CHARGE_PURCHASE, cash, 0);
    int64_t rounding = rounding_cents(book, row);
    unused += unused == expense ? rounding : 0;
    add_charge(table, charge, CHARGE_USAGE, 0, expense + rounding - unused);
    charge.is_unused = true;
    add_charge(table, charge, CHARGE_USAGE, 0, unused);
    charge.is_committed = false;
    add_charge(table, charge, CHARGE_ADJUSTMENT, 0, -rounding);
}

struct table focus_table(const struct book *book, enum interval by)
{
    (void)by;
    struct table table = table_new("focus", columns, COUNT_OF(columns));
    for (size_t i = 0; i < book->rows.count; i++)
        if (!book_row_is_contingency(&book->rows.items[i]))
            add_row(&table, book, &book->rows.items[i]);
    return table;
}
