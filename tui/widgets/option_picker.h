/* Picking one of the ranking's options, and what a view says when it has none. */
#ifndef TUI_WIDGETS_OPTION_PICKER_H
#define TUI_WIDGETS_OPTION_PICKER_H

#include "report/ranking/ranking_text.h"
#include "tui/shell/screen.h"

/* Offers those in `among`, or with NULL, the whole ranking. False, after saying so, if that has
 * none. */
bool option_picker_ask(struct screen *screen, const char *question, const struct shortlist *among,
                       bool (*accept)(struct screen *, const char *));
/* The option that an answer names. NULL, after saying so, if it names none. */
const struct option *option_picked(struct screen *screen, const char *text);
void option_draw_none(const struct screen *screen, struct area area);

#endif
