/* Builds an option's book. Each purchase is posted in turn: its ledger rows are collected, its
 * orders and balances worked out (obligations.c), and tax and cost centres applied
 * (tax_and_allocation.c). The rows are then converted to the reporting currency together. */
#include <stdlib.h>
#include <string.h>

#include "finance/posting.h"
#include "finance/price_source.h"
#include "planner/plan/finance_settings.h"
#include "planner/rank/risks.h"

/* ASC 842 and IFRS 16 exempt a lease of this long or less. */
enum { SHORT_LEASE_MONTHS = 12 };

static const char *own(struct book *book, const char *text)
{
    return text && text[0] ? arena_text(&book->arena, text, strlen(text)) : "";
}

static struct date first_day_of(const struct plan *plan, int month)
{
    return month_first_day(month_plus(plan->start, month));
}

struct date posting_month(const struct posting *posting, int plan_month)
{
    return first_day_of(posting->plan, plan_month);
}

static struct book_head head_of(struct book *book, const struct plan *plan,
                                const struct option *option, const struct book_wording *wording)
{
    const struct finance *finance = &plan->scenario.finance;
    struct currency currency = finance_currency(finance);
    struct buffer words = {0};
    wording->option(plan, option, &words);
    return (struct book_head){.title = own(book, wording->title(&plan->scenario)),
                              .option = buffer_finish(&words, &book->arena),
                              .rank = option->rank,
                              .made_on = plan->today,
                              .start = month_first_day(plan->start),
                              .horizon_months = plan->horizon_months,
                              .fiscal_year_start = finance->fiscal_year_start,
                              .tax_share = finance->tax_share,
                              .contingency_share = finance->contingency_share,
                              .currency = own(book, currency.code),
                              .usd_rate = currency.usd_rate,
                              .ranked_total_cents = option->totals.total_cents,
                              .present_value_cents = option->totals.present_value_cents};
}

static bool needs_lease_review(const struct plan *plan, const struct purchase *purchase)
{
    const struct offer *offer = purchase->offer;
    if (offer_is_owned(offer))
        return purchase->order_count && plan->scenario.assumptions.financing == FINANCING_LEASE;
    return offer_is_commitment(offer) && purchase_types[offer->purchase].can_hold_machines &&
           offer->term_months > SHORT_LEASE_MONTHS && offer->capacity_guaranteed != ANSWER_NO;
}

/* Its dates are those of its work or its holding, until its orders widen them. */
static struct book_contract contract_of(struct book *book, const struct plan *plan,
                                        const struct purchase *purchase,
                                        const struct book_wording *wording)
{
    const struct offer *offer = purchase->offer;
    struct buffer words = {0};
    const struct order *held = purchase->holding;
    int end_month =
        held ? plan_end_month(plan, held->first_month, held->hours) : purchase_end_month(purchase);
    wording->purchase(plan, purchase, &words);
    return (struct book_contract){
        .number = (int)book->contracts.count + 1,
        .description = buffer_finish(&words, &book->arena),
        .provider = own(book, offer->provider),
        .quote = own(book, offer->name),
        .region = own(book, offer->region),
        .item = own(book, offer->instance),
        .chip = own(book, offer->chip),
        .purchase = offer->purchase,
        .instances = purchase->instances,
        .gpus = purchase_gpus(purchase),
        .start = first_day_of(plan, purchase->first_month),
        .last_day = {first_day_of(plan, end_month).day - 1},
        .term_months = offer_is_commitment(offer) ? offer->term_months : BLANK,
        .lease_review = needs_lease_review(plan, purchase) ? ANSWER_YES : ANSWER_NO,
        .is_held = offer->facts.is_held ? ANSWER_YES : ANSWER_NO};
}

void posting_name_workload(const struct posting *posting, int workload, struct book_row *row)
{
    const struct workload *owner =
        workload == NO_WORKLOAD ? NULL : plan_workload(posting->plan, workload);
    row->workload = owner ? own(posting->book, owner->name) : SHARED_WORKLOAD;
    row->cost_centre = owner ? own(posting->book, owner->cost_centre) : "";
}

void posting_make_amount(struct book_row *row)
{
    row->unit = AMOUNT_UNIT;
    row->quantity_thousandths = THOUSANDTHS;
    row->unit_price_micros =
        (row->cash_cents ? row->cash_cents : row->expense_cents) * MICROS_PER_CENT;
}

struct collector {
    struct ledger_sink sink;
    struct posting *posting;
    struct risks risks; /* of the offer's price */
};

static void add_source(const struct collector *collector, const struct ledger_row *from,
                       struct book_row *row)
{
    const struct lines *marks = &collector->risks.marks;
    struct buffer source = {0};
    ledger_price_source(collector->posting->plan, from, &source, &row->price_as_of);
    for (size_t i = 0; !from->rate && !from->assumption && i < marks->count; i++)
        buffer_printf(&source, " [%s]", marks->items[i]);
    row->price_source = buffer_finish(&source, &collector->posting->book->arena);
}

