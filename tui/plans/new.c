/* Making a new plan: its kind of work, that kind's starter questions, and a name. */
#include "base/text.h"
#include "tui/plans/view.h"
#include "tui/rank/view.h"
#include "tui/shell/edit_plan.h"
#include "tui/shell/save.h"
#include "tui/widgets/choices.h"

enum { ALL_QUESTIONS = STARTER_QUESTIONS + 2 };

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

static const struct field *field_of(const struct starter_question *question)
{
    const struct field *field = field_find(SECTION_WORKLOAD, question->field);
    return field ? field : field_find(SECTION_PLAN, question->field);
}

static const struct starter_question *present_question(const struct plans_state *state)
{
    return &workload_types[state->coming->workloads[0].kind].questions[state->question - 1];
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
        (app_store_is_free(screen->app, STORE_READING, &err) &&
         !plans_check_free(screen->app, location.name, &err)) ||
        !set(scenario, field_find(SECTION_PLAN, "name"), location.name, &err))
        return screen_fail(screen, &err);
    text_copy(scenario->file, sizeof scenario->file, location.name);
    if (!screen_load(screen, scenario, &location, true))
        return false;
    screen_open(screen, &rank_view);
    save_plan(screen);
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
    if (++screen->plans->question > STARTER_QUESTIONS) {
        ask_name(screen);
        return;
    }
    const struct starter_question *question = present_question(screen->plans);
    ask(screen, question->words, question->answer, take_field);
    screen_say(screen, STYLE_PLAIN, "%s.", field_of(question)->help);
    choices_offer_for_field(screen, field_of(question));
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
    for (int i = 0; i < STARTER_QUESTIONS; i++)
        set(scenario, field_of(&workload_types[kind].questions[i]),
            workload_types[kind].questions[i].answer, &err);
    ask_next(screen);
    return true;
}

static void ask_kind(struct screen *screen)
{
    struct lines choices = {0};
    for (size_t kind = 0; kind < WORKLOAD_KIND_COUNT; kind++)
        lines_add(&choices, "%s\t%s", workload_kind_names[kind], workload_types[kind].purpose);
    plans_state(screen)->question = 0;
    ask(screen, "What is it for?", workload_kind_names[0], take_kind);
    prompt_offer(screen, PICK_ONE, choices);
}

void plans_new(struct screen *screen)
{
    if (screen_has_own_store(screen))
        save_before(screen, "starting a new plan", ask_kind);
}
