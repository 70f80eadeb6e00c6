/* Long work on files, or on the store one piece at a time. The foot shows its progress, Esc cancels
 * it, and the other keys go on working. */
#ifndef TUI_SHELL_CHORE_H
#define TUI_SHELL_CHORE_H

#include "base/io/input.h"
#include "tui/shell/screen.h"
#include "tui/shell/worker.h"

/* Embed it first in a struct of your own. worker.run must not touch the screen or its app: it opens
 * an app of its own from the store's path. */
struct chore {
    struct worker worker;
    struct label title;
    /* On the screen's thread once worker.run has returned, even if cancelled. It frees the chore.
     */
    void (*finish)(struct screen *screen, struct chore *chore);
    bool is_firm;             /* it cannot be cancelled */
    bool changes_prices;      /* it finishes only when no other thread reads the catalog */
    atomic_llong done_bytes;  /* worker.run may set these at any time */
    atomic_llong all_bytes;   /* 0 while it is not known */
    const char *_Atomic step; /* and this, to text that lasts, which follows the title */
    struct progress progress; /* sets the bytes, and stops a reader once the chore is cancelled */
    struct chore *aside;      /* one that was started while it ran */
};

/* False, having said so, while a chore runs or a packed plan is open. Ask before starting one. */
bool chore_is_idle(struct screen *screen);
/* The same, and false too while another process bars the use. Ask before using the store on the
 * screen's thread, which must not wait its turn. */
bool chore_store_is_free(struct screen *screen, enum store_use use);
/* Whether the store can be read at once. It says nothing. */
bool chore_store_is_readable(const struct screen *screen);
void chore_start(struct screen *screen, struct chore *chore);
/* For work on a file, which needs no store and cannot be cancelled. It runs beside any other. */
void chore_start_aside(struct screen *screen, struct chore *chore);

/* For the loop. */
void chore_collect(struct screen *screen);
/* Whether one waits for the studies to stop, so that no more may start. */
bool chore_is_waiting(const struct screen *screen);
void chore_draw(const struct screen *screen, struct area line);
/* Waits for those that cannot be cancelled. False if one has said an error. */
bool chore_see_through(struct screen *screen);
void chore_end(struct screen *screen);

#endif
