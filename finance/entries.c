#include "finance/entries.h"

#include <stdlib.h>

#include "planner/plan/finance_settings.h"

const char *const account_kind_names[] = {"asset", "liability", "expense", NULL};

/* The balances of one contract that later entries depend on. */
struct carried {
    int64_t asset_cents[CATEGORY_COUNT];
    int64_t depreciated_cents;
    int64_t loan_cents;
    int64_t tax_cents; /* paid and not yet expensed, or if negative the reverse */
};

/* One month of one contract. */
struct poster {
    const struct book *book;
    struct book_entries *entries;
    size_t first; /* of its entries */
    struct date month;
    int contract;
    struct carried *carried;
};

static void post(struct poster *poster, struct book_entry entry)
{
    entry.month = poster->month;
    entry.contract = poster->contract;
    for (size_t i = poster->first; i < poster->entries->count; i++) {
        struct book_entry *same = &poster->entries->items[i];
        if (text_equal(same->account, entry.account) && same->kind == entry.kind &&
            text_equal(same->workload, entry.workload)) {
            same->debit_cents += entry.debit_cents;
            return;
        }
    }
    LIST_APPEND(poster->entries, entry);
}

static void post_balance(struct poster *poster, const char *account, enum account_kind kind,
                         int64_t cents)
{
    post(poster, (struct book_entry){.account = account,
                                     .code = book_account_code(poster->book, account, NULL),
                                     .kind = kind,
                                     .workload = "",
                                     .cost_centre = "",
                                     .debit_cents = cents});
}

static void post_asset(struct poster *poster, enum category category, int64_t cents)
{
    const char *account = categories[category].name;
    poster->carried->asset_cents[category] += cents;
    post(poster,
         (struct book_entry){.account = account,
                             .code = book_account_code(poster->book, account, ACCOUNT_CAPEX),
                             .kind = ACCOUNT_ASSET,
                             .workload = "",
                             .cost_centre = "",
                             .debit_cents = cents});
}

static void post_expense(struct poster *poster, const char *account, const struct book_row *row,
                         int64_t cents)
{
    post(poster, (struct book_entry){.account = account,
                                     .code = book_account_code(poster->book, account, ACCOUNT_OPEX),
                                     .kind = ACCOUNT_EXPENSE,
                                     .workload = row ? row->workload : SHARED_WORKLOAD,
                                     .cost_centre = row ? row->cost_centre : "",
                                     .debit_cents = cents});
}

/* Tax on hardware is part of its cost. The other side of a sale is posted by post_sale. */
static void post_capital(struct poster *poster, const struct book_row *row)
{
    int64_t expense = row->reported_expense_cents;
    if (book_row_is(row, CATEGORY_RESALE)) {
        post_expense(poster, row->category, row, expense);
        return;
    }
    enum category asset = book_row_is(row, CATEGORY_INSTALLATION)  ? CATEGORY_INSTALLATION
                          : book_row_is(row, CATEGORY_SPARE_PARTS) ? CATEGORY_SPARE_PARTS
                                                                   : CATEGORY_HARDWARE;
    post_asset(poster, asset, row->reported_cash_cents);
    post_expense(poster, categories[CATEGORY_DEPRECIATION].name, row, expense);
    post_balance(poster, ACCOUNT_DEPRECIATED, ACCOUNT_ASSET, -expense);
    poster->carried->depreciated_cents += expense;
}

static int64_t above_zero(int64_t cents)
{
    return cents > 0 ? cents : 0;
}

