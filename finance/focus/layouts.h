/* The kinds of bill that are read. Each says what its headings are, and how its rows become rows of
 * FOCUS. */
#ifndef FINANCE_FOCUS_LAYOUTS_H
#define FINANCE_FOCUS_LAYOUTS_H

#include "base/text/unit.h"
#include "finance/focus/row.h"

enum { MAX_HEADINGS = 8 };

/* The rows that one row of a bill stands for, with room for text that is made for them. */
struct restated {
    int count;
    struct bill_row rows[2];
    struct label texts[3];
    struct currency currency;
};

struct bill_layout {
    const char *headings[BILL_FIELD_COUNT][MAX_HEADINGS]; /* the first that a header has is used */
    const char *provider;                                 /* or NULL */
    bool is_plain; /* and so needs no description or currency */
    /* It finds the row first in `out`. NULL leaves it as it is. */
    void (*restate)(struct restated *out, enum date_order order);
};

/* Each is told by its heading for BILL_START. The last has none. */
extern const struct bill_layout bill_layouts[];

#endif
