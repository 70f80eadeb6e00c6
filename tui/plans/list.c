/* The rows of the Plans view: what there is, and how each ranks. */
#include <stdlib.h>
#include <time.h>

#include "app/kept_files.h"
#include "app/pack_file.h"
#include "report/describe/describe.h"
#include "scenarios/scenario_file.h"
#include "tui/plans/view.h"
#include "tui/shell/query.h"

struct plans_state *plans_state(struct screen *screen)
{
    if (!screen->plans) {
        screen->plans = alloc_zeroed(1, sizeof *screen->plans);
        screen->plans->coming = alloc_zeroed(1, sizeof *screen->plans->coming);
    }
    return screen->plans;
}

void plans_release(struct screen *screen)
{
    struct plans_state *state = screen->plans;
    if (!state)
        return;
    for (struct plan_entry *row = state->newest; row; row = row->older)
        if (row->approval)
            approval_free(row->approval);
    listing_free(&state->listing);
    free(state->rows.items);
    free(state->coming);
    arena_free(&state->arena);
    free(state);
}

static bool read_scenario(const struct app *app, const struct plan_entry *row, struct scenario *out,
                          struct error *err)
{
    if (row->section != PLANS_APPROVED)
        return kept_files_open(app, &row->plan, out, err);
    return row->approval ? approval_scenario(app, row->approval, out, err)
                         : error_set(err, "%.600s", row->problem.text);
}

struct scenario *plans_scenario(const struct screen *screen, const struct plan_entry *row,
                                struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    if (row->section == PLANS_OPEN) {
        *scenario = screen->result->plan.scenario;
    } else if (!read_scenario(screen->app, row, scenario, err)) {
        free(scenario);
        return NULL;
    }
    return scenario;
}

struct result *plans_rank(const struct app *app, const struct plan_entry *row,
                          enum ranking_depth depth, struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct result *result =
        read_scenario(app, row, scenario, err) ? app_rank(app, scenario, depth, err) : NULL;
    free(scenario);
    return result;
}

static void rank_row(const struct query_job *job, struct query_answer *out)
{
    out->result = plans_rank(job->question.app, job->query.subject, RANK_BEST, &out->err);
}

const struct result *plans_result(struct screen *screen, const struct plan_entry *row,
                                  struct error_text *why_not)
{
    text_copy(why_not->text, sizeof why_not->text, WORDS_PENDING);
    if (row->section == PLANS_OPEN)
        return screen_is_ranking(screen) ? NULL : screen->result;
    const struct query_answer *found =
        query_ask(screen, (struct query){.run = rank_row, .subject = row});
    if (found && !found->result)
        *why_not = error_describe(&found->err);
    return found ? found->result : NULL;
}

const char *plans_name(const struct screen *screen, const struct plan_entry *row)
{
    if (row->section != PLANS_OPEN)
        return file_base_name(row->plan.name);
    const char *location =
        screen->app->pack ? screen->app->pack->path : plan_location_text(&screen->location);
    return file_base_name(location[0] ? location : screen->result->plan.scenario.file);
}

struct label plans_status(const struct screen *screen, const struct plan_entry *row)
{
    if (row->section == PLANS_OPEN)
        return label_printf("%s", screen->is_changed ? "open, unsaved" : "open");
    if (row->section == PLANS_EXAMPLES)
        return label_printf("example");
    if (row->section != PLANS_DRAFTS)
        return label_printf("%s %.10s", row->section == PLANS_SAVED ? "saved" : "approved",
                            date_label(row->plan.saved_on).text);
    struct label when = {""};
    struct tm parts;
    time_t written = (time_t)row->draft.written_s;
    if (localtime_r(&written, &parts))
        strftime(when.text, sizeof when.text, "unsaved %b %d %H:%M", &parts);
    return when;
}

static bool is_same(const struct plan_entry *a, const struct plan_entry *b)
{
    return a->section == b->section && a->plan.revision == b->plan.revision &&
           text_equal(a->plan.name, b->plan.name) &&
           (a->section != PLANS_DRAFTS || text_equal(a->draft.path, b->draft.path));
}

