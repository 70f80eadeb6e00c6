#include "tui/shell/export.h"

#include <stdlib.h>

#include "app/plans/approvals.h"
#include "app/prices/import.h"
#include "report/describe/describe.h"
#include "tui/shell/jobs.h"
#include "tui/shell/save.h"

struct export_job {
    struct screen_job job;
    struct export_request request;
    const struct option *option; /* NULL for an approved plan, which has its own book */
    const struct option *marked[MAX_MARKS];
    char path[PATH_BYTES];
    struct buffer said;
};

static struct label path_question(const struct export_layout *layout)
{
    return label_printf("Export the %s to:", layout->name);
}

static bool run_export(struct screen_job *base)
{
    struct export_job *job = (struct export_job *)base;
    struct export_request request = job->request;
    struct book book =
        job->option ? option_book(&base->result->plan, job->option) : (struct book){0};
    request.app = &base->app;
    request.book = job->option ? &book : request.book;
    bool ok = export_save(&request, job->path, &base->err);
    if (ok)
        export_describe(&request, job->path, &job->said);
    book_free(&book);
    return ok;
}

static bool export_as(struct screen *screen, const char *path);

/* After an error the path is asked for again, as it was typed. */
static void finish_export(struct screen *screen, struct screen_job *base)
{
    struct export_job *job = (struct export_job *)base;
    if (base->ok) {
        screen_say(screen, STYLE_STRONG, "%s", job->said.bytes);
    } else {
        prompt_ask_path(screen, path_question(job->request.layout), job->path, export_as);
        screen_fail(screen, &base->err);
    }
    buffer_free(&job->said);
}

static const struct job_type export_job = {JOB_FILE, run_export, finish_export, .is_firm = true};

static bool write_export(struct screen *screen, const char *path)
{
    const struct export_choice *state = &screen->export;
    if (!state->approval && !screen_option(screen)) {
        screen_say(screen, STYLE_ERROR, "%s",
                   screen_unless_ranking(screen, "There is no longer an option to export."));
        return false;
    }
    struct export_job *job = alloc_zeroed(1, sizeof *job);
    job->job.title = label_printf("Exporting");
    job->request = (struct export_request){
        .layout = state->layout,
        .by = state->by,
        .dialect = state->dialect,
        .top = SIZE_MAX,
        .compared = {job->marked, (size_t)screen_marked(screen, job->marked)}};
    if (state->approval) {
        job->request.book = &state->approval->book;
        job->request.business_case = &state->approval->business_case;
    } else {
        job->request.result = screen->result;
        job->option = screen_option(screen);
    }
    text_copy(job->path, sizeof job->path, path);
    job_start(screen, &export_job, &job->job);
    return true;
}

static bool export_as(struct screen *screen, const char *path)
{
    return (screen->export.approval || screen_require_final(screen)) &&
           save_confirm_path(screen, path, write_export);
}

static void ask_path(struct screen *screen, const struct export_layout *layout)
{
    struct error err;
    bool is_usual = export_layout_for(layout->extension, &err) == layout;
    const struct approval *approval = screen->export.approval;
    struct label ending = label_printf("%s%s%s", is_usual ? "" : "-", is_usual ? "" : layout->name,
                                       layout->extension);
    struct buffer path = {0};
    if (approval)
        buffer_printf(&path, "%s%s", approval->name, ending.text);
    else
        path = save_suggest_path(screen, ending.text);
    screen->export.layout = layout;
    prompt_ask_path(screen, path_question(layout), path.bytes, export_as);
    buffer_free(&path);
}

static struct label period_choice(const struct export_choice *state)
{
    return label_printf("period: %s", interval_names[state->by]);
}

static struct label dialect_choice(const struct export_choice *state)
{
    return label_printf("csv: %s", csv_dialect_names[state->dialect]);
}

static void ask_layout(struct screen *screen, const char *offered);

/* The last two choices are settings, which step and ask again. */
static bool take_choice(struct screen *screen, const char *choice)
{
    struct export_choice *state = &screen->export;
    struct error err;
    const struct export_layout *layout = export_layout_named(choice, &err);
    if (text_equal(choice, period_choice(state).text)) {
        state->by = (state->by + 1) % INTERVAL_COUNT;
        ask_layout(screen, period_choice(state).text);
    } else if (text_equal(choice, dialect_choice(state).text)) {
        state->dialect = (state->dialect + 1) % CSV_DIALECT_COUNT;
        ask_layout(screen, dialect_choice(state).text);
    } else if (layout) {
        ask_path(screen, layout);
    } else {
        return screen_fail(screen, &err);
    }
    return true;
}

static void ask_layout(struct screen *screen, const char *offered)
{
    const struct export_choice *state = &screen->export;
    const struct option *option = screen_option(screen);
    struct lines choices = {0};
    if (!option && !state->approval) {
        screen_say(
            screen, STYLE_ERROR, "%s",
            screen_unless_ranking(screen, "There is no option to export. The Rank view says why."));
        return;
    }
    for (const struct export_layout *layout = export_layouts; layout->name; layout++)
        lines_add(&choices, "%s\t%s", layout->name,
                  state->approval && layout->of_ranking ? "The options that were compared"
                                                        : layout->summary);
    lines_add(&choices, "%s\tEnter steps through month, quarter and fiscal year",
              period_choice(state).text);
    lines_add(&choices, "%s\tEnter steps through plain, Excel and European Excel",
              dialect_choice(state).text);
    const char *name = state->approval ? state->approval->name : NULL;
    prompt_ask(screen,
               name ? label_printf("Export the approved %.*s as:", (int)text_fit(name, 16), name)
                    : label_printf("Export option %d as:", option->rank),
               offered, take_choice);
    prompt_offer(screen, PICK_ONE, choices);
}

void export_ask(struct screen *screen)
{
    export_ask_approved(screen, NULL);
}

void export_ask_approved(struct screen *screen, const struct approval *approval)
{
    screen->export.approval = approval;
    ask_layout(screen, export_layouts[0].name);
}

static bool write_request(struct screen *screen, const char *path)
{
    struct error err;
    if (!screen_require_final(screen) || !screen_option(screen))
        return false;
    if (!app_write_request(screen->result, screen_option(screen), path, &err))
        return screen_fail(screen, &err);
    screen_say(screen, STYLE_STRONG, "Wrote %s. To import the replies, press 6 and then i.", path);
    return true;
}

static bool take_request_path(struct screen *screen, const char *path)
{
    return save_confirm_path(screen, path, write_request);
}

void export_ask_request(struct screen *screen)
{
    if (screen_option(screen))
        prompt_ask_path(screen, label_printf("Write a request for quotes to:"), "request.xlsx",
                        take_request_path);
    else
        screen_say(
            screen, STYLE_ERROR, "%s",
            screen_unless_ranking(screen, "There is nothing to ask for. The Rank view says why."));
}
