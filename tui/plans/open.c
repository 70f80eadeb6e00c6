/* Opening a listed plan, a file or lost work. */
#include <stdlib.h>
#include <string.h>

#include "app/plans/packs.h"
#include "base/io/file.h"
#include "scenarios/scenario_file.h"
#include "tui/chore.h"
#include "tui/log_reading.h"
#include "tui/plans/view.h"
#include "tui/prices/view.h"
#include "tui/save.h"
#include "tui/undo.h"
#include "tui/widgets/choices.h"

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
    if (is_lost_work && files_is_safe(screen))
        plans_discard_draft(screen, row, label_printf("taking the restored work off the list"));
    else if (row && row->approval)
        screen_say(screen, STYLE_CAUTION,
                   "This is a copy of %s at today's prices, not the approved figures.",
                   row->plan.name);
    return true;
}

struct opening {
    struct log_reading reading;
    struct plan_location location;
    const struct plan_entry *row;
    uint64_t replaced; /* the hash of the plan that the user agreed to leave */
};

static uint64_t hash_of_plan(const struct screen *screen)
{
    char *text = scenario_text(&screen->result->plan.scenario);
    uint64_t hash = hash_bytes(HASH_SEED, text, strlen(text));
    free(text);
    return hash;
}

static void show_read(struct screen *screen, const struct log_reading *reading)
{
    const struct opening *job = (const struct opening *)reading;
    if (job->replaced == hash_of_plan(screen))
        show(screen, reading->scenario, &job->location, job->row);
    else
        screen_say(screen, STYLE_CAUTION,
                   "%s is ready, but you have changed this plan meanwhile. Open it again.",
                   file_base_name(reading->scenario->file));
}

static bool show_when_read(struct screen *screen, const struct scenario *scenario,
                           const struct plan_location *location, const struct plan_entry *row)
{
    if (!app_has_long_reading(screen->app, scenario))
        return show(screen, scenario, location, row);
    struct opening *job = alloc_zeroed(1, sizeof *job);
    *job =
        (struct opening){{{.title = label_printf("Opening %.50s", file_base_name(scenario->file))},
                          scenario_copy(scenario),
                          show_read},
                         *location,
                         row,
                         hash_of_plan(screen)};
    log_reading_start(screen, &job->reading);
    return true;
}

/* A saved plan is read again, as someone may have saved it since it was listed. */
static const struct plan_entry *latest(struct screen *screen, const struct plan_entry *row)
{
    if (row->section != PLANS_SAVED)
        return row;
    if (!screen->chore && !chore_store_is_free(screen, STORE_READING))
        return NULL;
    plans_refresh(screen);
    const struct plan_entry *now = plans_saved_as(screen, row->plan.name);
    if (!now)
        screen_say(screen, STYLE_ERROR, "%s has been renamed or deleted meanwhile.",
                   row->plan.name);
    return now;
}

static void open_asked(struct screen *screen)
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
        show_when_read(screen, scenario, &location, row);
    else
        screen_fail(screen, &err);
    free(scenario);
}

void plans_open(struct screen *screen)
{
    const struct plan_entry *row = screen->plans->asked_about = plans_current(screen);
    if (row && row->section == PLANS_OPEN)
        screen_open(screen, &rank_view);
    else if (row && plans_current_is_whole(screen))
        files_settle(screen, "opening another plan", open_asked);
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
    return plans_load(screen->app, path, state->coming, &location, &err)
               ? show_when_read(screen, state->coming, &location, NULL)
               : screen_fail(screen, &err);
}

