/* Exporting from the screen: it asks for a layout and a path, and then writes in a job. */
#ifndef TUI_SHELL_EXPORT_H
#define TUI_SHELL_EXPORT_H

#include "app/plans/approvals.h"
#include "tui/shell/screen.h"

/* Exports the chosen option. */
void export_ask(struct screen *screen);
/* The approval must last until the views are released. */
void export_ask_approved(struct screen *screen, const struct approval *approval);

/* Asks where to write a request for quotes on the chosen option. */
void export_ask_request(struct screen *screen);

#endif
