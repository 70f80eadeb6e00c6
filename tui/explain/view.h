/* The Explain view: how the chosen option's cost, size and speed come about. */
#ifndef TUI_EXPLAIN_VIEW_H
#define TUI_EXPLAIN_VIEW_H

#include "report/explain/parts.h"
#include "tui/widgets/widgets.h"

extern const struct view explain_view;

enum explain_page {
    EXPLAIN_OUTLINE,
    EXPLAIN_COST,
    EXPLAIN_TIME,
    EXPLAIN_MEMORY,
    EXPLAIN_ROOFLINE,
    EXPLAIN_PAGE_COUNT
};

struct explain_state {
    int page;
    int placement;            /* whose time, memory and roofline are shown */
    struct position position; /* among the outline's rows that are in sight */
    struct lines flipped;     /* the rows that the user has opened or closed, by their paths */
    bool opens_all;
};

struct explain_state *explain_state(struct screen *screen);

void outline_draw(struct screen *screen, struct area area);
/* Opens or closes the cursor's row; on a row with nothing under it, closes what it is under. */
void outline_toggle(struct screen *screen);
void outline_toggle_all(struct screen *screen);

/* Each cuts off the rows that it takes, and the roofline takes them all. */
void explain_draw_cost(struct area *area, const struct plan *plan, const struct option *option);
void explain_draw_time(struct area *area, const struct chip_parts *parts);
void explain_draw_memory(struct area *area, const struct chip_parts *parts);
void explain_draw_roofline(struct area *area, const struct chip_parts *parts);

#endif