/* Shared costs go to the workload too, when the purchase has only one. */
static void collect(struct ledger_sink *sink, const struct ledger_row *from)
{
    struct collector *collector = (struct collector *)sink;
    struct posting *posting = collector->posting;
    const struct book_contract *contract = &posting->contract;
    if (from->purchase != posting->purchase)
        return;
    struct book_row row = {
        .month = posting_month(posting, from->month),
        .provider = contract->provider,
        .region = contract->region,
        .item = from->rate ? own(posting->book, from->rate->item) : contract->item,
        .chip = contract->chip,
        .purchase = contract->purchase,
        .contract = contract->number,
        .category = categories[from->category].name,
        .cost_class = categories[from->category].is_capex ? CLASS_CAPEX : CLASS_OPEX,
        .share = 1,
        .quantity_thousandths = from->quantity_thousandths,
        .unit = own(posting->book, from->unit),
        .unit_price_micros = from->unit_price_micros,
        .cash_cents = from->cash_cents,
        .expense_cents = from->expense_cents};
    if (from->due.day && from->due.day < posting->book->head.start.day)
        row.month = month_first_day(month_of(from->due));
    const struct assignment *first = from->purchase->assignments;
    bool has_one = first->workload == first[from->purchase->assignment_count - 1].workload;
    posting_name_workload(posting, has_one ? first->workload : from->workload, &row);
    if (!from->unit)
        posting_make_amount(&row);
    add_source(collector, from, &row);
    LIST_APPEND(&posting->rows, row);
}

/* Reorders them by month, and otherwise leaves their order. */
static void posting_sort_rows(struct book_rows *rows)
{
    struct book_rows sorted = {0};
    for (int day = 0, next; day < INT32_MAX; day = next) {
        next = INT32_MAX;
        for (size_t i = 0; i < rows->count; i++) {
            if (rows->items[i].month.day == day)
                LIST_APPEND(&sorted, rows->items[i]);
            else if (rows->items[i].month.day > day)
                next = int_min(next, rows->items[i].month.day);
        }
    }
    free(rows->items);
    *rows = sorted;
}

/* Moves some of the cash of the plan's first row of a category to an earlier month. */
static void move_cash(struct posting *posting, enum category category, int64_t cents,
                      struct date month)
{
    for (size_t i = 0; cents && i < posting->rows.count; i++) {
        struct book_row *row = &posting->rows.items[i];
        if (!book_row_is(row, category) || row->month.day != posting->book->head.start.day)
            continue;
        struct book_row moved = *row;
        moved.month = month;
        moved.cash_cents = cents;
        moved.expense_cents = 0;
        row->cash_cents -= cents;
        posting_make_amount(row);
        posting_make_amount(&moved);
        LIST_APPEND(&posting->rows, moved);
        return;
    }
}

/* A deposit that is due before the plan starts opens the book that much earlier. The support that
 * is charged on it goes with it, and so do the credits that only it could use. */
static void follow_deposits(struct posting *posting)
{
    struct book_head *head = &posting->book->head;
    double support_share = share_or_none(posting->purchase->offer->support_share);
    for (size_t i = 0, count = posting->rows.count; i < count; i++) {
        const struct book_row deposit = posting->rows.items[i];
        int lead_months = month_of(head->start).index - month_of(deposit.month).index;
        if (lead_months <= 0)
            continue;
        head->lead_months = int_max(head->lead_months, lead_months);
        move_cash(posting, CATEGORY_SUPPORT, money_share(deposit.cash_cents, support_share),
                  deposit.month);
        int64_t first_cents = 0;
        for (size_t r = 0; r < posting->rows.count; r++)
            if (posting->rows.items[r].month.day == head->start.day)
                first_cents += posting->rows.items[r].cash_cents;
        if (first_cents < 0)
            move_cash(posting, CATEGORY_CREDIT, first_cents, deposit.month);
    }
}

/* A balance never takes an expense's code, nor an expense an asset's. */
static const char *account_of(const struct book *book, const struct book_row *row)
{
    bool is_tax = text_equal(row->category, surcharge_names[SURCHARGE_TAX]);
    if (book_row_is(row, CATEGORY_PAYABLE) || book_row_is(row, CATEGORY_LOAN) ||
        book_row_is_contingency(row))
        return book_account_code(book, row->category, NULL);
    if (row->cost_class == CLASS_CAPEX) {
        bool is_asset = !row->expense_cents && !book_row_is(row, CATEGORY_RESALE);
        const char *name =
            is_tax ? categories[is_asset ? CATEGORY_HARDWARE : CATEGORY_DEPRECIATION].name
                   : row->category;
        return book_account_code(book, name, is_asset ? ACCOUNT_CAPEX : ACCOUNT_OPEX);
    }
    if (row->cash_cents > 0 && !row->expense_cents && !is_tax)
        return book_account_code(book, categories[CATEGORY_PREPAYMENT].name, NULL);
    return book_account_code(book, row->category, ACCOUNT_OPEX);
}

