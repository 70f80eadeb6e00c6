#include "app/plans/approvals.h"

#include <stdlib.h>

#include "app/analysis/answers.h"
#include "app/kept_files.h"
#include "db/approvals.h"
#include "db/plans.h"
#include "planner/plan/finance_settings.h"
#include "report/describe/describe.h"
#include "scenarios/scenario_file.h"

/* It rises only if an older program would misread the document; new members need no change. */
enum { APPROVAL_FORMAT = 2 };

static void write_book(const struct book *book, struct json_writer *json)
{
    records_write_json(json, &book_head_record, &book->head, 1);
    RECORDS_WRITE(json, &book_contract_record, &book->contracts);
    RECORDS_WRITE(json, &book_order_record, &book->orders);
    RECORDS_WRITE(json, &book_row_record, &book->rows);
    RECORDS_WRITE(json, &book_balance_record, &book->balances);
    RECORDS_WRITE(json, &book_demand_record, &book->demand);
    RECORDS_WRITE(json, &book_account_record, &book->accounts);
}

static bool is_contract(const struct book *book, int number)
{
    return number >= 1 && (size_t)number <= book->contracts.count;
}

static bool is_in_book(const struct book *book, struct date month)
{
    int index = book_month_index(book, month);
    return index >= 0 && index < book_month_count(book);
}

/* What the layouts take for granted when they index by contract and month. */
static bool is_sound(const struct book *book)
{
    const struct book_head *head = &book->head;
    bool ok = head->usd_rate > 0 && head->fiscal_year_start >= 1 && head->fiscal_year_start <= 12 &&
              head->horizon_months >= 1 && head->lead_months >= 0 &&
              head->lead_months <= MAX_LEDGER_MONTHS &&
              book_month_count(book) <= head->lead_months + MAX_LEDGER_MONTHS &&
              book->demand.count == (size_t)book_month_count(book);
    for (size_t i = 0; i < book->contracts.count; i++)
        ok &= book->contracts.items[i].number == (int)i + 1;
    for (size_t i = 0; i < book->rows.count; i++)
        ok &= is_contract(book, book->rows.items[i].contract) &&
              is_in_book(book, book->rows.items[i].month);
    for (size_t i = 0; i < book->orders.count; i++)
        ok &= is_contract(book, book->orders.items[i].contract);
    for (size_t i = 0; i < book->balances.count; i++)
        ok &= is_contract(book, book->balances.items[i].contract);
    return ok;
}

/* Every figure of cash and expense is in a sum that is stored too, so a changed one shows. Format 1
 * expenses contingency like any cost. */
static bool adds_up(const struct book *book, int format, int64_t total_cents)
{
    uint64_t cash = 0; /* unsigned, as damaged figures may overflow */
    uint64_t unexpensed = 0;
    uint64_t unmatched = 0;
    uint64_t contracted = 0;
    for (size_t i = 0; i < book->rows.count; i++) {
        const struct book_row *row = &book->rows.items[i];
        uint64_t is_cost = format == 1 || !book_row_is_contingency(row);
        cash += (uint64_t)row->cash_cents;
        unexpensed += is_cost * (uint64_t)row->cash_cents - (uint64_t)row->expense_cents;
        unmatched +=
            is_cost * (uint64_t)row->reported_cash_cents - (uint64_t)row->reported_expense_cents;
    }
    for (size_t i = 0; i < book->contracts.count; i++)
        contracted += (uint64_t)book->contracts.items[i].total_cents;
    return cash == (uint64_t)total_cents && contracted == cash && !unexpensed && !unmatched;
}

static bool read_book(const struct records_source *source, struct book *book, struct error *err)
{
    return record_read_json(source, &book_head_record, &book->head, err) &&
           RECORDS_READ(source, &book_contract_record, &book->contracts, err) &&
           RECORDS_READ(source, &book_order_record, &book->orders, err) &&
           RECORDS_READ(source, &book_row_record, &book->rows, err) &&
           RECORDS_READ(source, &book_balance_record, &book->balances, err) &&
           RECORDS_READ(source, &book_demand_record, &book->demand, err) &&
           RECORDS_READ(source, &book_account_record, &book->accounts, err);
}

/* Format 1 has account codes on its rows alone, where one may be of the wrong kind. */
static void keep_account(struct book *book, const struct book_row *row)
{
    bool is_of_its_kind = row->cost_class == CLASS_OPEX
                              ? row->expense_cents != 0
                              : row->cash_cents > 0 && !book_row_is(row, CATEGORY_LOAN) &&
                                    text_choice(surcharge_names, row->category) < 0;
    if (is_of_its_kind && row->account[0] && !book_account_code(book, row->category, NULL)[0])
        LIST_APPEND(&book->accounts, ((struct book_account){row->category, row->account}));
}

