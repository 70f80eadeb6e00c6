#include "planner/catalog/link.h"

#include <math.h>
#include <stdlib.h>

#include "planner/catalog/contract.h"
#include "planner/catalog/discounts.h"
#include "planner/catalog/estimates.h"
#include "planner/catalog/fill_blanks.h"
#include "planner/catalog/old_spot.h"
#include "planner/catalog/price_check.h"
#include "planner/catalog/rules.h"
#include "planner/catalog/supersede.h"

/* Below this an instance's network carries requests and files, not collectives. An assumption. */
#define SLOWEST_CLUSTER_GBPS 100.0

/* Removes the list prices that newer ones replace, and keeps the order of the rest. */
static void drop_superseded(struct catalog *catalog)
{
    struct offer *offers = catalog->offers.items;
    bool *is_current = alloc_zeroed(catalog->offers.count, sizeof *is_current);
    size_t kept = 0;
    supersede_mark(offers, catalog->offers.count, is_current);
    for (size_t i = 0; i < catalog->offers.count; i++)
        if (is_current[i] && kept++ != i)
            offers[kept - 1] = offers[i];
    catalog->offers.count = kept;
    free(is_current);
}

static const struct instance *known_instance(const struct catalog *catalog,
                                             const struct offer *offer)
{
    const struct instance *known = catalog_instance(catalog, offer->provider, offer->instance);
    bool agrees =
        known && known->chips == offer->chips_per_instance && text_equal(known->chip, offer->chip);
    return agrees ? known : NULL;
}

/* The cluster network's Gb/s for each chip. If it is taken from a similar machine, the offer's
 * facts record which. */
static double find_network(const struct catalog *catalog, struct offer *offer, enum fabric fabric)
{
    const struct instance *own = offer->facts.instance;
    if (!isnan(offer->network_gbps_per_gpu))
        return offer->network_gbps_per_gpu;
    if (offer->chips_per_instance == 1)
        return 0;
    if (own && !isnan(own->network_gbps_total))
        return own->network_gbps_total < SLOWEST_CLUSTER_GBPS
                   ? 0
                   : own->network_gbps_total / own->chips;
    if (fabric == FABRIC_ICI)
        return TPU_NETWORK_GBPS;
    if (fabric == FABRIC_ETHERNET)
        return 0;
    const struct instance *lender = offer->facts.network_from = fill_blanks_network(catalog, offer);
    return lender ? lender->network_gbps_total / lender->chips : 0;
}

static const struct rate *cheapest_storage(const struct catalog *catalog, const char *provider)
{
    const struct rate *cheapest = NULL;
    for (size_t i = 0; i < catalog->rates.count; i++) {
        const struct rate *rate = &catalog->rates.items[i];
        if (rate->kind == RATE_PARALLEL_STORAGE && text_equal(rate->provider, provider) &&
            (!cheapest || rate->micros < cheapest->micros))
            cheapest = rate;
    }
    return cheapest;
}

static bool same_hardware(const struct hardware *a, const struct hardware *b)
{
    return a->chip == b->chip && a->chips_per_instance == b->chips_per_instance &&
           a->domain == b->domain && a->topology == b->topology &&
           a->network_gbps == b->network_gbps && a->fabric == b->fabric;
}

#define NO_PLACE SIZE_MAX

/* The offer's place in the catalog's hardware, or NO_PLACE if its chip is unknown. */
static size_t find_hardware(struct catalog *catalog, struct offer *offer)
{
    const struct chip *chip = catalog_chip(catalog, offer->chip);
    if (!chip)
        return NO_PLACE;
    const struct instance *own = offer->facts.instance = known_instance(catalog, offer);
    enum fabric fabric = own ? own->fabric : FABRIC_BLANK;
    if (chip_is_tpu(chip))
        fabric = FABRIC_ICI;
    int domain =
        offer->scale_up_domain == BLANK && own ? own->scale_up_domain : offer->scale_up_domain;
    double network_gbps = find_network(catalog, offer, fabric);
    struct hardware hardware =
        hardware_describe(chip, offer->chips_per_instance, domain, network_gbps,
                          network_gbps > 0 ? fabric : FABRIC_BLANK);
    for (size_t i = 0; i < catalog->hardware.count; i++)
        if (same_hardware(&catalog->hardware.items[i], &hardware))
            return i;
    LIST_APPEND(&catalog->hardware, hardware);
    return catalog->hardware.count - 1;
}

/* Looks each distinct machine up once. Pointers are set last, as the list moves while it grows. */
static void link_hardware(struct catalog *catalog)
{
    struct index machines = {0};
    struct key key = {0};
    struct offer *offers = catalog->offers.items;
    size_t *places = alloc_zeroed(catalog->offers.count, sizeof *places);
    for (size_t i = 0; i < catalog->offers.count; i++) {
        offer_key_machine(&catalog->offers.items[i], &key);
        key_add_number(&key, offers[i].scale_up_domain);
        key_add_number(&key, offers[i].network_gbps_per_gpu);
        size_t first = index_intern(&machines, &key, i);
        if (first == i)
            offers[i].facts.storage = cheapest_storage(catalog, offers[i].provider);
        places[i] = first == i ? find_hardware(catalog, &offers[i]) : places[first];
        offers[i].facts = offers[first].facts;
    }
    for (size_t i = 0; i < catalog->offers.count; i++)
        if (places[i] != NO_PLACE)
            offers[i].facts.hardware = &catalog->hardware.items[places[i]];
    free(places);
    key_free(&key);
    index_free(&machines);
}

static bool has_conditions(const struct offer *offer)
{
    return offer->min_instances > 1 || offer->step_instances > 1 || offer->max_instances > 0 ||
           offer->available_from.day || offer->support_share > 0 || offer->monthly_fee_micros > 0 ||
           offer->setup_fee_micros > 0;
}

