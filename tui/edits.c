/* The history of edits. */
#include "tui/edits.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_EDITS = 2000 };

struct edits {
    struct edit *items[MOST_EDITS];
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

void edits_push(struct screen *screen, struct edit *edit)
{
    if (!screen->edits)
        screen->edits = alloc_zeroed(1, sizeof *screen->edits);
    struct edits *edits = screen->edits;
    forget_from(edits, edits->done);
    if (edits->count == MOST_EDITS) {
        edits->items[0]->release(edits->items[0]);
        memmove(edits->items, edits->items + 1, (size_t)--edits->count * sizeof(struct edit *));
    }
    edits->items[edits->count++] = edit;
    edits->done = edits->count;
}

static void say_done(struct screen *screen, const char *verb, const struct edit *edit)
{
    struct error_text effect = screen->message;
    screen_say(screen, STYLE_PLAIN, "%s %s. %s", verb, edit->what.text, effect.text);
}

void edits_undo(struct screen *screen)
{
    struct edits *edits = screen->edits;
    struct edit *edit = edits && edits->done ? edits->items[edits->done - 1] : NULL;
    if (!edit) {
        screen_say(screen, STYLE_PLAIN, "There is nothing to undo.");
    } else if (edit->undo(screen, edit)) {
        edits->done--;
        say_done(screen, "Undid", edit);
    }
}

void edits_redo(struct screen *screen)
{
    struct edits *edits = screen->edits;
    struct edit *edit = edits && edits->done < edits->count ? edits->items[edits->done] : NULL;
    if (!edit) {
        screen_say(screen, STYLE_PLAIN, "There is nothing to redo.");
    } else if (edit->redo(screen, edit)) {
        edits->done++;
        say_done(screen, "Redid", edit);
    }
}

void edits_free(struct screen *screen)
{
    if (screen->edits)
        forget_from(screen->edits, 0);
    free(screen->edits);
    screen->edits = NULL;
}
