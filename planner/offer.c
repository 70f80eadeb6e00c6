#include "planner/offer.h"

#include <math.h>

const char *const purchase_names[] = {"on-demand",      "spot",  "reserved", "savings-plan",
                                      "capacity-block", "owned", "api",      NULL};
const char *const origin_names[] = {"built-in", "feed", "quote", NULL};

#define DOLLARS(title, member)                                                                     \
    .name = (title), .offset = offsetof(struct offer, member), .type = COLUMN_MONEY

static const struct column columns[] = {
    {COLUMN(offer, provider, COLUMN_TEXT), .help = "Any name; blank takes --provider"},
    {COLUMN(offer, instance, COLUMN_TEXT),
     .help = "A known name brings its chip, count and network"},
    {COLUMN(offer, chip, COLUMN_TEXT), .help = "As `gpuplan chips` lists them"},
    {COLUMN(offer, chips_per_instance, COLUMN_WHOLE), .most = 10000,
     .help = "Chips in what the price buys"},
    {COLUMN(offer, region, COLUMN_TEXT), .help = "The provider's name for it"},
    {COLUMN(offer, purchase, COLUMN_CHOICE), .choices = purchase_names,
     .help = "Blank is reserved if there is a term"},
    {COLUMN(offer, term_months, COLUMN_WHOLE), .most = LONGEST_TERM_MONTHS,
     .help = "For reserved and savings-plan"},
    {DOLLARS("upfront_usd", upfront_micros),
     .help = "Paid in each term's first month; for owned, the price"},
    {DOLLARS("usd_per_hour", hourly_micros), .most = 1e5, .help = "For a whole instance"},
    {COLUMN(offer, as_of, COLUMN_DATE), .help = "When the price was seen"},
    {COLUMN(offer, source, COLUMN_TEXT),
     .help = "Where the price comes from; blank is the file and row"},
    {COLUMN(offer, name, COLUMN_TEXT), .help = "Your name for a quote"},
    {COLUMN(offer, variant, COLUMN_TEXT), .help = "Such as a payment option"},
    {COLUMN(offer, capacity_guaranteed, COLUMN_ANSWER),
     .help = "Whether the machines are promised"},
    {COLUMN(offer, min_instances, COLUMN_WHOLE), .most = 1e5, .help = "The smallest order"},
    {COLUMN(offer, step_instances, COLUMN_WHOLE), .most = 1e5,
     .help = "Orders are multiples of this"},
    {COLUMN(offer, max_instances, COLUMN_WHOLE), .help = "The most held at once"},
    {COLUMN(offer, max_days, COLUMN_WHOLE), .most = 3660, .help = "The longest capacity block"},
    {COLUMN(offer, prepay_share, COLUMN_SHARE),
     .help = "Of a term's hourly charges, paid in its first month"},
    {DOLLARS("credits_usd", credits_micros), .most = 1e10, .help = "For the whole contract, once"},
    {COLUMN(offer, support_share, COLUMN_SHARE), .help = "Added to upfront and hourly charges"},
    {COLUMN(offer, available_from, COLUMN_DATE), .help = "Work before this goes to a rental"},
    {COLUMN(offer, valid_until, COLUMN_DATE), .help = "After this the quote is flagged as expired"},
    {COLUMN(offer, scale_up_domain, COLUMN_WHOLE), .most = 1e6,
     .help = "Chips on one NVLink or like fabric; 1 for PCIe"},
    {COLUMN(offer, network_gbps_per_gpu, COLUMN_NUMBER), .most = 1e5,
     .help = "The cluster network; 0 for none"},
    {DOLLARS("install_usd", install_micros), .help = "Owned: network, storage and installation"},
    {COLUMN(offer, power_kw, COLUMN_NUMBER), .most = 1e4, .help = "Owned: IT load, before PUE"},
    {COLUMN(offer, lead_time_weeks, COLUMN_NUMBER), .most = 520,
     .help = "Owned: from order to delivery"},
    {COLUMN(offer, origin, COLUMN_CHOICE), .choices = origin_names,
     .help = "Blank is quote; the others are list prices"},
};
const struct record_type offer_record = {"offers", columns, COUNT_OF(columns),
                                         sizeof(struct offer)};

int64_t amount_or_none(int64_t micros)
{
    return micros == BLANK ? 0 : micros;
}

double share_or_none(double share)
{
    return isnan(share) ? 0 : share;
}

struct lot offer_lot(const struct offer *offer)
{
    int step = int_max(1, offer->step_instances);
    return (struct lot){
        .least = divide_up(int_max(1, offer->min_instances), step) * step,
        .step = step,
        .most = offer->max_instances > 0 ? offer->max_instances : INT32_MAX,
    };
}

int lot_round_up(struct lot lot, int instances)
{
    return instances > 0
               ? int_max(lot.least,
                         lot.step > 1 ? divide_up(instances, lot.step) * lot.step : instances)
               : 0;
}

bool offer_is_commitment(const struct offer *offer)
{
    return offer->purchase == PURCHASE_RESERVED || offer->purchase == PURCHASE_SAVINGS_PLAN;
}

bool offer_is_priced(const struct offer *offer)
{
    if (offer->purchase == PURCHASE_OWNED)
        return offer->upfront_micros > 0;
    /* A commitment paid wholly up front says so with a rate of 0. A blank rate is not that. */
    return offer->hourly_micros > 0 || (offer->hourly_micros == 0 && offer->upfront_micros > 0);
}

int64_t offer_effective_hourly_micros(const struct offer *offer)
{
    if (!offer_is_priced(offer) || offer->purchase == PURCHASE_OWNED)
        return BLANK;
    if (!offer_is_commitment(offer))
        return offer->hourly_micros;
    return offer->hourly_micros + money_scale(amount_or_none(offer->upfront_micros), 1,
                                              (int64_t)HOURS_PER_MEAN_MONTH * offer->term_months);
}

static bool check_payments(const struct offer *offer, struct error *err)
{
    const char *kind = purchase_names[offer->purchase];
    bool is_owned = offer->purchase == PURCHASE_OWNED;
    if (offer_is_commitment(offer))
        return offer->term_months >= 1 ||
               error_set(err, "term_months: a %s offer needs a term", kind);
    if (offer->term_months > 0)
        return error_set(err, "term_months: %s has no term; clear it, or make the row reserved",
                         kind);
    if (offer->prepay_share > 0 && offer->purchase != PURCHASE_CAPACITY_BLOCK)
        return error_set(err, "prepay_share: %s has no term to prepay; clear it", kind);
    if (is_owned && offer->hourly_micros > 0)
        return error_set(err,
                         "usd_per_hour: owned hardware has its price in upfront_usd; clear it");
    if (is_owned && offer->support_share > 0)
        return error_set(err, "support_share: owned hardware has the yearly assumption instead; "
                              "add a one-time fee to install_usd");
    if (!is_owned && offer->upfront_micros > 0)
        return error_set(err, "upfront_usd: %s is priced by usd_per_hour alone; clear it", kind);
    return true;
}

bool offer_check(const struct offer *offer, struct error *err)
{
    struct lot lot = offer_lot(offer);
    if (offer->chips_per_instance < 1)
        return error_set(err, "chips_per_instance: give the number of chips that the price buys");
    if (offer->max_instances == 0 || lot.least > lot.most)
        return error_set(err, "max_instances: %d is less than the smallest order, %d",
                         offer->max_instances, lot.least);
    return check_payments(offer, err);
}
