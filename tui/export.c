/* Exporting the chosen option. */
#include "tui/files.h"

static bool write_ledger(struct screen *screen, const char *path)
{
    const struct option *option = screen_option(screen);
    struct error err;
    if (!app_export(screen->result, option, path, &err))
        return screen_fail(screen, &err);
    screen_say(screen, STYLE_STRONG, "Wrote option %d to %s: %s in all.", option->rank, path,
               money_cents_full(option->totals.total_cents).text);
    return true;
}

static bool export_as(struct screen *screen, const char *path)
{
    return files_confirm(screen, path, write_ledger);
}

void files_export(struct screen *screen)
{
    const struct option *option = screen_option(screen);
    if (!option) {
        screen_say(screen, STYLE_ERROR, "There is no option to export. The Rank view says why.");
        return;
    }
    struct buffer path = files_suggest(screen, ".csv");
    prompt_ask_path(screen, label_printf("Export option %d to:", option->rank), path.bytes,
                    export_as);
    buffer_free(&path);
}
