#include "finance/spend.h"

#include <stdlib.h>

void spend_free(struct spend *spend)
{
    free(spend->months.items);
    free(spend->findings.items);
    lines_free(&spend->notes);
    arena_free(&spend->arena);
    *spend = (struct spend){0};
}

static bool is_among(const char *category, const enum category *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (text_equal(category, categories[list[i]].name))
            return true;
    return false;
}

static bool is_paid_ahead(const char *category)
{
    static const enum category ahead[] = {CATEGORY_UPFRONT, CATEGORY_PREPAYMENT, CATEGORY_HARDWARE,
                                          CATEGORY_INSTALLATION, CATEGORY_SPARE_PARTS};
    return is_among(category, ahead, COUNT_OF(ahead));
}

bool spend_covers(const char *category)
{
    static const enum category others[] = {
        CATEGORY_COMPUTE,       CATEGORY_UNUSED,        CATEGORY_SPARES, CATEGORY_INPUT_TOKENS,
        CATEGORY_CACHED_TOKENS, CATEGORY_OUTPUT_TOKENS, CATEGORY_CREDIT, CATEGORY_DEPRECIATION};
    return is_paid_ahead(category) || is_among(category, others, COUNT_OF(others));
}

enum pace spend_pace(const char *category, enum measure measure)
{
    if (text_equal(category, categories[CATEGORY_CREDIT].name))
        return PACE_CREDIT;
    return measure == MEASURE_CASH && is_paid_ahead(category) ? PACE_ONCE : PACE_RUNNING;
}
