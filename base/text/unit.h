/* What an amount is for, as headings and cells say it: "EUR per node per month". */
#ifndef BASE_TEXT_UNIT_H
#define BASE_TEXT_UNIT_H

#include "base/text/phrase.h"

enum basis { BASIS_UNSTATED, BASIS_CHIP, BASIS_NODE, BASIS_RACK, BASIS_CONTRACT };

enum period {
    PERIOD_UNSTATED,
    PERIOD_HOUR,
    PERIOD_DAY,
    PERIOD_WEEK,
    PERIOD_MONTH,
    PERIOD_YEAR,
    PERIOD_TERM /* once, for the whole term */
};

/* An ISO code; "$" for a dollar that is not named, "¥" or "kr"; "" if unstated. */
struct currency {
    char code[4];
};

/* A unit, any part of which may be unstated. {0} states nothing. */
struct unit {
    enum basis basis;
    enum period period;
    struct currency currency;
    double gb; /* in one unit of storage or traffic */
    bool is_percent;
    bool is_confused; /* it says two different things of one kind */
    int64_t tokens;   /* that a price is for; only unit_take_tokens finds these */
};

/* Removes the words that state a unit, and leaves the others. */
struct unit unit_take(struct phrase *phrase);
struct currency unit_take_currency(struct phrase *phrase, bool *is_confused);
/* Removes the first count of tokens, such as "per 1M tokens", "/MTok" or "per token", and returns
 * it, or 0. Where tokens are implied, "per 1M" is enough. */
int64_t unit_take_tokens(struct phrase *phrase, bool are_implied);
/* Whether the text says nothing but a unit, as a row under a header may. */
bool unit_is_all(const char *text);

/* What `unit` leaves unstated comes from `fallback`. */
struct unit unit_or(struct unit unit, struct unit fallback);
/* As unit_or, but the result has `is_confused` set if the two disagree. */
struct unit unit_and(struct unit unit, struct unit other);

/* 730 for a month and 8,760 for a year; 0 if it is unstated or the term. */
int period_hours(enum period period);
struct label unit_label(struct unit unit); /* "per GPU-hour", without the currency */

/* Whether words beside a number only repeat what its column's name says: "kW" for power_kw. */
bool unit_repeats_name(struct phrase words, const char *column_name);

#endif
