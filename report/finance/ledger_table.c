#include "report/finance/ledger_table.h"

#include "finance/entries.h"

#include <stdlib.h>

enum { PLAIN_COLUMNS = 15 }; /* up to price_source */

static void add_cells(struct table *table, const struct book_row *row)
{
    table_add_month(table, month_of(row->month));
    table_add(table, row->workload);
    table_add(table, row->provider);
    table_add(table, row->region);
    table_add(table, row->item);
    table_add(table, purchase_names[row->purchase]);
    table_add(table, row->category);
    table_add(table, cost_class_names[row->cost_class]);
    table_add_number(table, (double)row->quantity_thousandths / THOUSANDTHS,
                     row->quantity_thousandths % THOUSANDTHS ? 3 : 0);
    table_add(table, row->unit);
    table_add_micros(table, row->unit_price_micros);
    table_add_cents(table, row->cash_cents);
    table_add_cents(table, row->expense_cents);
    table_add_date(table, row->price_as_of);
    table_add(table, row->price_source);
}

static void add_finance_cells(struct table *table, const struct book *book, enum interval by,
                              const struct book_row *row)
{
    table_add(table, period_label(book, by, period_of(book, by, row->month)).text);
    table_add_count(table, row->contract);
    table_add(table, figure_traits[budget_section_of(row)].name);
    table_add(table, row->cost_centre);
    table_add(table, row->account);
    table_add_significant(table, row->share, 6);
    table_add(table, book_row_is(row, CATEGORY_RESALE) ? "yes" : "no");
    table_add(table, book->head.currency);
    table_add_number_as(table, book->head.usd_rate, number_exact);
    table_add_cents(table, row->reported_cash_cents);
    table_add_cents(table, row->reported_expense_cents);
}

static bool has_more_to_say(const struct book *book, enum interval by)
{
    const struct book_head *head = &book->head;
    bool has_more = by != BY_MONTH || head->fiscal_year_start != 1 || head->tax_share > 0 ||
                    head->contingency_share > 0 || !book_is_in_dollars(book);
    for (size_t i = 0; !has_more && i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        has_more = row->cost_centre[0] || row->account[0] || book_row_is(row, CATEGORY_RESALE);
    }
    return has_more;
}

struct table ledger_table(const struct book *book, enum interval by)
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
                                                  TEXT_COLUMN("price_source"),
                                                  TEXT_COLUMN("period"),
                                                  NUMBER_COLUMN("contract"),
                                                  TEXT_COLUMN("section"),
                                                  TEXT_COLUMN("cost_centre"),
                                                  TEXT_COLUMN("account"),
                                                  NUMBER_COLUMN("share"),
                                                  TEXT_COLUMN("forecast"),
                                                  TEXT_COLUMN("currency"),
                                                  NUMBER_COLUMN("usd_rate"),
                                                  NUMBER_COLUMN("cash"),
                                                  NUMBER_COLUMN("expense")};
    bool has_more = has_more_to_say(book, by);
    struct table table = table_new("ledger", columns, has_more ? COUNT_OF(columns) : PLAIN_COLUMNS);
    for (size_t i = 0; i < book->rows.count; i++) {
        add_cells(&table, &book->rows.items[i]);
        if (has_more)
            add_finance_cells(&table, book, by, &book->rows.items[i]);
    }
    return table;
}

static void add_entry(struct table *table, const struct book *book, enum interval by,
                      const struct book_entry *entry)
{
    const char *const names[] = {book->contracts.items[entry->contract - 1].provider,
                                 entry->code,
                                 entry->account,
                                 account_kind_names[entry->kind],
                                 entry->cost_centre,
                                 entry->workload,
                                 book->head.currency};
    table_add_month(table, month_of(entry->month));
    table_add(table, period_label(book, by, period_of(book, by, entry->month)).text);
    table_add_count(table, entry->contract);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        table_add(table, names[i]);
    table_add_cents(table, entry->debit_cents > 0 ? entry->debit_cents : 0);
    table_add_cents(table, entry->debit_cents < 0 ? -entry->debit_cents : 0);
}

struct table journal_table(const struct book *book, enum interval by)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("month"),        TEXT_COLUMN("period"),      NUMBER_COLUMN("contract"),
        TEXT_COLUMN("provider"),     TEXT_COLUMN("account"),     TEXT_COLUMN("account_name"),
        TEXT_COLUMN("account_kind"), TEXT_COLUMN("cost_centre"), TEXT_COLUMN("workload"),
        TEXT_COLUMN("currency"),     NUMBER_COLUMN("debit"),     NUMBER_COLUMN("credit")};
    struct table table = table_new("journal", columns, COUNT_OF(columns));
    struct book_entries entries = book_entries_of(book);
    for (size_t i = 0; i < entries.count; i++)
        add_entry(&table, book, by, &entries.items[i]);
    free(entries.items);
    return table;
}
