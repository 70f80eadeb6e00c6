/* The Budget view: the chosen option's cash and expense by period, and the finance settings. */
#ifndef TUI_BUDGET_VIEW_H
#define TUI_BUDGET_VIEW_H

#include "app/plans/export.h"
#include "tui/widgets/form.h"
#include "tui/widgets/list.h"

extern const struct view budget_view, actuals_view;

enum budget_page {
    BUDGET_CASH,
    BUDGET_LINES,
    BUDGET_CENTRES,
    BUDGET_CONTRACTS,
    BUDGET_ORDERS,
    BUDGET_TIMELINE,
    BUDGET_SETTINGS,
    BUDGET_PAGE_COUNT
};

/* What a page's table was made from. */
struct budget_look {
    long ranking_version;
    int rank;
    enum interval by;
    enum measure measure;
    int first_period; /* of those that go across */
    int width;
};

struct budget_state {
    int page;
    struct budget_look look;
    bool hides_chart;
    struct listing listings[BUDGET_PAGE_COUNT];
    struct budget_look filled[BUDGET_PAGE_COUNT];
    int filled_periods[BUDGET_PAGE_COUNT];

    struct form settings;
    struct book book;
    long book_version;
};

struct budget_state *budget_state(struct screen *screen);

/* Each fills a page's listing, and returns how many periods it has put across. */
typedef int budget_filler(const struct book *book, const struct budget_look *look,
                          struct listing *listing);
budget_filler budget_fill_cash, budget_fill_lines, budget_fill_centres, budget_fill_contracts,
    budget_fill_orders, budget_fill_timeline;

typedef void budget_chart(const struct book *book, const struct budget_look *look,
                          struct area area);
budget_chart budget_chart_cash, budget_chart_lines, budget_chart_centres, budget_chart_balances,
    budget_chart_demand;

void budget_draw_settings(struct screen *screen, struct area area);
void budget_edit_setting(struct screen *screen);
void budget_reset_setting(struct screen *screen);

#endif
