/* The Actuals view: an approved plan against the bills, by month and provider. */
#ifndef TUI_BUDGET_ACTUALS_H
#define TUI_BUDGET_ACTUALS_H

#include "app/plans/tracking.h"
#include "tui/widgets/list.h"

enum actuals_page { ACTUALS_VARIANCE, ACTUALS_ROWS, ACTUALS_METHOD, ACTUALS_PAGE_COUNT };

/* What the user has said. Each is a list, as a flag that may be repeated is. */
enum actuals_input {
    ACTUALS_PLAN,
    ACTUALS_BILL,
    ACTUALS_RATE,
    ACTUALS_MATCH,
    ACTUALS_MAP,
    ACTUALS_CURRENCY,
    ACTUALS_PROVIDER,
    ACTUALS_DECIMAL,
    ACTUALS_DATES,
    ACTUALS_INPUT_COUNT
};

struct actuals_state {
    struct lines inputs[ACTUALS_INPUT_COUNT];
    enum actuals_input asked;
    enum measure basis;
    bool is_complete;
    int page;
    struct tracking *tracking; /* NULL until bills have been read */
    struct variance variance;
    struct error err; /* has a cause while there is a reason for having no variance */
    struct listing listings[ACTUALS_PAGE_COUNT]; /* the last stays empty */
};

struct actuals_state *actuals_state(struct screen *screen);
void actuals_release(struct screen *screen);
/* Takes ownership of `tracking`, which may be NULL, and works out its variance. */
void actuals_show(struct screen *screen, struct tracking *tracking);

/* Each asks, and reads the bills again once there is an answer. */
void actuals_ask_plan(struct screen *screen);
void actuals_ask_bill(struct screen *screen);
void actuals_ask_setting(struct screen *screen);

#endif
