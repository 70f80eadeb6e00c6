/* The Actuals view's questions, and the job that reads the bills. */
#include <stdlib.h>
#include <string.h>

#include "app/prices/import.h"
#include "base/io/file.h"
#include "tui/budget/actuals.h"
#include "tui/shell/jobs.h"

static const struct {
    const char *name;
    const char *help;
    bool is_list;
} settings[ACTUALS_INPUT_COUNT] = {
    [ACTUALS_RATE] = {"rate", "US dollars for one unit, as EUR=1.10", true},
    [ACTUALS_MATCH] = {"match", "Count the rows that hold this text", true},
    [ACTUALS_MAP] = {"map", "A provider's name, as BILL'S=PLAN'S", true},
    [ACTUALS_CURRENCY] = {"currency", "For rows that name none"},
    [ACTUALS_PROVIDER] = {"provider", "For rows that name none"},
    [ACTUALS_DECIMAL] = {"decimal", "point or comma"},
    [ACTUALS_DATES] = {"dates", "day-first or month-first"},
};

struct bills_job {
    struct screen_job job;
    struct lines inputs[ACTUALS_INPUT_COUNT];
    struct tracking *tracking;
};

static const char *first_of(const struct lines *lines)
{
    return lines->count ? lines->items[0] : NULL;
}

static bool run_read(struct screen_job *base)
{
    struct bills_job *job = (struct bills_job *)base;
    const struct lines *inputs = job->inputs;
    struct import_options given = {.provider = first_of(&inputs[ACTUALS_PROVIDER]),
                                   .currency = first_of(&inputs[ACTUALS_CURRENCY]),
                                   .maps = texts_of_lines(&inputs[ACTUALS_MAP]),
                                   .rates = texts_of_lines(&inputs[ACTUALS_RATE]),
                                   .progress = &base->progress};
    struct lines paths = {0};
    bool ok = app_find_files(first_of(&inputs[ACTUALS_BILL]), &paths, &base->err) &&
              app_read_notation(first_of(&inputs[ACTUALS_DECIMAL]),
                                first_of(&inputs[ACTUALS_DATES]), NULL, &given, &base->err) &&
              tracking_read(&base->app, first_of(&inputs[ACTUALS_PLAN]),
                            (struct bill_request){.options = &given,
                                                  .matches = texts_of_lines(&inputs[ACTUALS_MATCH]),
                                                  .paths = texts_of_lines(&paths)},
                            job->tracking, &base->err);
    lines_free(&paths);
    return ok;
}

static void finish_read(struct screen *screen, struct screen_job *base)
{
    struct bills_job *job = (struct bills_job *)base;
    if (base->ok && !base->is_cancelled) {
        actuals_show(screen, job->tracking);
    } else {
        tracking_free(job->tracking);
        free(job->tracking);
        if (base->is_cancelled)
            screen_say(screen, STYLE_PLAIN, "Cancelled.");
        else
            actuals_state(screen)->err = base->err;
    }
    for (int i = 0; i < ACTUALS_INPUT_COUNT; i++)
        lines_free(&job->inputs[i]);
}

static const struct job_type bills_job = {JOB_STORE, run_read, finish_read, .uses_store = true};

/* The figures on show go at once, since they are no longer those of what the user has said. */
static void read_bills(struct screen *screen)
{
    const struct actuals_state *state = actuals_state(screen);
    if (!state->inputs[ACTUALS_PLAN].count || !state->inputs[ACTUALS_BILL].count ||
        !jobs_are_idle(screen))
        return;
    struct bills_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Reading the bills");
    job->tracking = alloc_zeroed(1, sizeof *job->tracking);
    for (int i = 0; i < ACTUALS_INPUT_COUNT; i++)
        lines_add_all(&job->inputs[i], &state->inputs[i]);
    actuals_show(screen, NULL);
    job_start(screen, &bills_job, &job->job);
}

