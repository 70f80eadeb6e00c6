#include "finance/book.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "planner/plan/finance_settings.h"

const char *const cost_class_names[] = {"opex", "capex", NULL};

#define HEAD(member, kind) COLUMN(book_head, member, COLUMN_##kind)
static const struct column head_columns[] = {
    {HEAD(title, TEXT)},
    {HEAD(option, TEXT)},
    {HEAD(rank, WHOLE)},
    {HEAD(made_on, DATE)},
    {HEAD(start, DATE), .required = true},
    {HEAD(horizon_months, WHOLE), .required = true},
    {HEAD(lead_months, WHOLE)},
    {HEAD(fiscal_year_start, WHOLE), .required = true, .max = 12},
    {HEAD(tax_share, SHARE)},
    {HEAD(contingency_share, SHARE)},
    {HEAD(currency, TEXT), .required = true},
    {HEAD(usd_rate, NUMBER), .required = true},
    {HEAD(ranked_total_cents, SIGNED)},
    {HEAD(present_value_cents, SIGNED)},
};

#define ROW(member, kind) COLUMN(book_row, member, COLUMN_##kind)
static const struct column row_columns[] = {
    {ROW(month, DATE), .required = true},
    {ROW(workload, TEXT)},
    {ROW(cost_centre, TEXT)},
    {ROW(account, TEXT)},
    {ROW(provider, TEXT)},
    {ROW(region, TEXT)},
    {ROW(item, TEXT)},
    {ROW(chip, TEXT)},
    {ROW(purchase, CHOICE), .required = true, .choices = purchase_names},
    {ROW(contract, WHOLE), .required = true},
    {ROW(category, TEXT), .required = true},
    {ROW(cost_class, CHOICE), .required = true, .choices = cost_class_names},
    {ROW(share, SHARE)},
    {ROW(quantity_thousandths, SIGNED)},
    {ROW(unit, TEXT)},
    {ROW(unit_price_micros, SIGNED)},
    {ROW(cash_cents, SIGNED)},
    {ROW(expense_cents, SIGNED)},
    {ROW(reported_cash_cents, SIGNED)},
    {ROW(reported_expense_cents, SIGNED)},
    {ROW(price_as_of, DATE)},
    {ROW(price_source, TEXT)},
};

#define CONTRACT(member, kind) COLUMN(book_contract, member, COLUMN_##kind)
static const struct column contract_columns[] = {
    {CONTRACT(number, WHOLE), .required = true},
    {CONTRACT(description, TEXT)},
    {CONTRACT(provider, TEXT)},
    {CONTRACT(quote, TEXT)},
    {CONTRACT(region, TEXT)},
    {CONTRACT(item, TEXT)},
    {CONTRACT(chip, TEXT)},
    {CONTRACT(purchase, CHOICE), .required = true, .choices = purchase_names},
    {CONTRACT(instances, WHOLE)},
    {CONTRACT(gpus, WHOLE)},
    {CONTRACT(start, DATE)},
    {CONTRACT(last_day, DATE)},
    {CONTRACT(term_months, WHOLE)},
    {CONTRACT(total_cents, SIGNED)},
    {CONTRACT(lease_review, ANSWER)},
    {CONTRACT(is_held, ANSWER)},
};

#define ORDER(member, kind) COLUMN(book_order, member, COLUMN_##kind)
static const struct column order_columns[] = {
    {ORDER(contract, WHOLE), .required = true},
    {ORDER(instances, WHOLE)},
    {ORDER(gpus, WHOLE)},
    {ORDER(order_by, DATE)},
    {ORDER(start, DATE)},
    {ORDER(last_day, DATE)},
    {ORDER(committed_cents, SIGNED)},
    {ORDER(is_signed, ANSWER)},
};

#define BALANCE(member, kind) COLUMN(book_balance, member, COLUMN_##kind)
static const struct column balance_columns[] = {
    {BALANCE(contract, WHOLE), .required = true},
    {BALANCE(month, DATE), .required = true},
    {BALANCE(prepaid_cents, SIGNED)},
    {BALANCE(owed_cents, SIGNED)},
    {BALANCE(book_value_cents, SIGNED)},
};

#define DEMAND(member, kind) COLUMN(book_demand, member, COLUMN_##kind)
static const struct column demand_columns[] = {
    {DEMAND(month, DATE), .required = true},
    {DEMAND(peak_gpus, NUMBER)},
    {DEMAND(mean_gpus, NUMBER)},
    {DEMAND(committed_gpus, WHOLE)},
    {DEMAND(held_peak_gpus, NUMBER)},
};

static const struct column account_columns[] = {
    {COLUMN(book_account, name, COLUMN_TEXT), .required = true},
    {COLUMN(book_account, code, COLUMN_TEXT)},
};