bool plans_is_at_home(struct screen *screen)
{
    if (screen->app->pack)
        screen_say(screen, STYLE_CAUTION,
                   "Not in a packed plan. Q leaves it; i under 8 Plans takes it into your store.");
    return !screen->app->pack;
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
    if (plans_is_at_home(screen))
        files_settle(screen, "opening another plan", ask_file);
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
        open_asked(screen);
    else if (key[0] == 'l')
        leave_for_later(screen);
    else if (key[0] != 'd')
        offer_draft(screen);
    else if (plans_discard_draft(screen, screen->plans->asked_about, label_printf("discarding it")))
        screen_say(screen, STYLE_PLAIN, "Discarded the unsaved work; u undoes that.");
    if ((key[0] == 'r' || key[0] == 'd') && screen->message_style != STYLE_ERROR)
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

/* A new plan, from a few questions. */

enum { FIELD_QUESTIONS = 3, ALL_QUESTIONS = FIELD_QUESTIONS + 2 };

struct field_question {
    const char *field;
    const char *words;
    const char *offered;
    struct lines (*choices)(const struct catalog *catalog); /* or NULL */
};

static const struct {
    const char *note;
    struct field_question questions[FIELD_QUESTIONS];
} kinds[] = {
    [WORKLOAD_TRAINING] = {"train or fine-tune a model by a deadline",
                           {{"model", "Which model?", "llama-3.1-8b", choices_of_models},
                            {"tokens", "How many tokens?", "1B"},
                            {"deadline_days", "Within how many days?", "14"}}},
    [WORKLOAD_SERVING] = {"run a model behind an endpoint",
                          {{"model", "Which model?", "llama-3.1-8b", choices_of_models},
                           {"peak_requests_per_s", "Requests a second, at the peak?", "10"},
                           {"horizon_months", "For how many months?", "12"}}},
    [WORKLOAD_CAPACITY] = {"keep so many chips, every hour",
                           {{"chip", "Which chip?", "h100", choices_of_chips},
                            {"gpus", "How many chips?", "8"},
                            {"horizon_months", "For how many months?", "12"}}},
};

static void leave(struct screen *screen)
{
    screen_say(screen, STYLE_PLAIN, "No new plan was made.");
}

static void ask(struct screen *screen, const char *words, const char *offered,
                bool (*accept)(struct screen *, const char *))
{
    prompt_ask(
        screen,
        label_printf("New plan, %d of %d. %s", screen->plans->question + 1, ALL_QUESTIONS, words),
        offered, accept);
    screen->prompt.cancelled = leave;
}

static const struct field *field_of(const struct field_question *question)
{
    const struct field *field = field_find(SECTION_WORKLOAD, question->field);
    return field ? field : field_find(SECTION_PLAN, question->field);
}

static const struct field_question *present_question(const struct plans_state *state)
{
    return &kinds[state->coming->workloads[0].kind].questions[state->question - 1];
}

static bool set(struct scenario *scenario, const struct field *field, const char *text,
                struct error *err)
{
    return field_set(field, scenario, &scenario->workloads[0], text, GIVEN_BY_EDIT, err);
}

static bool take_name(struct screen *screen, const char *text)
{
    struct scenario *scenario = screen->plans->coming;
    struct plan_location location;
    struct error err;
    if (!plan_location_parse_name(text, &location, &err) ||
        (chore_store_is_readable(screen) && !plans_check_free(screen->app, location.name, &err)) ||
        !set(scenario, field_find(SECTION_PLAN, "name"), location.name, &err))
        return screen_fail(screen, &err);
    text_copy(scenario->file, sizeof scenario->file, location.name);
    if (!screen_load(screen, scenario, &location, true))
        return false;
    screen_open(screen, &rank_view);
    files_save(screen);
    return true;
}

static void ask_name(struct screen *screen)
{
    struct label name = label_printf("New plan");
    for (int number = 2; plans_saved_as(screen, name.text); number++)
        name = label_printf("New plan %d", number);
    ask(screen, "What is it called?", name.text, take_name);
}

static void ask_next(struct screen *screen);

/* The questions to come hold their offered answers, so each answer can be tried as it is given. */
static bool take_field(struct screen *screen, const char *text)
{
    struct plans_state *state = screen->plans;
    const struct field *field = field_of(present_question(state));
    struct error err;
    if (!set(state->coming, field, text, &err) || !app_check(screen->app, state->coming, &err)) {
        screen_say(screen, STYLE_ERROR, "%s: %s", field->label, err.cause);
        return false;
    }
    ask_next(screen);
    return true;
}

static void ask_next(struct screen *screen)
{
    if (++screen->plans->question > FIELD_QUESTIONS) {
        ask_name(screen);
        return;
    }
    const struct field_question *question = present_question(screen->plans);
    ask(screen, question->words, question->offered, take_field);
    screen_say(screen, STYLE_PLAIN, "%s.", field_of(question)->help);
    if (question->choices)
        prompt_offer(screen, PICK_ONE, question->choices(&screen->app->catalog));
}

static bool take_kind(struct screen *screen, const char *text)
{
    struct scenario *scenario = screen->plans->coming;
    int kind = text_choice(workload_kind_names, text);
    struct error err;
    if (kind < 0) {
        screen_say(screen, STYLE_ERROR, "Pick one from the list, or press Esc.");
        return false;
    }
    scenario_init(scenario);
    scenario_add_workload(scenario, (enum workload_kind)kind);
    for (int i = 0; i < FIELD_QUESTIONS; i++)
        set(scenario, field_of(&kinds[kind].questions[i]), kinds[kind].questions[i].offered, &err);
    ask_next(screen);
    return true;
}

static void ask_kind(struct screen *screen)
{
    struct lines choices = {0};
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        lines_add(&choices, "%s\t%s", workload_kind_names[kind], kinds[kind].note);
    plans_state(screen)->question = 0;
    ask(screen, "What is it for?", workload_kind_names[0], take_kind);
    prompt_offer(screen, PICK_ONE, choices);
}

void plans_new(struct screen *screen)
{
    if (plans_is_at_home(screen))
        files_settle(screen, "starting a new plan", ask_kind);
}
