/* The files that the Prices view writes: empty sheets, and its lists. */
#include <stdlib.h>

#include "report/templates.h"
#include "tui/choices.h"
#include "tui/files.h"
#include "tui/prices.h"

static bool write_template(struct screen *screen, const char *path)
{
    struct error err;
    if (!app_write_template(screen->prices->template_kind, path, &err))
        return screen_fail(screen, &err);
    screen_say(screen, STYLE_STRONG, "Wrote %s. Once it is filled in, i imports it.", path);
    return true;
}

static bool take_template_path(struct screen *screen, const char *path)
{
    return files_confirm(screen, path, write_template);
}

static bool take_template_kind(struct screen *screen, const char *name)
{
    int *kind = &screen->prices->template_kind;
    struct error err;
    if (!choice_parse(template_names, name, kind, &err))
        return screen_fail(screen, &err);
    prompt_ask_path(screen, label_printf("Write it to (.xlsx or .csv):"),
                    label_printf("%s.xlsx", template_names[*kind]).text, take_template_path);
    return true;
}

void prices_ask_template(struct screen *screen)
{
    prompt_ask(screen, label_printf("An empty sheet for:"), template_names[0], take_template_kind);
    prompt_offer(screen, PICK_ONE, choices_of_names(template_names));
}

static struct table exact_table(struct screen *screen)
{
    const struct prices_state *state = prices_state(screen);
    struct price_view view = prices_view_of(screen, false);
    if (state->page == PRICES_HISTORY)
        return price_history_table(&view, &state->history, state->retired);
    if (state->page == PRICES_IMPORTS)
        return imports_table(&state->log);
    size_t count;
    const struct offer **offers = prices_shown(screen, &count);
    struct table table = offers_table(&view, offers, count);
    free(offers);
    return table;
}

static bool write_list(struct screen *screen, const char *path)
{
    struct table table = exact_table(screen);
    struct error err;
    bool ok = table_save_csv(&table, path, &err) || screen_fail(screen, &err);
    if (ok)
        screen_say(screen, STYLE_STRONG, "Wrote %s to %s.",
                   number_of((double)table_rows(&table), "row").text, path);
    table_free(&table);
    return ok;
}

static bool take_list_path(struct screen *screen, const char *path)
{
    if (text_ends_with(path, ".csv"))
        return files_confirm(screen, path, write_list);
    screen_say(screen, STYLE_ERROR, "The list is written as CSV, so end the name with .csv.");
    return false;
}

void prices_ask_export(struct screen *screen)
{
    prompt_ask_path(screen, label_printf("Write the list to:"),
                    label_printf("%s.csv", prices_list(screen)->listing.table.name).text,
                    take_list_path);
}
