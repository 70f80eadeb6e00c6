/* What the finance settings do to a purchase's rows: tax, contingency and cost centres. */
#include <math.h>
#include <stdlib.h>

#include "finance/posting.h"
#include "planner/plan/finance_settings.h"

#define CATEGORY_BIT(name) (1U << CATEGORY_##name)
#define NOT_COSTS (CATEGORY_BIT(LOAN) | CATEGORY_BIT(RESALE))

static const unsigned exempt_from[SURCHARGE_COUNT] = {
    [SURCHARGE_TAX] = NOT_COSTS | CATEGORY_BIT(STAFF) | CATEGORY_BIT(INTEREST),
    [SURCHARGE_CONTINGENCY] = NOT_COSTS};

struct levy {
    struct posting *posting;
    enum surcharge surcharge;
    double share;
    const char *source;
    int64_t cash_cents[CLASS_COUNT]; /* that it has been charged on so far */
    int64_t expense_cents[CLASS_COUNT];
    struct book_rows rows; /* one for each month, workload and class */
};

static bool is_exempt(const struct book_row *row, enum surcharge surcharge)
{
    for (enum category category = 0; category < CATEGORY_COUNT; category++)
        if ((exempt_from[surcharge] >> category & 1) && book_row_is(row, category))
            return true;
    return false;
}

static struct book_row *levy_row_for(struct levy *levy, struct book_row base)
{
    for (size_t i = levy->rows.count; i-- > 0 && levy->rows.items[i].month.day >= base.month.day;) {
        struct book_row *row = &levy->rows.items[i];
        if (row->month.day == base.month.day && row->cost_class == base.cost_class &&
            text_equal(row->workload, base.workload))
            return row;
    }
    base.item = levy->posting->contract.item;
    base.category = surcharge_names[levy->surcharge];
    base.share = 1;
    base.cash_cents = base.expense_cents = 0;
    base.price_as_of = levy->posting->plan->today;
    base.price_source = levy->source;
    LIST_APPEND(&levy->rows, base);
    return &levy->rows.items[levy->rows.count - 1];
}

/* Rounding the running sum keeps cash and expense equal in the end. */
static int64_t next_part(int64_t *so_far, int64_t cents, double share)
{
    int64_t before = money_share(*so_far, share);
    *so_far += cents;
    return money_share(*so_far, share) - before;
}

static void levy_on(struct levy *levy, struct book_row base)
{
    if (purchase_billing(base.purchase) == BILLED_OUTRIGHT && book_row_is(&base, CATEGORY_PAYABLE))
        base.cost_class = CLASS_CAPEX; /* only the hardware's invoice waits */
    struct book_row *row = levy_row_for(levy, base);
    row->cash_cents += next_part(&levy->cash_cents[base.cost_class], base.cash_cents, levy->share);
    if (levy->surcharge == SURCHARGE_TAX)
        row->expense_cents +=
            next_part(&levy->expense_cents[base.cost_class], base.expense_cents, levy->share);
}

/* Contingency is cash alone. Tax on hardware is depreciated with the price, and what is left is
 * written off at the sale. */
static void add_surcharge(struct posting *posting, size_t ledger_rows, enum surcharge surcharge,
                          double share)
{
    struct levy levy = {posting, surcharge, share,
                        arena_printf(&posting->book->arena,
                                     "finance %s_share: %s, set in the scenario",
                                     surcharge_names[surcharge], number_exact(share).text)};
    struct book_row sale = {0};
    for (size_t i = 0; i < ledger_rows; i++) {
        const struct book_row *row = &posting->rows.items[i];
        if (row->cost_class == CLASS_CAPEX)
            sale = *row;
        if (!is_exempt(row, surcharge))
            levy_on(&levy, *row);
    }
    if (sale.month.day) {
        sale.month = posting_month(posting, posting->plan->horizon_months - 1);
        sale.cash_cents = 0;
        sale.expense_cents = levy.cash_cents[CLASS_CAPEX] - levy.expense_cents[CLASS_CAPEX];
        levy_on(&levy, sale);
    }
    for (size_t i = 0; i < levy.rows.count; i++) {
        posting_make_amount(&levy.rows.items[i]);
        if (levy.rows.items[i].unit_price_micros)
            LIST_APPEND(&posting->rows, levy.rows.items[i]);
    }
    free(levy.rows.items);
}

void posting_add_surcharges(struct posting *posting)
{
    const struct finance *finance = &posting->plan->scenario.finance;
    const double shares[SURCHARGE_COUNT] = {
        [SURCHARGE_TAX] = finance->tax_share, [SURCHARGE_CONTINGENCY] = finance->contingency_share};
    size_t ledger_rows = posting->rows.count;
    for (enum surcharge surcharge = 0; surcharge < SURCHARGE_COUNT; surcharge++)
        if (shares[surcharge] > 0)
            add_surcharge(posting, ledger_rows, surcharge, shares[surcharge]);
}

/* How much of a purchase each workload has, in any unit. */
struct usage {
    int64_t total;
    int64_t by_workload[MAX_WORKLOADS];
};

/* By its instance-hours over the purchase's life, or at a per-token service by its requests. */
static struct usage lifetime_usage(const struct purchase *purchase)
{
    struct usage life = {0};
    for (const struct use *use = purchase->uses; use < purchase->uses + purchase->use_count;
         use++) {
        double amount =
            purchase->offer->facts.service ? use->requests : use->instance_hours * THOUSANDTHS;
        int64_t part = llround(double_max(1, amount));
        life.by_workload[use->allotment->workload] += part;
        life.total += part;
    }
    return life;
}