struct listed_price {
    struct offer *offer;
    size_t place; /* the first offer of the same machine in the same region */
};

/* Groups prices by machine and region. Within a group, on-demand comes before spot, and the
 * dearest first. */
static int linking_order(const void *left, const void *right)
{
    const struct listed_price *a = left;
    const struct listed_price *b = right;
    int order = order_of((int64_t)a->place, (int64_t)b->place);
    order = order ? order : order_of(offer_is_spot(a->offer), offer_is_spot(b->offer));
    order = order ? order : order_of(b->offer->hourly_micros, a->offer->hourly_micros);
    return order ? order : (a->offer > b->offer) - (a->offer < b->offer);
}

/* Gives each spot offer the cheapest on-demand price of the same machine in the same region. */
static void link_on_demand(struct catalog *catalog)
{
    struct index places = {0};
    struct key key = {0};
    struct listed_price *prices = alloc_zeroed(catalog->offers.count, sizeof *prices);
    size_t count = 0;
    for (size_t i = 0; i < catalog->offers.count; i++) {
        struct offer *offer = &catalog->offers.items[i];
        if (!(offer_is_on_demand(offer) || offer_is_spot(offer)) || !offer_is_priced(offer) ||
            offer->facts.not_sold)
            continue;
        offer_key_machine(offer, &key);
        key_add_text(&key, offer->region);
        prices[count++] = (struct listed_price){offer, index_intern(&places, &key, i)};
    }
    qsort(prices, count, sizeof *prices, linking_order);
    const struct offer *cheapest = NULL;
    for (size_t i = 0; i < count; i++) {
        struct offer *offer = prices[i].offer;
        cheapest = i && prices[i].place == prices[i - 1].place ? cheapest : NULL;
        if (offer_is_spot(offer) || has_conditions(offer))
            offer->facts.on_demand = cheapest;
        cheapest = offer_is_on_demand(offer) ? offer : cheapest;
    }
    free(prices);
    key_free(&key);
    index_free(&places);
}

static void key_place(struct key *key, const char *provider, const char *instance,
                      const char *region)
{
    key_reset(key);
    key_add_text(key, provider);
    key_add_text(key, instance);
    key_add_text(key, region);
}

/* Gives each spot offer the newest band of its machine and region. */
static void link_bands(struct catalog *catalog)
{
    struct index places = {0};
    struct key key = {0};
    struct spot_band *bands = catalog->bands.items;
    for (size_t i = 0; i < catalog->bands.count; i++) {
        key_place(&key, bands[i].provider, bands[i].instance, bands[i].region);
        size_t first = index_intern(&places, &key, i);
        if (bands[i].as_of.day >= bands[first].as_of.day)
            bands[first] = bands[i];
    }
    for (size_t i = 0; catalog->bands.count && i < catalog->offers.count; i++) {
        struct offer *offer = &catalog->offers.items[i];
        if (!offer_is_spot(offer))
            continue;
        key_place(&key, offer->provider, offer->instance, offer->region);
        size_t place = index_find(&places, &key);
        offer->facts.band = place == INDEX_ABSENT ? NULL : &bands[place];
    }
    key_free(&key);
    index_free(&places);
}

static bool link_contract(struct catalog *catalog, struct offer *offer, struct error *err)
{
    static const struct contract plain = {0};
    offer->facts.contract = &plain;
    if (!offer->ramp[0] && !offer->price_ramp[0] && !offer->prepay_due[0] &&
        !offer->credits_expire[0])
        return true;
    struct contract *contract = arena_zeroed(&catalog->text, 1, sizeof *contract);
    offer->facts.contract = contract;
    return contract_read(offer, contract, err) ||
           error_set(err, "the store is damaged: quote %d: %s", offer->id, err->cause);
}

/* It is asked before any price is superseded, so that a feed cannot change the answer. */
static struct lines built_in_sellers(const struct catalog *catalog)
{
    struct lines sellers = {0};
    const char *last = "";
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        if (offer->origin == ORIGIN_BUILT_IN && !text_equal(offer->provider, last)) {
            last = offer->provider;
            lines_add_once(&sellers, "%s", last);
        }
    }
    return sellers;
}

static bool link_terms(struct catalog *catalog, const struct lines *sellers, struct error *err)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        struct offer *offer = &catalog->offers.items[i];
        const struct hardware *hardware = offer->facts.hardware;
        bool is_known_seller = offer->origin == ORIGIN_ESTIMATE;
        for (size_t s = 0; !is_known_seller && s < sellers->count; s++)
            is_known_seller = text_same_name(sellers->items[s], offer->provider);
        if (!link_contract(catalog, offer, err))
            return false;
        offer->facts.is_implausible =
            price_check_verdict(hardware ? hardware->chip : NULL, offer) != PRICE_PLAUSIBLE;
        rules_apply(catalog, offer, is_known_seller);
    }
    return true;
}

bool catalog_link(struct catalog *catalog, struct date today, struct error *err)
{
    for (size_t i = 0; i < catalog->models.count; i++) {
        if (!model_derive(&catalog->models.items[i], err)) {
            error_locate(err, "", 0, catalog->models.items[i].name);
            return false;
        }
    }
    struct lines sellers = built_in_sellers(catalog);
    price_check_learn(catalog);
    drop_superseded(catalog);
    old_spot_raise(catalog, today);
    discounts_expand(catalog);
    estimates_add(catalog);
    link_hardware(catalog);
    bool ok = link_terms(catalog, &sellers, err);
    lines_free(&sellers);
    if (!ok)
        return false;
    estimates_link(catalog);
    link_bands(catalog);
    link_on_demand(catalog);
    fill_blanks_owned(catalog);
    return true;
}