static bool has_cost_centres(const struct scenario *scenario)
{
    for (int i = 0; i < scenario->workload_count; i++)
        if (scenario->workloads[i].cost_centre[0])
            return true;
    return false;
}

static void post_purchase(struct book *book, const struct plan *plan, const struct option *option,
                          const struct purchase *purchase, const struct book_wording *wording)
{
    struct posting posting = {book, plan, purchase, contract_of(book, plan, purchase, wording)};
    struct collector collector = {{collect}, &posting};
    risks_of_price(plan->catalog, purchase->offer, plan->today, &collector.risks);
    ledger_write(plan, option->purchases, option->purchase_count, &collector.sink);
    risks_free(&collector.risks);
    follow_deposits(&posting);
    posting_sort_rows(&posting.rows);
    posting_add_obligations(&posting);
    bool splits = has_cost_centres(&plan->scenario);
    if (splits)
        posting_split_rent(&posting);
    posting_add_surcharges(&posting);
    if (splits)
        posting_split_shared(&posting);
    for (size_t i = 0; i < posting.rows.count; i++) {
        struct book_row *row = &posting.rows.items[i];
        row->account = account_of(book, row);
        posting.contract.total_cents += row->cash_cents;
        LIST_APPEND(&book->rows, *row);
    }
    LIST_APPEND(&book->contracts, posting.contract);
    free(posting.rows.items);
}

struct running_sums {
    int64_t cash;
    int64_t expense;
};

static void convert_row(const struct book *book, struct running_sums *sums, struct book_row *row)
{
    row->reported_cash_cents = book_reported_cents(book, sums->cash + row->cash_cents) -
                               book_reported_cents(book, sums->cash);
    row->reported_expense_cents = book_reported_cents(book, sums->expense + row->expense_cents) -
                                  book_reported_cents(book, sums->expense);
    sums->cash += row->cash_cents;
    sums->expense += row->expense_cents;
}

/* A contract's credits, its costs and its financing each go together, so that what is only moved
 * between months comes to the same in both measures. Contingency has no expense, so it goes last.
 */
static int conversion_pass(const struct book *book, const struct book_row *row)
{
    if (book_row_is_contingency(row))
        return 3 * (int)book->contracts.count;
    bool is_financing = book_row_is(row, CATEGORY_LOAN) || book_row_is(row, CATEGORY_PAYABLE);
    return 3 * (row->contract - 1) + (book_row_is(row, CATEGORY_CREDIT) ? 0 : 1 + is_financing);
}

/* Rounding the running sums, contract by contract, keeps each one's cash and expense equal and
 * makes the total the dollar total at the rate. */
static void convert(struct book *book)
{
    struct running_sums sums = {0};
    for (int pass = 0; pass <= 3 * (int)book->contracts.count; pass++)
        for (size_t i = 0; i < book->rows.count; i++)
            if (conversion_pass(book, &book->rows.items[i]) == pass)
                convert_row(book, &sums, &book->rows.items[i]);
}

static struct book_demand demand_in(const struct plan *plan, const struct option *option, int month)
{
    struct book_demand demand = {first_day_of(plan, month)};
    for (int i = 0; month >= 0 && i < option->purchase_count; i++) {
        const struct purchase *purchase = &option->purchases[i];
        struct month_uses uses = purchase_uses_in(purchase, month);
        double peak_chips = 0;
        double chip_hours = 0;
        for (const struct use *use = uses.first; use != uses.end; use++) {
            peak_chips = use->fills_in ? peak_chips : use->peak_chips;
            chip_hours += use->chip_hours;
        }
        if (purchase->role == ROLE_HELD) {
            demand.held_peak_gpus += peak_chips;
            continue;
        }
        demand.peak_gpus += peak_chips;
        demand.mean_gpus += chip_hours / plan_hours(plan, month, 1);
        demand.committed_gpus += orders_held(plan, purchase->orders, purchase->order_count, month) *
                                 purchase->offer->chips_per_instance;
    }
    return demand;
}

static void add_accounts(struct book *book, const struct finance *finance)
{
    for (int i = 0; i < ACCOUNT_NAME_COUNT; i++) {
        const char *name = finance_account_name(i);
        struct book_account account = {name, own(book, finance_account(finance, name))};
        if (account.code[0])
            LIST_APPEND(&book->accounts, account);
    }
}

struct book book_build(const struct plan *plan, const struct option *option,
                       const struct book_wording *wording)
{
    struct book book = {0};
    book.head = head_of(&book, plan, option, wording);
    add_accounts(&book, &plan->scenario.finance);
    for (int i = 0; i < option->purchase_count; i++)
        post_purchase(&book, plan, option, &option->purchases[i], wording);
    convert(&book);
    posting_sort_rows(&book.rows);
    for (int month = 0, count = book_month_count(&book); month < count; month++)
        LIST_APPEND(&book.demand, demand_in(plan, option, month - book.head.lead_months));
    return book;
}
