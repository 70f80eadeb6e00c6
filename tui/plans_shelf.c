/* The rows of the Plans view: what there is, and how each ranks. */
#include <stdlib.h>
#include <time.h>

#include "app/pack_file.h"
#include "report/words.h"
#include "scenarios/scenario_file.h"
#include "tui/chore.h"
#include "tui/plans.h"
#include "tui/study.h"

/* So much takes about 20 ms to read. */
enum { LARGE_APPROVAL_BYTES = 500000 };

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
    for (struct shelved *row = state->newest; row; row = row->older)
        if (row->approval)
            approval_free(row->approval);
    listing_free(&state->listing);
    free(state->rows.items);
    free(state->coming);
    arena_free(&state->arena);
    free(state);
}

static bool read_scenario(const struct app *app, const struct shelved *row, struct scenario *out,
                          struct error *err)
{
    if (row->shelf != SHELF_APPROVED)
        return scenario_parse(row->plan.name, row->plan.text, out, err);
    return row->approval ? approval_scenario(app, row->approval, out, err)
                         : error_set(err, "%.600s", row->problem.text);
}

struct scenario *plans_scenario(const struct screen *screen, const struct shelved *row,
                                struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    if (row->shelf == SHELF_OPEN) {
        *scenario = screen->result->plan.scenario;
    } else if (!read_scenario(screen->app, row, scenario, err)) {
        free(scenario);
        return NULL;
    }
    return scenario;
}

struct result *plans_rank(const struct app *app, const struct shelved *row,
                          enum ranking_depth depth, struct error *err)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct result *result =
        read_scenario(app, row, scenario, err) ? app_rank(app, scenario, depth, err) : NULL;
    free(scenario);
    return result;
}

static void rank_row(const struct study *study, struct finding *out)
{
    out->result = plans_rank(study->question.app, study->request.subject, RANK_BEST, &out->err);
}

const struct result *plans_result(struct screen *screen, const struct shelved *row,
                                  struct error_text *why_not)
{
    text_copy(why_not->text, sizeof why_not->text, WORDS_PENDING);
    if (row->shelf == SHELF_OPEN)
        return screen_is_ranking(screen) ? NULL : screen->result;
    const struct finding *found =
        study_ask(screen, (struct request){.run = rank_row, .subject = row});
    if (found && !found->result)
        *why_not = error_describe(&found->err);
    return found ? found->result : NULL;
}

const char *plans_name(const struct screen *screen, const struct shelved *row)
{
    if (row->shelf != SHELF_OPEN)
        return file_base_name(row->plan.name);
    const char *home = screen->app->pack ? screen->app->pack->path : home_text(&screen->home);
    return file_base_name(home[0] ? home : screen->result->plan.scenario.file);
}

struct label plans_status(const struct screen *screen, const struct shelved *row)
{
    if (row->shelf == SHELF_OPEN)
        return label_printf("%s", screen->is_changed ? "open, unsaved" : "open");
    if (row->shelf == SHELF_EXAMPLES)
        return label_printf("example");
    if (row->shelf != SHELF_DRAFTS)
        return label_printf("%s %.10s", row->shelf == SHELF_SAVED ? "saved" : "approved",
                            date_label(row->plan.saved_on).text);
    struct label when = {""};
    struct tm parts;
    time_t written = (time_t)row->draft.written_s;
    if (localtime_r(&written, &parts))
        strftime(when.text, sizeof when.text, "unsaved %b %d %H:%M", &parts);
    return when;
}

static bool is_same(const struct shelved *a, const struct shelved *b)
{
    return a->shelf == b->shelf && a->plan.revision == b->plan.revision &&
           text_equal(a->plan.name, b->plan.name) &&
           (a->shelf != SHELF_DRAFTS || text_equal(a->draft.path, b->draft.path));
}

const char *plans_describe(struct screen *screen, const struct shelved *row)
{
    struct error err;
    struct buffer work = {0};
    struct scenario *scenario = plans_scenario(screen, row, &err);
    if (scenario)
        workloads_in_words(scenario, &work);
    else
        buffer_printf(&work, "%s", row->is_unread ? "shown when you move here" : "cannot be read");
    free(scenario);
    return buffer_finish(&work, &screen->plans->arena);
}

/* `seen` is borrowed. A plan that has been listed before keeps its address. */
static void shelve(struct screen *screen, struct shelved seen)
{
    struct plans_state *state = screen->plans;
    struct shelved *row = state->newest;
    while (row && !is_same(row, &seen))
        row = row->older;
    if (!row) {
        if (seen.shelf == SHELF_APPROVED && !seen.is_unread)
            plans_read_now(screen, &seen);
        seen.work = plans_describe(screen, &seen);
        row = arena_copy(&state->arena, &seen, 1, sizeof seen);
        row->draft.source = row->plan.name = arena_printf(&state->arena, "%s", seen.plan.name);
        row->draft.text = row->plan.text = arena_printf(&state->arena, "%s", seen.plan.text);
        row->draft.path = arena_printf(&state->arena, "%s", seen.draft.path ? seen.draft.path : "");
        row->older = state->newest;
        state->newest = row;
    }
    LIST_APPEND(&state->rows, row);
}

