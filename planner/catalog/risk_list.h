/* What a buyer should know before signing, with the gravest first. */
#ifndef PLANNER_CATALOG_RISK_LIST_H
#define PLANNER_CATALOG_RISK_LIST_H

#include "base/text.h"

/* The graver risks have a word, for a row of a table. */
enum risk {
    RISK_IMPLAUSIBLE,
    RISK_EXPIRED,
    RISK_NO_HOLD,
    RISK_OWED,
    RISK_NO_CLUSTER,
    RISK_ESTIMATE,
    RISK_FORECAST,
    RISK_OLD,
    RISK_DEAR_SPOT,
    RISK_WORN,
    RISK_SUBSTITUTE,
    RISK_BRIDGE,
    RISK_SCALES,
    RISK_CALIBRATED,
    RISK_OTHER
};

struct risk_mark {
    const char *word;
    const char *meaning;
};
extern const struct risk_mark risk_marks[RISK_OTHER];

/* Start from {0}, and end with risks_free. */
struct risks {
    struct lines warnings; /* sentences */
    struct lines marks;
    size_t counts[RISK_OTHER + 1]; /* of the warnings of each risk */
};

/* Each adds a warning, unless the list has it. */
void risks_mark(struct risks *risks, enum risk risk, const char *format, ...) PRINTF_LIKE(3, 4);
#define risks_warn(risks, ...) risks_mark(risks, RISK_OTHER, __VA_ARGS__)
void risks_free(struct risks *risks);

#endif
