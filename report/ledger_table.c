#include "report/ledger_table.h"

#include <inttypes.h>
#include <stdlib.h>

#include "planner/fields.h"
#include "planner/risks.h"

struct collector {
    struct ledger_sink sink;
    LIST_OF(ledger_row) rows;
    int months;
};

static void collect(struct ledger_sink *sink, const struct ledger_row *row)
{
    struct collector *collector = (struct collector *)sink;
    LIST_APPEND(&collector->rows, *row);
    collector->months = int_max(collector->months, row->month + 1);
}

void ledger_price_source(const struct plan *plan, const struct ledger_row *row,
                         struct buffer *source, struct date *as_of)
{
    if (row->rate) {
        *as_of = row->rate->as_of;
        buffer_printf(source, "%s", row->rate->source);
    } else if (row->assumption) {
        const struct field *field = field_find(SECTION_ASSUMPTIONS, row->assumption);
        *as_of = plan->today;
        buffer_printf(source, "assumption %s: %s", field->name,
                      field_given(field, &plan->scenario, NULL) ? "set in the scenario"
                                                                : field->source);
    } else {
        const struct offer *offer = row->purchase->offer;
        const struct offer *lender =
            row->category == CATEGORY_INSTALLATION ? offer->facts.install_from : NULL;
        *as_of = (lender ? lender : offer)->as_of;
        if (lender)
            buffer_printf(source, "assumed, scaled from %s: ", lender->instance);
        buffer_printf(source, "%s", (lender ? lender : offer)->source);
    }
}

static struct label quantity_label(int64_t thousandths)
{
    if (thousandths % 1000 == 0)
        return label_printf("%" PRId64, thousandths / 1000);
    return label_printf("%" PRId64 ".%03d", thousandths / 1000, (int)(thousandths % 1000));
}

/* Shared costs go to the workload too, when the purchase has only one. */
static const char *workload_name(const struct plan *plan, const struct ledger_row *row)
{
    if (row->workload != NO_WORKLOAD)
        return plan_workload(plan, row->workload)->name;
    return row->purchase->assignment_count == 1
               ? plan_workload(plan, row->purchase->assignments[0].workload)->name
               : "(shared)";
}

static void add_row(struct table *table, const struct plan *plan, const struct ledger_row *row)
{
    const struct offer *offer = row->purchase->offer;
    int64_t amount_cents = row->cash_cents ? row->cash_cents : row->expense_cents;
    struct buffer source = {0};
    struct date as_of;
    ledger_price_source(plan, row, &source, &as_of);
    struct risks risks = {0};
    if (!row->rate && !row->assumption)
        risks_of_price(plan->catalog, offer, plan->today, &risks);
    for (size_t i = 0; i < risks.marks.count; i++)
        buffer_printf(&source, " [%s]", risks.marks.items[i]);
    risks_free(&risks);
    table_add(table, plan_month_label(plan, row->month).text);
    table_add(table, workload_name(plan, row));
    table_add(table, offer->provider);
    table_add(table, offer->region);
    table_add(table, row->rate ? row->rate->item : offer->instance);
    table_add(table, purchase_names[offer->purchase]);
    table_add(table, categories[row->category].name);
    table_add(table, categories[row->category].is_capex ? "capex" : "opex");
    table_add(table, row->unit ? quantity_label(row->quantity_thousandths).text : "1");
    table_add(table, row->unit ? row->unit : "amount");
    table_add(table, (row->unit ? money_micros_plain(row->unit_price_micros)
                                : money_cents_plain(amount_cents))
                         .text);
    table_add(table, money_cents_plain(row->cash_cents).text);
    table_add(table, money_cents_plain(row->expense_cents).text);
    table_add(table, date_label(as_of).text);
    table_add(table, buffer_text(&source));
    buffer_free(&source);
}

struct table ledger_table(const struct plan *plan, const struct option *option)
{
    static const struct table_column columns[] = {TEXT_COLUMN("month"),
                                                  TEXT_COLUMN("workload"),
                                                  TEXT_COLUMN("provider"),
                                                  TEXT_COLUMN("region"),
                                                  TEXT_COLUMN("item"),
                                                  TEXT_COLUMN("purchase"),
                                                  TEXT_COLUMN("category"),
                                                  TEXT_COLUMN("class"),
                                                  NUMBER_COLUMN("quantity"),
                                                  TEXT_COLUMN("unit"),
                                                  NUMBER_COLUMN("unit_price_usd"),
                                                  NUMBER_COLUMN("cash_usd"),
                                                  NUMBER_COLUMN("expense_usd"),
                                                  TEXT_COLUMN("price_as_of"),
                                                  TEXT_COLUMN("price_source")};
    struct table table = table_new("ledger", columns, COUNT_OF(columns));
    struct collector collector = {.sink = {collect}};
    ledger_write(plan, option->purchases, option->purchase_count, &collector.sink);
    for (int month = 0; month < collector.months; month++)
        for (size_t i = 0; i < collector.rows.count; i++)
            if (collector.rows.items[i].month == month)
                add_row(&table, plan, &collector.rows.items[i]);
    free(collector.rows.items);
    return table;
}
