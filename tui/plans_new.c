/* A new plan, from a few questions. */
#include "tui/choices.h"
#include "tui/chore.h"
#include "tui/edits.h"
#include "tui/files.h"
#include "tui/plans.h"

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
    struct home home;
    struct error err;
    if (!home_parse_name(text, &home, &err) ||
        (chore_store_is_readable(screen) && !plans_check_free(screen->app, home.name, &err)) ||
        !set(scenario, field_find(SECTION_PLAN, "name"), home.name, &err))
        return screen_fail(screen, &err);
    text_copy(scenario->file, sizeof scenario->file, home.name);
    if (!screen_load(screen, scenario, &home, true))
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