/* Format 1 has no lead months, and does not say which orders are signed on approval: those that are
 * due with a contract's first. */
static void upgrade_book(struct book *book)
{
    book->head.lead_months = 0;
    for (size_t i = 0, first = 0; i < book->orders.count; i++) {
        struct book_order *orders = book->orders.items;
        first = orders[i].contract == orders[first].contract ? first : i;
        orders[i].is_signed =
            orders[i].order_by.day == orders[first].order_by.day ? ANSWER_YES : ANSWER_NO;
    }
    for (size_t i = 0; i < book->rows.count; i++)
        keep_account(book, &book->rows.items[i]);
    for (size_t i = 0; i < book->demand.count; i++)
        book->demand.items[i].held_peak_gpus = 0;
}

static void write_business_case(const struct business_case *business_case, struct json_writer *json)
{
    RECORDS_WRITE(json, &case_note_record, &business_case->notes);
    RECORDS_WRITE(json, &case_option_record, &business_case->options);
    RECORDS_WRITE(json, &case_point_record, &business_case->points);
    RECORDS_WRITE(json, &case_workload_record, &business_case->workloads);
    RECORDS_WRITE(json, &case_assumption_record, &business_case->assumptions);
    RECORDS_WRITE(json, &case_price_record, &business_case->prices);
    RECORDS_WRITE(json, &case_term_record, &business_case->terms);
    RECORDS_WRITE(json, &case_bid_record, &business_case->bids);
}

static bool read_business_case(const struct records_source *source,
                               struct business_case *business_case, struct error *err)
{
    return RECORDS_READ(source, &case_note_record, &business_case->notes, err) &&
           RECORDS_READ(source, &case_option_record, &business_case->options, err) &&
           RECORDS_READ(source, &case_point_record, &business_case->points, err) &&
           RECORDS_READ(source, &case_workload_record, &business_case->workloads, err) &&
           RECORDS_READ(source, &case_assumption_record, &business_case->assumptions, err) &&
           RECORDS_READ(source, &case_price_record, &business_case->prices, err) &&
           RECORDS_READ(source, &case_term_record, &business_case->terms, err) &&
           RECORDS_READ(source, &case_bid_record, &business_case->bids, err);
}

/* The caller frees it. */
static char *document_of(const struct approval *approval)
{
    char *text = NULL;
    size_t length = 0;
    struct json_writer json = frozen_begin(&text, &length, "gpuplan_approval", APPROVAL_FORMAT);
    frozen_write(&approval->plan, &json);
    RECORDS_WRITE(&json, &offer_record, &approval->offers);
    stored_portfolio_write(&approval->portfolio, &json);
    write_book(&approval->book, &json);
    write_business_case(&approval->business_case, &json);
    json_end_object(&json);
    if (fclose(json.stream) != 0)
        alloc_fail();
    return text;
}

static double format_of(const struct json_document *document)
{
    return cJSON_GetNumberValue(json_member(document->root, "gpuplan_approval"));
}

static bool read_tables(const struct json_document *document, int64_t total_cents,
                        struct approval *out, struct error *err)
{
    const struct records_source source = {document, document->root, &out->book.arena, false};
    int format = format_of(document) == 1 ? 1 : APPROVAL_FORMAT;
    if (!frozen_read(document, &out->plan, err) ||
        !RECORDS_READ(&source, &offer_record, &out->offers, err) ||
        !stored_portfolio_read(&source, &out->portfolio, err) ||
        !read_book(&source, &out->book, err) ||
        !read_business_case(&source, &out->business_case, err))
        return false;
    if (format == 1)
        upgrade_book(&out->book);
    return (is_sound(&out->book) && out->offers.count == out->book.contracts.count &&
            adds_up(&out->book, format, total_cents)) ||
           error_set(err, "it does not add up");
}

static bool read_document(const struct stored_approval *row, struct approval *out,
                          struct error *err)
{
    struct json_document document;
    struct error fault;
    text_copy(out->name, sizeof out->name, row->name);
    out->approved_on = row->approved_on;
    bool ok = json_open(&document, row->name, row->document, &fault);
    if (ok && format_of(&document) > APPROVAL_FORMAT)
        ok = error_at(err, row->name, 0, "was approved in a newer gpuplan; upgrade to read it");
    else
        ok = (ok && read_tables(&document, row->total_cents, out, &fault)) ||
             error_at(err, row->name, 0,
                      "the approved plan is damaged (%.400s); restore a backup of the store",
                      fault.cause);
    json_close(&document);
    return ok;
}

