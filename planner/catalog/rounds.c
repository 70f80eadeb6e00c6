#include "planner/catalog/rounds.h"

#include <string.h>

static bool is_same_product(const struct offer *a, const struct offer *b)
{
    return a->origin == ORIGIN_QUOTE && b->origin == ORIGIN_QUOTE && a->purchase == b->purchase &&
           a->term_months == b->term_months && text_same_name(a->provider, b->provider) &&
           text_equal(a->chip, b->chip) && text_equal(a->model, b->model) &&
           text_same_name(a->region, b->region) && text_equal(a->variant, b->variant) &&
           !offer_is_listed(a) && !offer_is_listed(b);
}

/* Of a source such as "acme.xlsx row 2", the length of the file's name. */
static size_t sheet_length(const char *source)
{
    const char *row = strstr(source, " row ");
    return row ? (size_t)(row - source) : strlen(source);
}

/* Rows of one sheet are alternatives, not rounds. */
static bool is_later(const struct offer *a, const struct offer *b)
{
    size_t length = sheet_length(a->source);
    if (a->as_of.day != b->as_of.day)
        return a->as_of.day > b->as_of.day;
    return a->id > b->id &&
           (length != sheet_length(b->source) || strncmp(a->source, b->source, length) != 0);
}

/* Among a sheet's tiers and options, the one with the same name and minimum is the counterpart. */
static int likeness(const struct offer *a, const struct offer *b)
{
    return 2 * (a->min_instances == b->min_instances) + text_same_name(a->name, b->name);
}

static const struct offer *nearest_before(const struct catalog *catalog, bool are_withdrawn,
                                          const struct offer *quote, const struct offer *best)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *other = &catalog->offers.items[i];
        if (!is_same_product(other, quote))
            continue;
        bool was_changed = are_withdrawn && other->id == quote->id;
        if (was_changed || (is_later(quote, other) &&
                            (!best || (best->id != quote->id && !is_later(best, other) &&
                                       (is_later(other, best) ||
                                        likeness(other, quote) > likeness(best, quote))))))
            best = other;
    }
    return best;
}

const struct offer *round_before(const struct catalog *catalog, const struct catalog *withdrawn,
                                 const struct offer *quote)
{
    if (quote->origin != ORIGIN_QUOTE)
        return NULL;
    const struct offer *best = nearest_before(catalog, false, quote, NULL);
    return withdrawn ? nearest_before(withdrawn, true, quote, best) : best;
}

static const struct offer *next_round(const struct catalog *catalog, const struct offer *quote)
{
    for (size_t i = 0; quote->origin == ORIGIN_QUOTE && i < catalog->offers.count; i++) {
        const struct offer *other = &catalog->offers.items[i];
        const struct offer *before = is_same_product(other, quote) && is_later(other, quote)
                                         ? round_before(catalog, NULL, other)
                                         : NULL;
        if (before && before->id == quote->id)
            return other;
    }
    return NULL;
}

const struct offer *round_after(const struct catalog *catalog, const struct offer *quote)
{
    const struct offer *latest = NULL;
    while ((quote = next_round(catalog, quote)))
        latest = quote;
    return latest;
}
