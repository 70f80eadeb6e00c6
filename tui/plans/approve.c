/* Approving the chosen option, previewing an approved plan, and withdrawing one. */
#include <stdlib.h>

#include "base/io/file.h"
#include "report/describe/describe.h"
#include "tui/plans/view.h"
#include "tui/shell/export.h"
#include "tui/shell/jobs.h"
#include "tui/shell/save.h"

#define WITHDRAW "withdraw"

struct approval_job {
    struct screen_job job;
    int rank;
    struct plan_location location;
};

static bool approve(struct screen_job *base)
{
    const struct approval_job *job = (struct approval_job *)base;
    return approvals_add(&base->app, base->result,
                         &base->result->ranking.options.items[job->rank - 1], job->location.name,
                         &base->err);
}

static void finish_approving(struct screen *screen, struct screen_job *base)
{
    const struct approval_job *job = (struct approval_job *)base;
    plans_refresh(screen);
    if (!base->ok) {
        screen_fail(screen, &base->err);
        return;
    }
    screen_say(screen, STYLE_STRONG, "Approved option %d as %s. It is frozen under 8 Plans.",
               job->rank, job->location.name);
    plans_go_to(screen, plans_named(screen, PLANS_APPROVED, job->location.name));
}

static const struct job_type approval_job = {JOB_STORE, approve, finish_approving,
                                             .uses_store = true, .is_firm = true};

static bool approve_as(struct screen *screen, const char *text)
{
    struct plan_location location;
    struct error err;
    if (!screen_require_final(screen) || !screen_option(screen) ||
        !jobs_leave_store_free(screen, STORE_READING))
        return false;
    if (!approvals_check_name(screen->app, text, &location, &err))
        return screen_fail(screen, &err);
    struct approval_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Approving");
    job->rank = screen_option(screen)->rank;
    job->location = location;
    job_start(screen, &approval_job, &job->job);
    return true;
}

void plans_approve(struct screen *screen)
{
    const struct option *option = screen_option(screen);
    if (!option) {
        screen_say(screen, STYLE_ERROR, "%s",
                   screen_unless_ranking(screen,
                                         "There is no option to approve. The Rank view says why."));
        return;
    }
    if (!jobs_are_idle(screen))
        return;
    struct buffer name = save_suggest_path(screen, "-approved");
    prompt_ask(screen, label_printf("Approve option %d as:", option->rank),
               file_base_name(name.bytes), approve_as);
    struct book book = option_book(&screen->result->plan, option);
    screen_say(screen, STYLE_PLAIN, "This freezes a request for %s: %s, for %s.",
               book_amount(&book, book_totals(&book).requested_cents).text,
               describe_product(option).text, book.head.title);
    book_free(&book);
    buffer_free(&name);
}

static bool withdraw_if_meant(struct screen *screen, const char *text)
{
    const char *name = screen->plans->asked_about->plan.name;
    struct error err;
    if (!text_equal(text, WITHDRAW)) {
        screen_say(screen, STYLE_PLAIN, "%s stays approved.", name);
        return true;
    }
    if (!jobs_leave_store_free(screen, STORE_WRITING))
        return false;
    plans_refresh(screen);
    if (!approvals_withdraw(screen->app, name, &err))
        return screen_fail(screen, &err);
    screen_say(screen, STYLE_CAUTION, "Withdrew %s, for good.", name);
    return true;
}

void plans_withdraw(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = plans_current(screen);
    prompt_ask(screen, label_printf("Type " WITHDRAW " to remove it:"), "", withdraw_if_meant);
    screen_say(screen, STYLE_CAUTION, "%s is approved. Removing it cannot be undone.",
               row->plan.name);
}

void plans_export(struct screen *screen)
{
    const struct plan_entry *row = plans_current(screen);
    if (row && row->approval)
        export_ask_approved(screen, row->approval);
    else if (plans_current_is_readable(screen))
        export_ask(screen);
}

/* Frees the table. */
static void draw_section(struct area *area, const char *title, struct table table)
{
    if (table_rows(&table) && area->height > 3) {
        area_cut_top(area, 1);
        paint_heading(area, title);
        paint_table(area, &table);
    }
    table_free(&table);
}

static struct table contracts_in_brief(const struct book *book)
{
    static const struct table_column columns[] = {
        {"Purchase", .min_width = 24}, TEXT_COLUMN("From"), NUMBER_COLUMN("Total")};
    struct table table = table_new("contracts", columns, COUNT_OF(columns));
    for (size_t i = 0; i < book->contracts.count; i++) {
        const struct book_contract *contract = &book->contracts.items[i];
        table_add(&table, contract->description);
        table_add(&table, month_label(month_of(contract->start)).text);
        table_add_cents_as(&table, contract->total_cents, money_cents_full);
    }
    return table;
}

static struct table options_in_brief(const struct approval *approval, int max_rows)
{
    static const struct table_column columns[] = {NUMBER_COLUMN("#"),
                                                  {"Option", .min_width = 20},
                                                  NUMBER_COLUMN("GPUs"),
                                                  NUMBER_COLUMN("Total"),
                                                  TEXT_COLUMN("")};
    struct table table = table_new("options", columns, COUNT_OF(columns));
    for (size_t i = 0; i < approval->business_case.options.count && (int)i < max_rows; i++) {
        const struct case_option *option = &approval->business_case.options.items[i];
        table_add_count(&table, option->rank);
        table_add(&table, option->name);
        table_add_grouped(&table, option->gpus, 0);
        table_add_cents(&table, option->total_cents);
        table_add(&table, option->rank == approval->book.head.rank ? "approved" : "");
    }
    return table;
}

void plans_draw_approved(struct area *area, const struct approval *approval)
{
    const struct book *book = &approval->book;
    struct buffer words = {0};
    buffer_printf(&words, "%s: ", book->head.option);
    book_word_totals(book, &words);
    buffer_printf(&words, ".");
    paint_paragraph(area, STYLE_STRONG, "", words.bytes);
    buffer_free(&words);
    paint_text(area_cut_top(area, 1), STYLE_FAINT,
               label_printf("%.20s from %.10s, frozen at the prices of %.10s.",
                            number_of(book->head.horizon_months, "month").text,
                            month_label(month_of(book->head.start)).text,
                            date_label(book->head.made_on).text)
                   .text);
    draw_section(area, "What it buys", contracts_in_brief(book));
    draw_section(area, "The options at the time", options_in_brief(approval, area->height));
}
