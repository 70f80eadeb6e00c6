/* Exporting the chosen option or an approved plan: what, then where. */
#include "app/approvals.h"
#include "tui/budget.h"
#include "tui/files.h"

static bool write_export(struct screen *screen, const char *path)
{
    const struct budget_state *state = budget_state(screen);
    const struct option *marked[MOST_MARKS];
    struct export_request request = {.layout = state->layout,
                                     .by = state->look.by,
                                     .dialect = state->dialect,
                                     .book = budget_book(screen),
                                     .result = screen->result,
                                     .top = SIZE_MAX,
                                     .compared = {marked, (size_t)screen_marked(screen, marked)}};
    struct error err;
    if (state->approval) {
        request.book = &state->approval->book;
        request.dossier = &state->approval->dossier;
        request.result = NULL;
    }
    if (!request.book)
        error_fill(&err, path, 0, "there is no longer an option to export");
    if (!request.book || !export_save(&request, path, &err))
        return screen_fail(screen, &err);
    struct buffer said = {0};
    export_describe(&request, path, &said);
    screen_say(screen, STYLE_STRONG, "%s", buffer_text(&said));
    buffer_free(&said);
    return true;
}

static bool export_as(struct screen *screen, const char *path)
{
    return files_confirm(screen, path, write_export);
}

static void ask_path(struct screen *screen, const struct export_layout *layout)
{
    struct error err;
    bool is_usual = export_layout_for(layout->extension, &err) == layout;
    const struct approval *approval = budget_state(screen)->approval;
    struct label ending = label_printf("%s%s%s", is_usual ? "" : "-", is_usual ? "" : layout->name,
                                       layout->extension);
    struct buffer path = {0};
    if (approval)
        buffer_printf(&path, "%s%s", approval->name, ending.text);
    else
        path = files_suggest(screen, ending.text);
    budget_state(screen)->layout = layout;
    prompt_ask_path(screen, label_printf("Export the %s to:", layout->name), path.bytes, export_as);
    buffer_free(&path);
}

static struct label period_choice(const struct budget_state *state)
{
    return label_printf("period: %s", interval_names[state->look.by]);
}

static struct label dialect_choice(const struct budget_state *state)
{
    return label_printf("csv: %s", csv_dialect_names[state->dialect]);
}

static void ask_layout(struct screen *screen, const char *offered);

/* The last two choices are settings, which step and ask again. */
static bool take_choice(struct screen *screen, const char *choice)
{
    struct budget_state *state = budget_state(screen);
    struct error err;
    const struct export_layout *layout = export_layout_named(choice, &err);
    if (text_equal(choice, period_choice(state).text)) {
        state->look.by = (state->look.by + 1) % INTERVAL_COUNT;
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
    const struct budget_state *state = budget_state(screen);
    const struct option *option = screen_option(screen);
    struct lines choices = {0};
    if (!option && !state->approval) {
        screen_say(screen, STYLE_ERROR, "There is no option to export. The Rank view says why.");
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

void files_export(struct screen *screen)
{
    files_export_approved(screen, NULL);
}

void files_export_approved(struct screen *screen, const struct approval *approval)
{
    budget_state(screen)->approval = approval;
    ask_layout(screen, export_layouts[0].name);
}