#define RECORD(part, plural)                                                                       \
    const struct record_type book_##part##_record = {                                              \
        plural, part##_columns, COUNT_OF(part##_columns), sizeof(struct book_##part)}
RECORD(head, "books");
RECORD(row, "book_rows");
RECORD(contract, "book_contracts");
RECORD(order, "book_orders");
RECORD(balance, "book_balances");
RECORD(demand, "book_demand");
RECORD(account, "book_accounts");

void book_free(struct book *book)
{
    free(book->rows.items);
    free(book->contracts.items);
    free(book->orders.items);
    free(book->balances.items);
    free(book->demand.items);
    free(book->accounts.items);
    arena_free(&book->arena);
    *book = (struct book){0};
}

bool book_row_is(const struct book_row *row, enum category category)
{
    return text_equal(row->category, categories[category].name);
}

bool book_row_is_contingency(const struct book_row *row)
{
    return text_equal(row->category, surcharge_names[SURCHARGE_CONTINGENCY]);
}

const char *book_account_code(const struct book *book, const char *name, const char *fallback)
{
    const char *code = "";
    for (size_t i = 0; i < book->accounts.count; i++) {
        const struct book_account *account = &book->accounts.items[i];
        if (text_equal(account->name, name))
            return account->code;
        if (fallback && text_equal(account->name, fallback))
            code = account->code;
    }
    return code;
}

int64_t book_signed_cents(const struct book *book)
{
    int64_t cents = 0;
    for (size_t i = 0; i < book->orders.count; i++)
        if (book->orders.items[i].is_signed == ANSWER_YES)
            cents += book_reported_cents(book, book->orders.items[i].committed_cents);
    return cents;
}

int book_month_index(const struct book *book, struct date month)
{
    return month_of(month).index - month_of(book->head.start).index + book->head.lead_months;
}

struct date book_month(const struct book *book, int index)
{
    return month_first_day(month_plus(month_of(book->head.start), index - book->head.lead_months));
}

int book_month_count(const struct book *book)
{
    size_t rows = book->rows.count;
    return int_max(book->head.lead_months + book->head.horizon_months,
                   rows ? book_month_index(book, book->rows.items[rows - 1].month) + 1 : 0);
}

int64_t book_reported_cents(const struct book *book, int64_t usd_cents)
{
    static const int64_t scale = 1000000000000;
    return money_scale(usd_cents, scale, llround(book->head.usd_rate * (double)scale));
}

bool book_is_in_dollars(const struct book *book)
{
    return text_equal(book->head.currency, "USD");
}

struct label book_figure(int64_t cents)
{
    struct label dollars = money_cents_full(cents);
    return label_printf("%s%s", cents < 0 ? "-" : "", strchr(dollars.text, '$') + 1);
}

struct label book_amount(const struct book *book, int64_t reported_cents)
{
    return book_is_in_dollars(book)
               ? money_cents_full(reported_cents)
               : label_printf("%s %s", book->head.currency, book_figure(reported_cents).text);
}

int64_t book_unused_cents(const struct book *book, const struct book_row *of)
{
    if (!book_row_is(of, CATEGORY_UPFRONT) || !of->reported_expense_cents)
        return book_row_is(of, CATEGORY_UNUSED) ? of->reported_expense_cents : 0;
    int64_t used = 0;
    int64_t unused = 0;
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        if (row->month.day != of->month.day || row->contract != of->contract)
            continue;
        used += book_row_is(row, CATEGORY_COMPUTE) ? row->quantity_thousandths : 0;
        unused += book_row_is(row, CATEGORY_UNUSED) ? row->quantity_thousandths : 0;
    }
    return unused > 0 ? money_scale(of->reported_expense_cents, unused, used + unused) : 0;
}

struct book_totals book_totals(const struct book *book)
{
    struct book_totals totals = {0};
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        totals.total_cents += row->reported_cash_cents;
        if (!book_row_is(row, CATEGORY_RESALE)) {
            totals.requested_cents += row->reported_cash_cents;
            totals.requested_usd_cents += row->cash_cents;
        }
        if (text_choice(surcharge_names, row->category) >= 0)
            totals.surcharge_cents += row->reported_cash_cents;
        if (book_row_is_contingency(row))
            totals.contingency_cents += row->reported_cash_cents;
    }
    return totals;
}

void book_word_totals(const struct book *book, struct buffer *out)
{
    struct book_totals totals = book_totals(book);
    if (totals.requested_cents == totals.total_cents)
        buffer_printf(out, "%s in all", book_amount(book, totals.total_cents).text);
    else
        buffer_printf(out, "%s requested, or %s after the resale forecast",
                      book_amount(book, totals.requested_cents).text,
                      book_amount(book, totals.total_cents).text);
}
