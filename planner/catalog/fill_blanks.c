#include "planner/catalog/fill_blanks.h"

#include <math.h>

/* Smaller machines are slices of a host, and seldom get its cluster network. */
enum { MIN_CHIPS_TO_BORROW = 4 };

static double gbps_per_chip(const struct instance *instance)
{
    return instance->network_gbps_total / instance->chips;
}

static bool lends_network(const struct instance *instance, const struct offer *offer)
{
    return instance->network_gbps_total > 0 && instance->fabric != FABRIC_ETHERNET &&
           instance->chips >= MIN_CHIPS_TO_BORROW && text_equal(instance->chip, offer->chip);
}

/* How many of the machines that could stand in have a network slower than `rate`. INFINITY
 * counts them all. */
static size_t lenders_below(const struct catalog *catalog, const struct offer *offer, double rate)
{
    size_t count = 0;
    for (size_t i = 0; i < catalog->instances.count; i++) {
        const struct instance *other = &catalog->instances.items[i];
        count += lends_network(other, offer) && gbps_per_chip(other) < rate;
    }
    return count;
}

/* The median machine with the same chip, or the provider's own slowest if that is slower still. */
const struct instance *fill_blanks_network(const struct catalog *catalog, const struct offer *offer)
{
    if (offer->chips_per_instance < MIN_CHIPS_TO_BORROW)
        return NULL;
    size_t lenders = lenders_below(catalog, offer, INFINITY);
    const struct instance *median = NULL;
    for (size_t i = 0; i < catalog->instances.count; i++) {
        const struct instance *other = &catalog->instances.items[i];
        if (lends_network(other, offer) &&
            (!median || gbps_per_chip(other) > gbps_per_chip(median)) &&
            lenders_below(catalog, offer, gbps_per_chip(other)) * 2 < lenders)
            median = other;
    }
    for (size_t i = 0; median && i < catalog->instances.count; i++) {
        const struct instance *other = &catalog->instances.items[i];
        if (lends_network(other, offer) && text_equal(other->provider, offer->provider) &&
            gbps_per_chip(other) <= gbps_per_chip(median))
            median = other;
    }
    return median;
}

/* A score of how alike two owned systems are. The same chip counts most, then both being racks
 * or both not, then the family and the vendor, and last a similar price. */
static double kinship(const struct offer *a, const struct offer *b)
{
    const struct chip *x = a->facts.hardware->chip;
    const struct chip *y = b->facts.hardware->chip;
    double price_gap = fabs(
        log(double_max(1, (double)a->upfront_micros) / double_max(1, (double)b->upfront_micros)));
    bool both_racks = (a->chips_per_instance > 16) == (b->chips_per_instance > 16);
    return 8 * (x == y) + 4 * both_racks + 2 * (x->family == y->family) +
           text_equal(x->vendor, y->vendor) + 0.9 / (1 + price_gap);
}

static const struct offer *nearer(const struct offer *offer, const struct offer *best,
                                  const struct offer *other)
{
    return !best || kinship(offer, other) > kinship(offer, best) ? other : best;
}

static void fill_owned(struct offer *offer, const struct offer *const *systems, size_t count)
{
    struct offer_facts *facts = &offer->facts;
    for (size_t i = 0; i < count; i++) {
        const struct offer *other = systems[i];
        if (offer->install_micros == BLANK && other->install_micros != BLANK)
            facts->install_from = nearer(offer, facts->install_from, other);
        if (isnan(offer->power_kw) && !isnan(other->power_kw))
            facts->power_from = nearer(offer, facts->power_from, other);
        if (isnan(offer->lead_time_weeks) && !isnan(other->lead_time_weeks))
            facts->lead_time_from = nearer(offer, facts->lead_time_from, other);
    }
    const struct offer *install = facts->install_from ? facts->install_from : offer;
    const struct offer *power = facts->power_from ? facts->power_from : offer;
    facts->install_micros = money_scale(amount_or_none(install->install_micros),
                                        offer->chips_per_instance, install->chips_per_instance);
    facts->power_kw = power->power_kw * offer->chips_per_instance / power->chips_per_instance;
    facts->lead_time_weeks =
        (facts->lead_time_from ? facts->lead_time_from : offer)->lead_time_weeks;
}

static bool is_system(const struct offer *offer)
{
    return offer_is_owned(offer) && offer->facts.hardware;
}

/* Figures are taken only from built-in systems, so that one vendor's quote never moves the cost
 * of another's. */
void fill_blanks_owned(struct catalog *catalog)
{
    const struct offer *systems[64];
    size_t count = 0;
    for (size_t i = 0; i < catalog->offers.count && count < COUNT_OF(systems); i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (is_system(offer) && offer->origin == ORIGIN_BUILT_IN)
            systems[count++] = offer;
    }
    for (size_t i = 0; i < catalog->offers.count; i++)
        if (is_system(&catalog->offers.items[i]))
            fill_owned(&catalog->offers.items[i], systems, count);
}
