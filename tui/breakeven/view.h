/* The Break-even view: where two options cross, and what would change the answer. */
#ifndef TUI_BREAKEVEN_VIEW_H
#define TUI_BREAKEVEN_VIEW_H

#include "tui/shell/query.h"
#include "tui/widgets/plot.h"

extern const struct view breakeven_view;

enum breakeven_page {
    BREAKEVEN_CASH,
    BREAKEVEN_USE,
    BREAKEVEN_HORIZONS,
    BREAKEVEN_SENSITIVITY,
    BREAKEVEN_DAYS,
    BREAKEVEN_SWEEP,
    BREAKEVEN_CASES,
    BREAKEVEN_SAVINGS,
    BREAKEVEN_WAIT,
    BREAKEVEN_PAGE_COUNT
};

struct sweep {
    struct label field;
    struct label range;
};

struct breakeven_state {
    int page;
    uint64_t against; /* by option_identity; 0 for the usual rival */
    int against_rank; /* which tells regions of one product apart */
    struct position positions[BREAKEVEN_PAGE_COUNT];
    int run;                  /* which training run, modulo their number */
    int target_percent;       /* of the savings; 0 for none */
    struct sweep sweep;       /* empty until one is picked */
    struct label asked_field; /* while its range is typed */
};

struct breakeven_state *breakeven_state(struct screen *screen);
/* What the chosen option is set against. NULL unless the ranking has two options. */
const struct option *breakeven_against(struct screen *screen);
/* Opens the view on the chosen option against this one. */
void breakeven_weigh(struct screen *screen, const struct option *against);
/* The table that answers the query. Without one, it says in `area` that a job is at work or why
 * it failed, and returns NULL. */
const struct table *breakeven_ask(struct screen *screen, struct query query, struct area area);
/* Short, or "none" for NAN. */
struct label breakeven_usd(double usd);

/* These three need two options. */
void breakeven_draw_cash(struct screen *screen, struct area area);
void breakeven_draw_use(struct screen *screen, struct area area);
void breakeven_draw_horizons(struct screen *screen, struct area area);
/* These need one. */
void breakeven_draw_sensitivity(struct screen *screen, struct area area);
void breakeven_draw_cases(struct screen *screen, struct area area);
void breakeven_draw_wait(struct screen *screen, struct area area);
/* These need none. */
void breakeven_draw_savings(struct screen *screen, struct area area);
void breakeven_draw_days(struct screen *screen, struct area area);
void breakeven_draw_sweep(struct screen *screen, struct area area);

/* The sweep that the user picked, or else one over the first workload's amount of work. */
struct sweep sweep_of(struct screen *screen);
/* Makes the change under the cursor of the savings. */
void savings_apply(struct screen *screen);
void savings_ask_target(struct screen *screen);
void sweep_ask_field(struct screen *screen);
void sweep_ask_range(struct screen *screen);
/* Sweeps the input under the sensitivity's cursor. */
void sensitivity_sweep(struct screen *screen);

#endif
