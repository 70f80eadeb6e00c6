/* Opening a listed plan, a file or lost work. */
#include <stdlib.h>
#include <string.h>

#include "app/plans/packs.h"
#include "base/io/file.h"
#include "scenarios/scenario_file.h"
#include "tui/plans/view.h"
#include "tui/prices/view.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/save.h"

static bool ask_about_share(struct screen *screen);

static bool settle_share(struct screen *screen, const char *key)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    int index;
    const struct field *field = scenario_find_ambiguous(scenario, &index);
    const struct workload *workload = &scenario->workloads[index];
    double bare = field_number(field, scenario, workload);
    if (key[0] == 'q')
        screen->is_done = true;
    else if ((key[0] != 'a' && key[0] != 'b') ||
             screen_set(screen, field, workload,
                        label_printf("%.12g%%", key[0] == 'a' ? bare : 100 * bare).text))
        ask_about_share(screen);
    return true;
}

/* No figure means anything until it is answered. */
static void ask_again(struct screen *screen)
{
    ask_about_share(screen);
}

/* False if the plan has no share that may be a percentage. */
static bool ask_about_share(struct screen *screen)
{
    const struct scenario *scenario = &screen->result->plan.scenario;
    int index;
    const struct field *field = scenario_find_ambiguous(scenario, &index);
    if (!field)
        return false;
    double bare = field_number(field, scenario, &scenario->workloads[index]);
    screen_say(screen, STYLE_CAUTION, "%s has a %s of %g, which can be read in two ways.",
               scenario->workloads[index].name, field->name, bare);
    prompt_ask_key(screen, label_printf("Is it (a) %g%% or (b) %g%%? Or (q)uit.", bare, 100 * bare),
                   settle_share);
    screen->prompt.cancelled = ask_again;
    return true;
}

/* `row` is NULL for a file. */
static bool show(struct screen *screen, const struct scenario *scenario,
                 const struct plan_location *location, const struct plan_entry *row)
{
    bool is_lost_work = row && row->section == PLANS_DRAFTS;
    screen->message.text[0] = '\0';
    if (!screen_load(screen, scenario, location, is_lost_work))
        return false;
    screen_open(screen, &rank_view);
    struct error_text note = screen->message;
    screen_say(screen, note.text[0] ? STYLE_CAUTION : STYLE_PLAIN,
               is_lost_work ? "Restored your work on %s; w saves it. %s" : "Opened %s. %s",
               file_base_name(scenario->file), note.text);
    if (is_lost_work && save_has_draft(screen))
        plans_discard_draft(screen, row, label_printf("taking the restored work off the list"));
    else if (row && row->approval)
        screen_say(screen, STYLE_CAUTION,
                   "This is a copy of %s at today's prices, not the approved figures.",
                   row->plan.name);
    ask_about_share(screen);
    return true;
}

/* Checks a plan before it is opened, since that reads its request logs, which can be long. */
struct opening_job {
    struct screen_job job;
    struct scenario scenario;
    struct plan_location location;
    const struct plan_entry *row; /* NULL for a file */
    uint64_t replaced;            /* the hash of the plan that the user agreed to leave */
    bool is_greeting;             /* then an unsaved quote is offered next */
};

static uint64_t hash_of_plan(const struct screen *screen)
{
    char *text = scenario_text(&screen->result->plan.scenario);
    uint64_t hash = hash_bytes(HASH_SEED, text, strlen(text));
    free(text);
    return hash;
}

static bool check(struct screen_job *base)
{
    return app_check(&base->app, &((struct opening_job *)base)->scenario, &base->err);
}

static void finish_opening(struct screen *screen, struct screen_job *base)
{
    const struct opening_job *job = (struct opening_job *)base;
    if (base->is_cancelled) {
        screen_say(screen, STYLE_PLAIN, "Cancelled.");
    } else if (!base->ok) {
        if (!job->row && screen->view == &plans_view)
            plans_ask_file(screen, job->location.path);
        screen_fail(screen, &base->err);
    } else if (job->replaced != hash_of_plan(screen)) {
        screen_say(screen, STYLE_CAUTION,
                   "%s is ready, but you have changed this plan meanwhile. Open it again.",
                   file_base_name(job->scenario.file));
    } else if (show(screen, &job->scenario, &job->location, job->row) && job->is_greeting) {
        quote_form_offer_kept(screen);
    }
}

static void start_opening(struct screen *screen, const struct scenario *scenario,
                          const struct plan_location *location, const struct plan_entry *row,
                          bool is_greeting)
{
    static const struct job_type type = {JOB_FILE, check, finish_opening};
    struct opening_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Opening %.50s", file_base_name(scenario->file));
    job->scenario = *scenario;
    job->location = *location;
    job->row = row;
    job->replaced = hash_of_plan(screen);
    job->is_greeting = is_greeting;
    job_start(screen, &type, &job->job);
}

