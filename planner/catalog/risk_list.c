#include "planner/catalog/risk_list.h"

const struct risk_mark risk_marks[RISK_OTHER] = {
    [RISK_IMPLAUSIBLE] = {"implausible",
                          "a price so far from the usual that its unit may be wrong"},
    [RISK_EXPIRED] = {"expired", "a quote that is no longer valid"},
    [RISK_NO_HOLD] = {"no-hold", "money is owed, and still no machines are held for you"},
    [RISK_OWED] = {"owed", "it pays for months past the horizon"},
    [RISK_NO_CLUSTER] = {"no-cluster", "the machines cannot work on one job together"},
    [RISK_ESTIMATE] = {"estimate", "a price that is an estimate, and no quote"},
    [RISK_FORECAST] = {"forecast",
                       "a renewal at the market's rate, or a block that is not on sale yet"},
    [RISK_OLD] = {"old", "a price over 180 days old, or 30 for spot"},
    [RISK_DEAR_SPOT] = {"dear-spot", "spot that is no cheaper than on-demand"},
    [RISK_WORN] = {"worn", "owned hardware runs past its book life"},
    [RISK_SUBSTITUTE] = {"substitute", "the per-token service has another model of the same shape"},
    [RISK_BRIDGE] = {"bridge", "work is rented until a delivery"},
    [RISK_SCALES] = {"scales",
                     "it gives rented machines back daily, and counts on getting them again"},
    [RISK_CALIBRATED] = {"calibrated", "its speed is scaled to your own runs"},
};

static void insert(struct lines *lines, size_t place, const char *text)
{
    LIST_APPEND(lines, text);
    for (size_t i = lines->count - 1; i > place; i--)
        lines->items[i] = lines->items[i - 1];
    lines->items[place] = text;
}

void risks_mark(struct risks *risks, enum risk risk, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *warning = arena_vprintf(&risks->warnings.arena, format, args);
    va_end(args);
    if (lines_hold(&risks->warnings, warning))
        return;
    size_t warnings_before = 0;
    size_t marks_before = 0;
    for (int graver = 0; graver <= (int)risk; graver++) {
        warnings_before += risks->counts[graver];
        marks_before += risks->counts[graver] > 0;
    }
    insert(&risks->warnings, warnings_before, warning);
    if (risks->counts[risk]++ == 0 && risk != RISK_OTHER)
        insert(&risks->marks, marks_before, risk_marks[risk].word);
}

void risks_free(struct risks *risks)
{
    lines_free(&risks->warnings);
    lines_free(&risks->marks);
}
