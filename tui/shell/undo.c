#include "tui/shell/undo.h"

#include <stdlib.h>
#include <string.h>

#include "tui/shell/screen.h"

enum { MAX_EDITS = 2000 };

void edit_free(struct edit *edit)
{
    if (edit && edit->release)
        edit->release(edit);
    free(edit);
}

void edit_say(struct screen *screen, const struct edit *edit, bool is_undo)
{
    struct error_text effect = screen->message;
    screen_say(screen, STYLE_PLAIN, "%s %s. %s", is_undo ? "Undid" : "Redid", edit->what.text,
               effect.text);
}

static struct edit *take_out(struct undo_stack *stack, size_t index)
{
    struct edit *edit = stack->items[index];
    memmove(stack->items + index, stack->items + index + 1,
            (--stack->count - index) * sizeof(struct edit *));
    stack->done -= index < stack->done;
    return edit;
}

/* Only edits of the plan can be made while a job has an edit of the prices, so the order between
 * those and this one does not matter. */
void undo_put_back(struct undo_stack *stack, struct edit *edit, bool is_done)
{
    if (stack->count == MAX_EDITS)
        edit_free(take_out(stack, stack->done ? 0 : MAX_EDITS - 1));
    LIST_APPEND(stack, edit);
    memmove(stack->items + stack->done + 1, stack->items + stack->done,
            (stack->count - 1 - stack->done) * sizeof(struct edit *));
    stack->items[stack->done] = edit;
    stack->done += is_done;
}

void undo_push(struct undo_stack *stack, struct edit *edit)
{
    while (stack->count > stack->done)
        edit_free(take_out(stack, stack->count - 1));
    undo_put_back(stack, edit, true);
}

bool undo_step(struct screen *screen, struct undo_stack *stack, bool is_undo)
{
    if (stack->done == (is_undo ? 0 : stack->count))
        return false;
    size_t index = stack->done - is_undo;
    struct edit *edit = stack->items[index];
    enum edit_outcome outcome = edit->apply(screen, edit, is_undo);
    if (outcome == EDIT_IN_JOB)
        take_out(stack, index);
    if (outcome == EDIT_APPLIED) {
        stack->done = index + !is_undo;
        edit_say(screen, edit, is_undo);
    }
    return true;
}

void undo_drop(struct undo_stack *stack, const struct edit *edit)
{
    size_t index = 0;
    while (index < stack->count && stack->items[index] != edit)
        index++;
    if (index < stack->count)
        edit_free(take_out(stack, index));
}

void undo_clear(struct undo_stack *stack)
{
    for (size_t i = 0; i < stack->count; i++)
        edit_free(stack->items[i]);
    free(stack->items);
    *stack = (struct undo_stack){0};
}