/* A saved plan is read again, as someone may have saved it since it was listed. */
static const struct plan_entry *latest(struct screen *screen, const struct plan_entry *row)
{
    if (row->section != PLANS_SAVED)
        return row;
    if (!jobs_on_show(screen) && !jobs_leave_store_free(screen, STORE_READING))
        return NULL;
    plans_refresh(screen);
    const struct plan_entry *now = plans_saved_as(screen, row->plan.name);
    if (!now)
        screen_say(screen, STYLE_ERROR, "%s has been renamed or deleted meanwhile.",
                   row->plan.name);
    return now;
}

static void open_row(struct screen *screen, bool is_greeting)
{
    const struct plan_entry *row = latest(screen, screen->plans->asked_about);
    if (!row)
        return;
    struct plan_location location = row->draft.location;
    if (row->section == PLANS_SAVED) {
        text_copy(location.name, sizeof location.name, row->plan.name);
        location.revision = row->plan.revision;
    }
    struct error err;
    struct scenario *scenario = plans_scenario(screen, row, &err);
    if (scenario)
        start_opening(screen, scenario, &location, row, is_greeting);
    else
        screen_fail(screen, &err);
    free(scenario);
}

static void open_asked(struct screen *screen)
{
    open_row(screen, false);
}

void plans_open(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = plans_current(screen);
    if (row && row->section == PLANS_OPEN)
        screen_open(screen, &rank_view);
    else if (row && plans_current_is_readable(screen))
        save_before(screen, "opening another plan", open_asked);
}

static bool read_file(struct screen *screen, const char *path)
{
    struct plans_state *state = screen->plans;
    struct plan_location location;
    struct error err;
    if (!file_is_regular(path)) {
        screen_say(screen, STYLE_ERROR, "There is no file '%s'. Tab completes a name.", path);
        return false;
    }
    if (pack_is_at(path))
        return plans_visit(screen, path);
    if (!plans_load(screen->app, path, state->coming, &location, &err))
        return screen_fail(screen, &err);
    start_opening(screen, state->coming, &location, NULL, false);
    return true;
}

void plans_ask_file(struct screen *screen, const char *offered)
{
    prompt_ask_path(screen, label_printf("Open the file:"), offered, read_file);
}

static void ask_file(struct screen *screen)
{
    plans_ask_file(screen, "");
}

void plans_open_file(struct screen *screen)
{
    if (screen_has_own_store(screen))
        save_before(screen, "opening another plan", ask_file);
}

static void leave_for_later(struct screen *screen)
{
    screen_say(screen, STYLE_PLAIN, "The unsaved work stays listed under 8 Plans.");
    quote_form_offer_kept(screen);
}

static int count_on(const struct plans_state *state, enum plan_section section)
{
    int count = 0;
    for (size_t i = 0; i < state->rows.count; i++)
        count += state->rows.items[i]->section == section;
    return count;
}

static void offer_draft(struct screen *screen);

static bool answer_offer(struct screen *screen, const char *key)
{
    if (key[0] == 'r')
        open_row(screen, true);
    else if (key[0] == 'l')
        leave_for_later(screen);
    else if (key[0] != 'd')
        offer_draft(screen);
    else if (plans_discard_draft(screen, screen->plans->asked_about, label_printf("discarding it")))
        screen_say(screen, STYLE_PLAIN, "Discarded the unsaved work; u undoes that.");
    if (key[0] == 'd' && screen->message_style != STYLE_ERROR)
        quote_form_offer_kept(screen);
    return true;
}

static void offer_draft(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about;
    int others = count_on(screen->plans, PLANS_DRAFTS) - 1;
    screen_say(screen, STYLE_CAUTION, "There is earlier work on %s (%s): %.120s.%s",
               plans_name(screen, row), plans_status(screen, row).text, row->work,
               others ? label_printf(" 8 Plans lists %d more.", others).text : "");
    prompt_ask_key(screen, label_printf(ASK_ABOUT_LOST_WORK), answer_offer);
    screen->prompt.cancelled = leave_for_later;
}

void plans_greet(struct screen *screen, bool was_named)
{
    plans_listing(screen);
    struct plans_state *state = screen->plans;
    int saved = count_on(state, PLANS_SAVED);
    if (ask_about_share(screen))
        return;
    if (screen->app->pack) {
        struct buffer said = {0};
        packs_describe(screen->app, &said);
        screen_say(screen, STYLE_ACCENT, "%s.", buffer_text(&said));
        buffer_free(&said);
    } else if (count_on(state, PLANS_DRAFTS)) {
        state->asked_about = state->rows.items[1];
        offer_draft(screen);
    } else if (quote_form_offer_kept(screen) || was_named || screen->message.text[0]) {
        return;
    } else if (saved) {
        screen_say(screen, STYLE_ACCENT, "This is an example. 8 lists your %s.",
                   number_of(saved, "saved plan").text);
    } else {
        screen_say(screen, STYLE_ACCENT,
                   "This is an example: the arrows change it. For your own, press 8 then +.");
    }
}
