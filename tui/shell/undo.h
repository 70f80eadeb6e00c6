/* The undo stack. The screen has one for u and U, which holds changes to the plan, the prices and
 * the saved plans. A form has one for z and Z, which holds what is typed and not yet stored. */
#ifndef TUI_SHELL_UNDO_H
#define TUI_SHELL_UNDO_H

#include "base/text.h"

struct screen;

enum edit_outcome {
    EDIT_FAILED, /* it has said why, and changed nothing */
    EDIT_APPLIED,
    EDIT_IN_JOB /* a job now owns the edit, and ends by calling undo_put_back */
};

/* Something done that can be undone. Embed it first in an allocation of your own. */
struct edit {
    struct label what; /* "Peak: 60", "the import of q.csv" */
    enum edit_outcome (*apply)(struct screen *screen, struct edit *edit, bool is_undo);
    void (*release)(struct edit *edit); /* frees what its members own; may be NULL */
};

/* Accepts NULL. */
void edit_free(struct edit *edit);
/* Puts "Undid ..." or "Redid ..." before the screen's message. */
void edit_say(struct screen *screen, const struct edit *edit, bool is_undo);

/* Start from {0}, and end with undo_clear. It owns its edits. */
struct undo_stack {
    struct edit **items; /* oldest first */
    size_t count;
    size_t capacity;
    size_t done; /* those from here on have been undone */
};

/* Adds an edit that has just been made, and forgets those that were undone. */
void undo_push(struct undo_stack *stack, struct edit *edit);
/* Undoes or redoes one edit, and says so. False if there is none. */
bool undo_step(struct screen *screen, struct undo_stack *stack, bool is_undo);
/* Returns an edit from a job, as the next to undo if `is_done`, and otherwise the next to redo. */
void undo_put_back(struct undo_stack *stack, struct edit *edit, bool is_done);
/* Forgets an edit that came to nothing. */
void undo_drop(struct undo_stack *stack, const struct edit *edit);
void undo_clear(struct undo_stack *stack);

#endif
