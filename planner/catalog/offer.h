/* Something that can be bought, at a price and on terms. Money and power are for one instance
 * (one system, if owned), except credits, which are for the contract. A per-token quote has a
 * model and two token prices in place of a machine, a term and an hourly price. */
#ifndef PLANNER_CATALOG_OFFER_H
#define PLANNER_CATALOG_OFFER_H

#include "base/index.h"
#include "planner/catalog/hardware.h"
#include "planner/catalog/purchase_kind.h"

enum origin { ORIGIN_BLANK = BLANK, ORIGIN_BUILT_IN, ORIGIN_FEED, ORIGIN_QUOTE, ORIGIN_ESTIMATE };
extern const char *const origin_names[];

/* Which of a term's charges a prepayment pays. */
enum crediting { CREDITED_BLANK = BLANK, CREDITED_EVENLY, CREDITED_FIRST, CREDITED_LAST };

/* Where no rule gives a figure: at a seller of the built-in catalog, and at any other. */
enum { USUAL_UNRESERVED_CHIPS = 512, MARKETPLACE_UNRESERVED_CHIPS = 64 };
enum { STALE_SPOT_DAYS = 30 };
enum { MAX_TERM_MONTHS = 120, STALE_PRICE_DAYS = 180, MAX_USD_PER_MILLION_TOKENS = 10000 };

/* How a provider sells capacity blocks. Each is above 0 only if it is known. */
struct block_terms {
    int instances;        /* the most in one block */
    int weeks_after_days; /* a longer block is whole weeks */
    int days_ahead;       /* how long before its start a block goes on sale */
};

/* What catalog_link works out about an offer. The pointers are borrowed from the catalog. Each
 * `_from` is the similar machine from which a blank was filled, or NULL if none was. */
struct offer_facts {
    const struct hardware *hardware; /* NULL if the chip is unknown */
    const struct instance *instance; /* NULL if the name is unknown */
    /* For spot, the cheapest on-demand offer of the same machine in the same region. An
     * on-demand offer whose terms might rule it out points to the next dearer one. */
    const struct offer *on_demand;
    const struct rate *storage;      /* its provider's cheapest parallel file system, or NULL */
    const char *not_sold;            /* why a list price cannot be had, or NULL */
    const struct contract *contract; /* never NULL */
    const struct spot_band *band;    /* for spot, how often it is taken back, or NULL */
    const struct service *service;   /* for a per-token service, which has no hardware */
    const struct estimate *estimate; /* if its origin is that; see estimates.h */
    /* For a commitment, the market's estimate for its chip and the nearest term, or NULL. */
    const struct offer *benchmark;
    struct block_terms block;
    int unreserved_chips; /* what its seller can be counted on for without a contract */
    bool is_implausible;
    bool is_marketplace;
    bool is_held; /* it stands for one of the scenario's holdings */
    /* If a plan has put it in one of its regions, the offer as it is on file; else NULL. */
    const struct offer *unplaced;
    int64_t install_micros;
    double power_kw;
    double lead_time_weeks;
    const struct instance *network_from;
    const struct offer *install_from;
    const struct offer *power_from;
    const struct offer *lead_time_from;
};

struct offer {
    const char *provider;
    const char *instance;
    const char *chip;
    int chips_per_instance;
    const char *region;
    enum purchase_kind purchase;
    int term_months;
    int64_t upfront_micros;
    int64_t hourly_micros;
    struct date as_of;
    const char *source;
    const char *name;
    const char *variant;
    enum answer capacity_guaranteed;
    int min_instances;
    int step_instances;
    int max_instances;
    int max_days;
    double prepay_share;
    int64_t credits_micros;
    double support_share;
    struct date available_from;
    struct date valid_until;
    int scale_up_domain;
    double network_gbps_per_gpu;
    int64_t install_micros;
    double power_kw;
    double lead_time_weeks;
    enum origin origin;