/* Tax is paid with its charge, so it can be prepaid or still payable. */
static void post_running_cost(struct poster *poster, const struct book_row *row)
{
    const char *prepaid = categories[CATEGORY_PREPAYMENT].name;
    int64_t ahead = row->reported_cash_cents - row->reported_expense_cents;
    post_expense(poster, row->category, row, row->reported_expense_cents);
    if (book_row_is(row, CATEGORY_CREDIT)) {
        post_balance(poster, ACCOUNT_DEFERRED, ACCOUNT_LIABILITY, ahead);
    } else if (text_equal(row->category, surcharge_names[SURCHARGE_TAX])) {
        int64_t before = poster->carried->tax_cents;
        int64_t more_prepaid = above_zero(before + ahead) - above_zero(before);
        poster->carried->tax_cents += ahead;
        post_balance(poster, prepaid, ACCOUNT_ASSET, more_prepaid);
        post_balance(poster, categories[CATEGORY_PAYABLE].name, ACCOUNT_LIABILITY,
                     ahead - more_prepaid);
    } else {
        post_balance(poster, prepaid, ACCOUNT_ASSET, ahead);
    }
}

static void post_row(struct poster *poster, const struct book_row *row)
{
    bool is_loan = book_row_is(row, CATEGORY_LOAN);
    poster->carried->loan_cents -= is_loan ? row->reported_cash_cents : 0;
    if (is_loan || book_row_is(row, CATEGORY_PAYABLE))
        post_balance(poster, row->category, ACCOUNT_LIABILITY, row->reported_cash_cents);
    else if (row->cost_class == CLASS_CAPEX)
        post_capital(poster, row);
    else
        post_running_cost(poster, row);
    post_balance(poster, ACCOUNT_CASH, ACCOUNT_ASSET, -row->reported_cash_cents);
}

/* Takes the hardware and its depreciation off the books, with what is left of a lease. Any cents of
 * a currency's rounding go to the result of the sale. */
static void post_sale(struct poster *poster)
{
    struct carried *carried = poster->carried;
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        if (carried->asset_cents[category])
            post_asset(poster, category, -carried->asset_cents[category]);
    post_balance(poster, ACCOUNT_DEPRECIATED, ACCOUNT_ASSET, carried->depreciated_cents);
    post_balance(poster, categories[CATEGORY_LOAN].name, ACCOUNT_LIABILITY, carried->loan_cents);
    carried->depreciated_cents = carried->loan_cents = 0;

    int64_t rounding = 0;
    for (size_t i = poster->first; i < poster->entries->count; i++)
        rounding -= poster->entries->items[i].debit_cents;
    post_expense(poster, categories[CATEGORY_RESALE].name, NULL, rounding);
}

/* Leaves the debits and then the credits, and drops what has come to nothing. */
static void tidy_entries(struct poster *poster)
{
    struct book_entries *entries = poster->entries;
    size_t end = entries->count;
    for (int sign = 1; sign >= -1; sign -= 2) {
        for (size_t i = poster->first; i < end; i++) {
            const struct book_entry entry = entries->items[i];
            if (entry.debit_cents * sign > 0)
                LIST_APPEND(entries, entry);
        }
    }
    for (size_t i = end; i < entries->count; i++)
        entries->items[poster->first + i - end] = entries->items[i];
    entries->count -= end - poster->first;
}

struct book_entries book_entries_of(const struct book *book)
{
    struct book_entries entries = {0};
    struct carried *carried = alloc_zeroed(book->contracts.count + 1, sizeof *carried);
    int sale_month = book->head.lead_months + book->head.horizon_months - 1;
    size_t end = 0;
    for (int m = 0, months = book_month_count(book); m < months; m++) {
        struct date month = book_month(book, m);
        size_t first = end;
        while (end < book->rows.count && book->rows.items[end].month.day == month.day)
            end++;
        for (size_t c = 0; c < book->contracts.count; c++) {
            const struct book_contract *contract = &book->contracts.items[c];
            struct poster poster = {book,  &entries,         entries.count,
                                    month, contract->number, &carried[c]};
            for (size_t i = first; i < end; i++)
                if (book->rows.items[i].contract == contract->number &&
                    !book_row_is_contingency(&book->rows.items[i]))
                    post_row(&poster, &book->rows.items[i]);
            if (m >= sale_month && purchase_billing(contract->purchase) == BILLED_OUTRIGHT)
                post_sale(&poster);
            tidy_entries(&poster);
        }
    }
    free(carried);
    return entries;
}
