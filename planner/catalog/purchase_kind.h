/* The ways in which compute is sold. purchase_kinds.def is their one table.
 *
 * Code asks how a kind is billed, not which kind it is, so a new kind that is billed in a known way
 * takes only its row. */
#ifndef PLANNER_CATALOG_PURCHASE_KIND_H
#define PLANNER_CATALOG_PURCHASE_KIND_H

#include "base/sheet/record.h"

enum purchase_kind {
    PURCHASE_BLANK = BLANK,
#define PURCHASE_KIND(id, ...) PURCHASE_##id,
#include "planner/catalog/purchase_kinds.def"
#undef PURCHASE_KIND
    PURCHASE_KIND_COUNT
};
extern const char *const purchase_names[]; /* ends with NULL */

enum billing {
    BILLED_UNSTATED, /* of PURCHASE_BLANK */
    BILLED_BY_USE,   /* for the hours that machines are held */
    BILLED_AS_SPOT,  /* the same, on machines that can be taken back */
    BILLED_BY_TERM,  /* for every hour of so many months, used or not */
    BILLED_BY_BLOCK, /* in advance, for so many days */
    BILLED_OUTRIGHT, /* for the hardware, which the buyer then runs and resells */
    BILLED_BY_TOKEN
};

struct purchase_type {
    const char *short_name; /* for a narrow column */
    enum billing billing;
    bool can_hold_machines;
    const char *no_hold_reason; /* NULL if it can */
    int word_turn;
    const char *vendor_words; /* alternatives, with | between */
    const char *focus_pricing;
    const char *focus_commitment_type; /* NULL if FOCUS counts it as no commitment */
    const char *focus_commitment_category;
};
extern const struct purchase_type purchase_types[PURCHASE_KIND_COUNT];

static inline enum billing purchase_billing(enum purchase_kind kind)
{
    return kind == PURCHASE_BLANK ? BILLED_UNSTATED : purchase_types[kind].billing;
}

#endif