static void shelve_stored(struct screen *screen)
{
    struct stored_plans saved = {0};
    struct stored_approvals approved = {0};
    struct error err;
    if (!plans_list(screen->app, &saved, &approved, &err))
        screen_fail(screen, &err);
    for (size_t i = 0; i < saved.count; i++)
        shelve(screen, (struct shelved){SHELF_SAVED, saved.items[i]});
    for (size_t i = 0; i < approved.count; i++) {
        const struct stored_approval *one = &approved.items[i];
        shelve(screen, (struct shelved){SHELF_APPROVED,
                                        {one->name, "", one->approved_on, one->revision},
                                        .is_unread = one->document_bytes > LARGE_APPROVAL_BYTES});
    }
    stored_plans_free(&saved);
    stored_approvals_free(&approved);
}

static void keep_stored(struct plans_state *state, const struct shelved_rows *before)
{
    for (size_t i = 0; i < before->count; i++)
        if (before->items[i]->shelf == SHELF_SAVED || before->items[i]->shelf == SHELF_APPROVED)
            LIST_APPEND(&state->rows, before->items[i]);
}

static void shelve_drafts(struct screen *screen)
{
    struct drafts drafts = {0};
    drafts_find(screen->app, &drafts);
    for (size_t i = 0; i < drafts.count; i++) {
        const struct draft *draft = &drafts.items[i];
        shelve(screen, (struct shelved){SHELF_DRAFTS, {draft->source, draft->text}, *draft});
    }
    drafts_free(&drafts);
}

/* While a chore or another process may have the store locked, its rows stay as they were. */
static void gather(struct screen *screen)
{
    struct plans_state *state = screen->plans;
    struct shelved_rows before = state->rows;
    state->rows = (struct shelved_rows){0};
    LIST_APPEND(&state->rows, &state->open);
    if (!screen->app->pack) { /* at a pack's prices, no other plan would cost what it does */
        shelve_drafts(screen);
        if (!screen->chore && chore_store_is_free(screen, STORE_READING))
            shelve_stored(screen);
        else
            keep_stored(state, &before);
        for (const struct embedded_file *example = example_files; example->name; example++)
            shelve(screen, (struct shelved){SHELF_EXAMPLES, {example->name, example->text}});
    }
    free(before.items);
}

static void fill(struct screen *screen)
{
    static const char *const headings[SHELF_COUNT] = {NULL, "Unsaved work from earlier",
                                                      "Saved plans", "Approved plans", "Examples"};
    static const struct table_column columns[] = {
        {"Plan", .least_width = 20}, TEXT_COLUMN("Status"), {"Workloads", .least_width = 24}};
    struct plans_state *state = screen->plans;
    struct table table = table_new("plans", columns, COUNT_OF(columns));
    struct buffer open_work = {0};
    workloads_in_words(&screen->result->plan.scenario, &open_work);
    for (size_t i = 0; i < state->rows.count; i++) {
        const struct shelved *row = state->rows.items[i];
        table_addf(&table, "%s %s",
                   state->marked && row == state->marked ? terminal_glyphs()->chosen : " ",
                   plans_name(screen, row));
        table_add(&table, plans_status(screen, row).text);
        table_add(&table, row->shelf == SHELF_OPEN ? buffer_text(&open_work) : row->work);
    }
    buffer_free(&open_work);
    listing_fill(&state->listing, table);
    state->listing.looks[0].style = STYLE_STRONG;
    for (size_t i = 1; i < state->rows.count; i++) {
        enum plan_shelf shelf = state->rows.items[i]->shelf;
        state->listing.looks[i] =
            (struct row_look){shelf == SHELF_DRAFTS ? STYLE_CAUTION : STYLE_PLAIN,
                              shelf != state->rows.items[i - 1]->shelf ? headings[shelf] : NULL};
    }
}

/* -1 if it is not listed. */
static int place_of(const struct plans_state *state, const struct shelved *row)
{
    int place = (int)state->rows.count - 1;
    while (place >= 0 && state->rows.items[place] != row)
        place--;
    return place;
}

static const struct shelved *under_cursor(const struct plans_state *state)
{
    int place = listing_row(&state->listing);
    return place < 0 ? NULL : state->rows.items[place];
}

struct listing *plans_listing(struct screen *screen)
{
    struct plans_state *state = plans_state(screen);
    struct label now = label_printf("%ld %d %d %d", screen->edition, screen->home.revision,
                                    screen->is_changed, screen->chore != NULL);
    if (text_equal(now.text, state->made_from.text))
        return &state->listing;
    const struct shelved *current = under_cursor(state);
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

const struct shelved *plans_current(struct screen *screen)
{
    plans_listing(screen);
    return under_cursor(screen->plans);
}

const struct shelved *plans_named(struct screen *screen, enum plan_shelf shelf, const char *name)
{
    plans_listing(screen);
    for (size_t i = 0; i < screen->plans->rows.count; i++) {
        const struct shelved *row = screen->plans->rows.items[i];
        if (row->shelf == shelf && text_equal(row->plan.name, name))
            return row;
    }
    return NULL;
}

const struct shelved *plans_saved_as(struct screen *screen, const char *name)
{
    return plans_named(screen, SHELF_SAVED, name);
}

void plans_go_to(struct screen *screen, const struct shelved *row)
{
    struct listing *listing = plans_listing(screen);
    listing_go_to(listing, place_of(screen->plans, row));
}