    int id;
    const char *prepay_due;
    enum crediting prepay_credited;
    int payment_days;
    const char *ramp;
    const char *price_ramp;
    const char *credits_expire;
    int64_t monthly_fee_micros;
    int64_t setup_fee_micros;
    int64_t storage_micros_per_gb_month;
    int64_t egress_micros_per_gb;
    int spare_instances;
    enum answer spares_billed;
    double discount_share;
    enum purchase_kind discount_on;
    enum answer secondhand;
    const char *sla;
    const char *late_delivery;
    const char *exit_rights;
    const char *upgrade_rights;
    const char *notes;
    const char *original_price;
    const char *original_currency;
    double usd_rate;
    const char *model; /* as the vendor names it */
    int64_t input_micros_per_million;
    int64_t output_micros_per_million;
    int64_t cached_micros_per_million;
    int64_t support_micros;
    int support_months;

    int64_t list_micros; /* the effective list price, if this offer is a discount on it; else 0 */
    const struct offer *as_listed; /* if it is an old spot price that was raised; else NULL */
    struct offer_facts facts;
};

extern const struct record_type offer_record;

/* The quantities in which an offer is sold, with blanks given their meaning. */
struct lot {
    int min;
    int step;
    int max;
};
#define LOT_OF_ANY_SIZE ((struct lot){.min = 1, .step = 1, .max = INT32_MAX})

struct lot offer_lot(const struct offer *offer);
/* The smallest order of at least `instances`, ignoring the maximum. Nothing stays nothing. */
int lot_round_up(struct lot lot, int instances);
/* Whole instances, before any minimum or step. */
int offer_instances_for(const struct offer *offer, double chips);

static inline bool offer_is_on_demand(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_BY_USE;
}

static inline bool offer_is_spot(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_AS_SPOT;
}

static inline bool offer_is_commitment(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_BY_TERM;
}

static inline bool offer_is_block(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_BY_BLOCK;
}

static inline bool offer_is_owned(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_OUTRIGHT;
}

static inline bool offer_is_per_token(const struct offer *offer)
{
    return purchase_billing(offer->purchase) == BILLED_BY_TOKEN;
}

/* The name of what is sold: a per-token quote's model, or else the instance. */
static inline const char *offer_item(const struct offer *offer)
{
    return offer->model[0] ? offer->model : offer->instance;
}

/* Whether it is bought by orders that bind for whole months: a commitment, or systems to own. */
static inline bool offer_is_ordered(const struct offer *offer)
{
    return offer_is_commitment(offer) || offer_is_owned(offer);
}

/* Whether its machines count toward what a provider can be relied on for without a contract. */
bool offer_is_unreserved(const struct offer *offer);
/* Credits, fees or billed spares, which do not go by the instance. */
bool offer_has_lump_sums(const struct offer *offer);
/* A quote with no price but a share off the list prices. */
bool offer_is_discount(const struct offer *offer);
/* Itself, unless it is a copy that a plan has put in one of its regions. */
const struct offer *offer_on_file(const struct offer *offer);
/* A list price, or a discount on one: it promises no machines. */
bool offer_is_listed(const struct offer *offer);
/* These reset `key`, and fill it with what identifies the offer's machine or its product. A
 * product is a machine in a region, bought in one way for one term. */
void offer_key_machine(const struct offer *offer, struct key *key);
void offer_key_product(const struct offer *offer, struct key *key);
/* A hash of the offer's price and terms, without where or when it was read. */
uint64_t offer_content_hash(struct offer offer);
/* A blank or zero price is no price. A per-token quote needs both of its prices, of which one may
 * be zero. */
bool offer_is_priced(const struct offer *offer);
/* The term's mean hourly rate, with the upfront payment spread at 730 hours a month. BLANK if there
 * is none. */
int64_t offer_effective_hourly_micros(const struct offer *offer);
/* Whether the column is about machines or a term, so that a per-token quote leaves it blank. */
bool offer_column_is_for_machines(const char *name);
/* Checks that the terms make sense together. The caller adds the file and row to an error. */
bool offer_check(const struct offer *offer, struct error *err);

/* An offer that is not on file, for one chip at a time and with every term blank. */
struct offer offer_made_up(const char *provider, const char *instance, enum purchase_kind purchase);

/* The provider whose bill its charges are on, and whose committed spend they count toward. */
const char *provider_payee(const char *provider);

/* An amount or share that is blank counts as none. */
int64_t amount_or_none(int64_t micros);
double share_or_none(double share);

#endif
