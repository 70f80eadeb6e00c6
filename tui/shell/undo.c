/* The history of edits. */
#include "tui/shell/undo.h"

#include <stdlib.h>
#include <string.h>

#include "tui/prices/view.h"
#include "tui/shell/chore.h"

enum { MAX_EDITS = 2000 };

struct edits {
    struct edit *items[MAX_EDITS];
    int count;
    int done; /* those from here on have been undone */
};

static void forget_from(struct edits *edits, int first)
{
    while (edits->count > first) {
        struct edit *edit = edits->items[--edits->count];
        edit->release(edit);
    }
}

static void take_out(struct edits *edits, int index)
{
    memmove(edits->items + index, edits->items + index + 1,
            (size_t)(--edits->count - index) * sizeof(struct edit *));
    edits->done -= index < edits->done;
}

static struct edits *edits_of(struct screen *screen)
{
    if (!screen->edits)
        screen->edits = alloc_zeroed(1, sizeof *screen->edits);
    return screen->edits;
}

/* Other edits made meanwhile are of the plan, so their order against this one does not matter. */
void edits_take_back(struct screen *screen, struct edit *edit, bool is_done)
{
    struct edits *edits = edits_of(screen);
    if (edits->count == MAX_EDITS) {
        int farthest = edits->done ? 0 : MAX_EDITS - 1;
        edits->items[farthest]->release(edits->items[farthest]);
        take_out(edits, farthest);
    }
    memmove(edits->items + edits->done + 1, edits->items + edits->done,
            (size_t)(edits->count++ - edits->done) * sizeof(struct edit *));
    edits->items[edits->done] = edit;
    edits->done += is_done;
}

void edits_push(struct screen *screen, struct edit *edit)
{
    forget_from(edits_of(screen), edits_of(screen)->done);
    edits_take_back(screen, edit, true);
}

void edits_drop(struct screen *screen, const struct edit *edit)
{
    struct edits *edits = edits_of(screen);
    for (int i = edits->count; i-- > 0;) {
        if (edits->items[i] == edit) {
            edits->items[i]->release(edits->items[i]);
            take_out(edits, i);
            return;
        }
    }
}

void edits_say(struct screen *screen, const struct edit *edit, bool is_undo)
{
    struct error_text effect = screen->message;
    screen_say(screen, STYLE_PLAIN, "%s %s. %s", is_undo ? "Undid" : "Redid", edit->what.text,
               effect.text);
}

static void step(struct screen *screen, bool is_undo)
{
    struct edits *edits = edits_of(screen);
    int index = edits->done - is_undo;
    struct edit *edit = index >= 0 && index < edits->count ? edits->items[index] : NULL;
    if (prices_are_behind(screen) && !chore_is_idle(screen))
        return;
    if (!edit) {
        screen_say(screen, STYLE_PLAIN, "There is nothing to %s.", is_undo ? "undo" : "redo");
    } else if (edit->hand_over && edit->hand_over(screen, edit, is_undo)) {
        take_out(edits, index);
    } else if ((is_undo ? edit->undo : edit->redo)(screen, edit)) {
        edits->done += is_undo ? -1 : 1;
        edits_say(screen, edit, is_undo);
    }
}

void edits_undo(struct screen *screen)
{
    step(screen, true);
}

void edits_redo(struct screen *screen)
{
    step(screen, false);
}

void edits_free(struct screen *screen)
{
    if (screen->edits)
        forget_from(screen->edits, 0);
    free(screen->edits);
    screen->edits = NULL;
}
