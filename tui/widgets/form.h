/* The form: a box of named values with a cursor. It serves the plan, a quote, an import's settings
 * and the finance settings.
 *
 * A view adds the rows afresh in every frame, and returns the form from its `form` member. The form
 * then takes the arrows, the mouse and form_keys. What Enter does with a row is up to the view. */
#ifndef TUI_WIDGETS_FORM_H
#define TUI_WIDGETS_FORM_H

#include "tui/widgets/widgets.h"

enum form_row_kind {
    FORM_FIELD,     /* indented, with room for the mark of a wrong value */
    FORM_TOP_FIELD, /* one that comes under no heading */
    FORM_HEADING,
    FORM_ACTION /* one click presses Enter on it; other rows take a second click */
};

struct form_row {
    enum form_row_kind kind;
    const char *name;
    const char *value; /* may be NULL. Arrows round it press Left and Right when clicked */
    bool is_wrong;
};

/* Start from {0}, and end with form_free. */
struct form {
    struct position position;
    LIST_OF(form_row) rows;
    struct arena text;        /* of the rows */
    struct undo_stack typing; /* for form_undo, if the view adds to it */
};

extern const struct binding form_keys[];

/* Empties the rows. The cursor stays. */
void form_begin(struct form *form);
/* Copies the row's texts. */
void form_add(struct form *form, struct form_row row);
/* `view` is the one that it belongs to, which a click gives the focus. */
void form_draw(struct screen *screen, struct form *form, struct area box, const char *title,
               const struct view *view);
/* For a form beside a page about it: cuts the form's box off the left of `area`. */
struct area form_cut_box(struct area *area);
void form_move(struct form *form, int rows);
void form_free(struct form *form);

/* Actions for a view's keys. The last two scroll the page beside the form. */
void form_undo(struct screen *screen);
void form_redo(struct screen *screen);
void form_page_down(struct screen *screen);
void form_page_up(struct screen *screen);

#endif