static bool store_frozen(const struct app *app, const struct approval *frozen, struct error *err)
{
    const struct book *book = &frozen->book;
    char *document = document_of(frozen);
    struct stored_approval row = {
        frozen->name, app->own_today, book->head.title, book->head.option, 0, 0, document};
    for (size_t i = 0; i < book->rows.count; i++)
        row.total_cents += book->rows.items[i].cash_cents;
    struct approval read_back = {0}; /* what cannot be read now must not be found out in a year */
    bool ok = read_document(&row, &read_back, err) && store_begin(app->store, err) &&
              plans_check_free(app, row.name, err) && store_add_approval(app->store, &row, err);
    ok = store_end(app->store, ok, true, err);
    approval_free(&read_back);
    free(document);
    return ok;
}

bool approvals_check_name(const struct app *app, const char *name, struct plan_location *out,
                          struct error *err)
{
    return plan_location_parse_name(name, out, err) && plans_check_free(app, out->name, err) &&
           (!example_named(out->name) ||
            error_set(err, "'%s' is an example's name; choose another", out->name));
}

bool approvals_add(const struct app *app, const struct result *result, const struct option *option,
                   const char *name, struct error *err)
{
    struct plan_location location;
    if (!approvals_check_name(app, name, &location, err))
        return false;
    struct approval frozen = {.book = option_book(&result->plan, option),
                              .business_case = case_with_answers(app, result, option),
                              .plan = frozen_of(result),
                              .portfolio = stored_portfolio_of(option)};
    text_copy(frozen.name, sizeof frozen.name, location.name);
    for (int i = 0; i < option->purchase_count; i++)
        LIST_APPEND(&frozen.offers, *option->purchases[i].offer);
    bool ok = app->stop && atomic_load(app->stop) ? error_set(err, "cancelled")
                                                  : store_frozen(app, &frozen, err);
    approval_free(&frozen);
    return ok;
}

bool approvals_has(const struct app *app, const char *name)
{
    struct stored_approvals found = {0};
    struct error ignored;
    bool has = !file_is_regular(name) &&
               (!store_read_approvals(app->store, name, &found, &ignored) || found.count);
    stored_approvals_free(&found);
    return has;
}

bool approvals_find(const struct app *app, const char *name, struct stored_approvals *out,
                    struct error *err)
{
    if (!store_read_approvals(app->store, name, out, err))
        return false;
    if (out->count)
        return true;
    struct suggestion near = {.typed = name};
    if (!store_read_approvals(app->store, NULL, out, err))
        return false;
    for (size_t i = 0; i < out->count; i++)
        suggestion_offer(&near, out->items[i].name);
    return error_at(err, name, 0, "there is no such approved plan (`gpuplan plans` lists them)%s",
                    suggestion_hint(&near).text);
}

bool approvals_require(const struct app *app, const char *name, struct error *err)
{
    struct stored_approvals listed = {0};
    struct stored_approvals found = {0};
    bool is_listed = false;
    bool ok = store_read_approvals(app->store, NULL, &listed, err);
    for (size_t i = 0; i < listed.count; i++)
        is_listed |= text_equal(listed.items[i].name, name);
    ok = ok && (is_listed || approvals_find(app, name, &found, err));
    stored_approvals_free(&listed);
    stored_approvals_free(&found);
    return ok;
}

bool approvals_load(const struct app *app, const char *name, struct approval *out,
                    struct error *err)
{
    struct stored_approvals found = {0};
    *out = (struct approval){0};
    bool ok = approvals_find(app, name, &found, err) && read_document(&found.items[0], out, err);
    stored_approvals_free(&found);
    return ok;
}

void approval_free(struct approval *approval)
{
    book_free(&approval->book);
    business_case_free(&approval->business_case);
    frozen_free(&approval->plan);
    stored_portfolio_free(&approval->portfolio);
    free(approval->offers.items);
    *approval = (struct approval){0};
}

bool approvals_withdraw(const struct app *app, const char *name, struct error *err)
{
    struct stored_approvals found = {0};
    bool ok = store_begin(app->store, err) && approvals_find(app, name, &found, err) &&
              store_remove_approval(app->store, name, err);
    stored_approvals_free(&found);
    return store_end(app->store, ok, true, err);
}

bool approval_scenario(const struct app *app, const struct approval *approval, struct scenario *out,
                       struct error *err)
{
    return kept_files_thaw(app, &approval->plan, out, err);
}