static int64_t part_of(int64_t amount, const struct usage *use, int workload)
{
    int64_t before = 0;
    for (int w = 0; w < workload; w++)
        before += use->by_workload[w];
    return money_scale(amount, before + use->by_workload[workload], use->total) -
           money_scale(amount, before, use->total);
}

/* Splitting the running sums, not each row, keeps every workload's cash and expense equal. */
struct split_sums {
    int64_t cash_cents;
    int64_t expense_cents;
};

static int64_t further_part(int64_t so_far, int64_t cents, const struct usage *use, int workload)
{
    return part_of(so_far + cents, use, workload) - part_of(so_far, use, workload);
}

static void split_row(struct posting *posting, const struct book_row *whole,
                      const struct usage *use, struct split_sums *sums)
{
    for (int w = 0; w < posting->plan->scenario.workload_count; w++) {
        struct book_row row = *whole;
        if (!use->by_workload[w])
            continue;
        posting_name_workload(posting, w, &row);
        row.share = (double)use->by_workload[w] / (double)use->total;
        row.quantity_thousandths = part_of(whole->quantity_thousandths, use, w);
        row.cash_cents = further_part(sums->cash_cents, whole->cash_cents, use, w);
        row.expense_cents = further_part(sums->expense_cents, whole->expense_cents, use, w);
        if (text_equal(row.unit, AMOUNT_UNIT))
            posting_make_amount(&row);
        LIST_APPEND(&posting->rows, row);
    }
    sums->cash_cents += whole->cash_cents;
    sums->expense_cents += whole->expense_cents;
}

static bool is_shared(const struct book_row *row)
{
    return text_equal(row->workload, SHARED_WORKLOAD);
}

static bool is_rent(const struct book_row *row)
{
    return book_row_is(row, CATEGORY_COMPUTE) || book_row_is(row, CATEGORY_UNUSED);
}

/* The rows that share running sums: those of a category, but one for hardware with its depreciation
 * and its sale. A lease goes with those too, since handing the hardware back settles it. */
enum { CAPITAL = CATEGORY_COUNT, FIRST_SURCHARGE, SUM_COUNT = FIRST_SURCHARGE + SURCHARGE_COUNT };

static int sums_place(const struct posting *posting, const struct book_row *row)
{
    bool is_lease = posting->plan->scenario.assumptions.financing == FINANCING_LEASE;
    for (int category = 0; category < CATEGORY_COUNT; category++)
        if (book_row_is(row, (enum category)category))
            return row->cost_class == CLASS_CAPEX && (category != CATEGORY_LOAN || is_lease)
                       ? CAPITAL
                       : category;
    return FIRST_SURCHARGE + text_choice(surcharge_names, row->category);
}

static void split_by_use(struct posting *posting, bool is_only_rent)
{
    struct usage use = lifetime_usage(posting->purchase);
    struct split_sums sums[SUM_COUNT] = {0};
    struct book_rows whole = posting->rows;
    posting->rows = (struct book_rows){0};
    for (size_t i = 0; i < whole.count; i++) {
        const struct book_row *row = &whole.items[i];
        if (is_shared(row) && (!is_only_rent || is_rent(row)))
            split_row(posting, row, &use, &sums[sums_place(posting, row)]);
        else
            LIST_APPEND(&posting->rows, *row);
    }
    free(whole.items);
}

static int workload_of(const struct posting *posting, const struct book_row *row)
{
    int w = posting->plan->scenario.workload_count - 1;
    while (w > 0 && !text_equal(plan_workload(posting->plan, w)->name, row->workload))
        w--;
    return w;
}

/* Whose rent a prepayment of `cents` pays, after earlier ones have paid the first `spent_cents`. */
static struct usage paid_for(const struct posting *posting, const struct book_rows *rows,
                             int64_t spent_cents, int64_t cents)
{
    struct usage paid = {0};
    int64_t reached = -spent_cents;
    for (size_t i = 0; i < rows->count && paid.total < cents; i++) {
        const struct book_row *row = &rows->items[i];
        reached += is_rent(row) ? row->expense_cents - row->cash_cents : 0;
        int64_t more = (reached < cents ? reached : cents) - paid.total;
        if (more <= 0)
            continue;
        paid.by_workload[workload_of(posting, row)] += more;
        paid.total += more;
    }
    return paid;
}

void posting_split_rent(struct posting *posting)
{
    split_by_use(posting, true);
    struct book_rows whole = posting->rows;
    int64_t spent_cents = 0;
    posting->rows = (struct book_rows){0};
    for (size_t i = 0; i < whole.count; i++) {
        const struct book_row *row = &whole.items[i];
        struct usage paid = {0};
        if (is_shared(row) && book_row_is(row, CATEGORY_PREPAYMENT))
            paid = paid_for(posting, &whole, spent_cents, row->cash_cents);
        spent_cents += paid.total;
        if (paid.total)
            split_row(posting, row, &paid, &(struct split_sums){0});
        else
            LIST_APPEND(&posting->rows, *row);
    }
    free(whole.items);
}

void posting_split_shared(struct posting *posting)
{
    split_by_use(posting, false);
}