const char *plans_describe(struct screen *screen, const struct plan_entry *row)
{
    struct error err;
    struct buffer work = {0};
    struct scenario *scenario = plans_scenario(screen, row, &err);
    if (scenario)
        workloads_in_words(scenario, &work);
    else
        buffer_printf(&work, "cannot be read");
    free(scenario);
    return buffer_finish(&work, &screen->plans->arena);
}

static void read_approval(struct screen *screen, struct plan_entry *row)
{
    struct approval approval = {0};
    struct error err;
    if (approvals_load(screen->app, row->plan.name, &approval, &err)) {
        row->approval = arena_copy(&screen->plans->arena, &approval, 1, sizeof approval);
    } else {
        row->problem = error_describe(&err);
        approval_free(&approval);
    }
}

/* `seen` is borrowed. A plan that has been listed before keeps its address. */
static void add_row(struct screen *screen, struct plan_entry seen)
{
    struct plans_state *state = screen->plans;
    struct plan_entry *row = state->newest;
    while (row && !is_same(row, &seen))
        row = row->older;
    if (!row) {
        if (seen.section == PLANS_APPROVED)
            read_approval(screen, &seen);
        seen.work = plans_describe(screen, &seen);
        row = arena_copy(&state->arena, &seen, 1, sizeof seen);
        row->draft.source = row->plan.name = arena_printf(&state->arena, "%s", seen.plan.name);
        row->draft.text = row->plan.text = arena_printf(&state->arena, "%s", seen.plan.text);
        row->draft.files = row->plan.files =
            arena_printf(&state->arena, "%s", seen.plan.files ? seen.plan.files : "");
        row->draft.path = arena_printf(&state->arena, "%s", seen.draft.path ? seen.draft.path : "");
        row->older = state->newest;
        state->newest = row;
    }
    LIST_APPEND(&state->rows, row);
}

static void add_stored(struct screen *screen)
{
    struct stored_plans saved = {0};
    struct stored_approvals approved = {0};
    struct error err;
    if (!plans_list(screen->app, &saved, &approved, &err))
        screen_fail(screen, &err);
    for (size_t i = 0; i < saved.count; i++)
        add_row(screen, (struct plan_entry){PLANS_SAVED, saved.items[i]});
    for (size_t i = 0; i < approved.count; i++) {
        const struct stored_approval *one = &approved.items[i];
        add_row(screen, (struct plan_entry){PLANS_APPROVED,
                                            {one->name, "", one->approved_on, one->revision}});
    }
    plans_list_free(&saved, &approved);
}

static void keep_stored(struct plans_state *state, const struct plan_entries *before)
{
    for (size_t i = 0; i < before->count; i++)
        if (before->items[i]->section == PLANS_SAVED || before->items[i]->section == PLANS_APPROVED)
            LIST_APPEND(&state->rows, before->items[i]);
}

static void add_drafts(struct screen *screen)
{
    struct drafts drafts = {0};
    drafts_find(screen->app, &drafts);
    for (size_t i = 0; i < drafts.count; i++) {
        const struct draft *draft = &drafts.items[i];
        add_row(screen, (struct plan_entry){PLANS_DRAFTS,
                                            {draft->source, draft->text, .files = draft->files},
                                            *draft});
    }
    drafts_free(&drafts);
}

/* While a job or another process may have the store locked, its rows stay as they were. */
static void gather(struct screen *screen)
{
    struct plans_state *state = screen->plans;
    struct plan_entries before = state->rows;
    state->rows = (struct plan_entries){0};
    LIST_APPEND(&state->rows, &state->open);
    if (!screen->app->pack) { /* at a pack's prices, no other plan would cost what it does */
        add_drafts(screen);
        if (!jobs_on_show(screen) && jobs_leave_store_free(screen, STORE_READING))
            add_stored(screen);
        else
            keep_stored(state, &before);
        for (const struct embedded_file *example = example_files; example->name; example++)
            add_row(screen, (struct plan_entry){PLANS_EXAMPLES, {example->name, example->text}});
    }
    free(before.items);
}

