/* Changes to the store, as edits that can be undone and redone. */
#include <stdlib.h>

#include "tui/chore.h"
#include "tui/edits.h"
#include "tui/prices.h"

struct store_edit {
    struct edit edit;
    struct shelf shelf;
};

/* The screen and the store never disagree, so what cannot be shown is taken back. */
static bool show_or_take_back(struct screen *screen, struct shelf *shelf)
{
    struct error err;
    if (screen_reload(screen))
        return true;
    return !app_swap_shelf(screen->app, shelf, &err) && screen_fail(screen, &err);
}

static bool swap(struct screen *screen, struct edit *edit)
{
    struct shelf *shelf = &((struct store_edit *)edit)->shelf;
    struct error err;
    return chore_is_idle(screen) &&
           (app_swap_shelf(screen->app, shelf, &err) || screen_fail(screen, &err)) &&
           show_or_take_back(screen, shelf);
}

static void release(struct edit *edit)
{
    buffer_free(&((struct store_edit *)edit)->shelf.script);
    free(edit);
}

bool prices_changed(struct screen *screen, struct shelf shelf, struct label what)
{
    struct store_edit *edit = alloc_zeroed(1, sizeof *edit);
    *edit = (struct store_edit){{what, swap, swap, release}, shelf};
    bool ok = show_or_take_back(screen, &edit->shelf);
    if (ok)
        edits_push(screen, &edit->edit);
    else
        release(&edit->edit);
    return ok;
}

void prices_undo_import(struct screen *screen, int id)
{
    struct shelf shelf = {{id}, 1};
    struct error err;
    if (!app_swap_shelf(screen->app, &shelf, &err))
        screen_fail(screen, &err);
    else if (prices_changed(screen, shelf, label_printf("the removal of import %d", id)))
        screen_say(screen, STYLE_PLAIN, "Took back import %d. u restores it.", id);
}