static void set_input(struct screen *screen, enum actuals_input input, const char *text)
{
    struct lines *values = &actuals_state(screen)->inputs[input];
    lines_free(values);
    *values = (struct lines){0};
    struct arena scratch = {0};
    while (*text) {
        size_t length = strcspn(text, settings[input].is_list ? ";" : "");
        const char *value = text_trim(arena_text(&scratch, text, length));
        if (value[0])
            lines_add(values, "%s", value);
        text += length + (text[length] != '\0');
    }
    arena_free(&scratch);
}

static struct buffer joined_input(struct screen *screen, enum actuals_input input)
{
    const struct lines *values = &actuals_state(screen)->inputs[input];
    struct buffer text = {0};
    for (size_t i = 0; i < values->count; i++)
        buffer_join(&text, "; ", values->items[i]);
    return text;
}

static bool take_bill(struct screen *screen, const char *path)
{
    struct lines paths = {0};
    struct error err;
    bool ok = app_find_files(path, &paths, &err) || screen_fail(screen, &err);
    lines_free(&paths);
    if (ok) {
        set_input(screen, ACTUALS_BILL, path);
        read_bills(screen);
    }
    return ok;
}

void actuals_ask_bill(struct screen *screen)
{
    struct buffer offered = joined_input(screen, ACTUALS_BILL);
    if (jobs_are_idle(screen))
        prompt_ask_path(screen, label_printf("FOCUS bill (* for several):"), buffer_text(&offered),
                        take_bill);
    buffer_free(&offered);
}

static bool take_plan(struct screen *screen, const char *name)
{
    struct error err;
    if (!jobs_leave_store_free(screen, STORE_READING))
        return false;
    if (!approvals_require(screen->app, name, &err))
        return screen_fail(screen, &err);
    set_input(screen, ACTUALS_PLAN, name);
    if (actuals_state(screen)->inputs[ACTUALS_BILL].count)
        read_bills(screen);
    else
        actuals_ask_bill(screen);
    return true;
}

void actuals_ask_plan(struct screen *screen)
{
    struct lines choices = {0};
    struct error err;
    if (!jobs_leave_store_free(screen, STORE_READING))
        return;
    if (!tracking_plans(screen->app, &choices, &err)) {
        screen_fail(screen, &err);
    } else if (!choices.count) {
        screen_say(screen, STYLE_CAUTION, "No plan has been approved yet.");
    } else {
        const char *current = first_of(&actuals_state(screen)->inputs[ACTUALS_PLAN]);
        struct label first =
            label_printf("%.*s", (int)strcspn(choices.items[0], "\t"), choices.items[0]);
        prompt_ask(screen, label_printf("Approved plan:"), current ? current : first.text,
                   take_plan);
        prompt_offer(screen, PICK_ONE, choices);
        return;
    }
    lines_free(&choices);
}

static bool take_value(struct screen *screen, const char *text)
{
    set_input(screen, actuals_state(screen)->asked, text);
    read_bills(screen);
    return true;
}

static bool take_setting(struct screen *screen, const char *name)
{
    for (enum actuals_input input = ACTUALS_RATE; input < ACTUALS_INPUT_COUNT; input++) {
        if (!text_same_name(settings[input].name, name))
            continue;
        struct buffer offered = joined_input(screen, input);
        actuals_state(screen)->asked = input;
        prompt_ask(screen,
                   label_printf("%s%s:", settings[input].help,
                                settings[input].is_list ? " (; between several)" : ""),
                   buffer_text(&offered), take_value);
        buffer_free(&offered);
        return true;
    }
    screen_say(screen, STYLE_ERROR, "Pick one from the list, or press Esc.");
    return false;
}

void actuals_ask_setting(struct screen *screen)
{
    struct lines choices = {0};
    if (!jobs_are_idle(screen))
        return;
    for (enum actuals_input input = ACTUALS_RATE; input < ACTUALS_INPUT_COUNT; input++) {
        struct buffer value = joined_input(screen, input);
        lines_add(&choices, "%s\t%s", settings[input].name,
                  value.length ? value.bytes : settings[input].help);
        buffer_free(&value);
    }
    prompt_ask(screen, label_printf("Option:"), "", take_setting);
    prompt_offer(screen, PICK_ONE, choices);
}