static void fill(struct screen *screen)
{
    static const char *const headings[PLANS_COUNT] = {NULL, "Unsaved work from earlier",
                                                      "Saved plans", "Approved plans", "Examples"};
    static const struct table_column columns[] = {
        {"Plan", .min_width = 20}, TEXT_COLUMN("Status"), {"Workloads", .min_width = 24}};
    struct plans_state *state = screen->plans;
    struct table table = table_new("plans", columns, COUNT_OF(columns));
    struct buffer open_work = {0};
    workloads_in_words(&screen->result->plan.scenario, &open_work);
    for (size_t i = 0; i < state->rows.count; i++) {
        const struct plan_entry *row = state->rows.items[i];
        table_addf(&table, "%s %s",
                   state->marked && row == state->marked ? terminal_glyphs()->chosen : " ",
                   plans_name(screen, row));
        table_add(&table, plans_status(screen, row).text);
        table_add(&table, row->section == PLANS_OPEN ? buffer_text(&open_work) : row->work);
    }
    buffer_free(&open_work);
    listing_fill(&state->listing, table);
    state->listing.looks[0].style = STYLE_STRONG;
    for (size_t i = 1; i < state->rows.count; i++) {
        enum plan_section section = state->rows.items[i]->section;
        state->listing.looks[i] = (struct row_look){
            section == PLANS_DRAFTS ? STYLE_CAUTION : STYLE_PLAIN,
            section != state->rows.items[i - 1]->section ? headings[section] : NULL};
    }
}

/* -1 if it is not listed. */
static int place_of(const struct plans_state *state, const struct plan_entry *row)
{
    int place = (int)state->rows.count - 1;
    while (place >= 0 && state->rows.items[place] != row)
        place--;
    return place;
}

static const struct plan_entry *under_cursor(const struct plans_state *state)
{
    int place = listing_row(&state->listing);
    return place < 0 ? NULL : state->rows.items[place];
}

struct listing *plans_listing(struct screen *screen)
{
    struct plans_state *state = plans_state(screen);
    struct label now =
        label_printf("%ld %d %d %d", screen->ranking_version, screen->location.revision,
                     screen->is_changed, jobs_on_show(screen) != NULL);
    if (text_equal(now.text, state->made_from.text))
        return &state->listing;
    const struct plan_entry *current = under_cursor(state);
    state->made_from = now;
    gather(screen);
    if (place_of(state, state->marked) < 0)
        state->marked = NULL;
    fill(screen);
    listing_go_to(&state->listing, place_of(state, current));
    return &state->listing;
}

void plans_refresh(struct screen *screen)
{
    plans_state(screen)->made_from.text[0] = '\0';
}

const struct plan_entry *plans_current(struct screen *screen)
{
    plans_listing(screen);
    return under_cursor(screen->plans);
}

const struct plan_entry *plans_named(struct screen *screen, enum plan_section section,
                                     const char *name)
{
    plans_listing(screen);
    for (size_t i = 0; i < screen->plans->rows.count; i++) {
        const struct plan_entry *row = screen->plans->rows.items[i];
        if (row->section == section && text_equal(row->plan.name, name))
            return row;
    }
    return NULL;
}

const struct plan_entry *plans_saved_as(struct screen *screen, const char *name)
{
    return plans_named(screen, PLANS_SAVED, name);
}

void plans_go_to(struct screen *screen, const struct plan_entry *row)
{
    struct listing *listing = plans_listing(screen);
    listing_go_to(listing, place_of(screen->plans, row));
}

bool plans_current_is_readable(struct screen *screen)
{
    const struct plan_entry *row = plans_current(screen);
    if (!row || row->section != PLANS_APPROVED || row->approval)
        return true;
    screen_say(screen, STYLE_ERROR, "%s", row->problem.text);
    return false;
}
