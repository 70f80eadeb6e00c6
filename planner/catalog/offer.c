#include "planner/catalog/offer.h"

#include <math.h>

#include "planner/catalog/contract.h"

const char *const origin_names[] = {"built-in", "feed", "quote", "estimate", NULL};

static const char *const crediting_names[] = {"evenly", "first", "last", NULL};

#define DOLLARS(title, member)                                                                     \
    .name = (title), .offset = offsetof(struct offer, member), .type = COLUMN_MONEY

static const struct column columns[] = {
    {COLUMN(offer, provider, COLUMN_TEXT), .help = "Any name; blank takes --provider"},
    {COLUMN(offer, instance, COLUMN_TEXT),
     .help = "A known name brings its chip, count and network"},
    {COLUMN(offer, chip, COLUMN_TEXT), .help = "As `gpuplan chips` lists them"},
    {COLUMN(offer, chips_per_instance, COLUMN_WHOLE), .max = 10000,
     .help = "Chips in what the price buys"},
    {COLUMN(offer, region, COLUMN_TEXT), .help = "The provider's name for it"},
    {COLUMN(offer, purchase, COLUMN_CHOICE), .choices = purchase_names,
     .help = "Blank is reserved if there is a term, and api if there are token prices"},
    {COLUMN(offer, term_months, COLUMN_WHOLE), .max = MAX_TERM_MONTHS,
     .help = "For reserved and savings-plan"},
    {DOLLARS("upfront_usd", upfront_micros),
     .help = "Paid in each term's first month; for owned, the price"},
    {DOLLARS("usd_per_hour", hourly_micros), .max = 1e5, .help = "For a whole instance"},
    {COLUMN(offer, as_of, COLUMN_DATE), .help = "When the price was seen"},
    {COLUMN(offer, source, COLUMN_TEXT),
     .help = "Where the price comes from; blank is the file and row"},
    {COLUMN(offer, name, COLUMN_TEXT), .help = "Your name for a quote"},
    {COLUMN(offer, variant, COLUMN_TEXT), .help = "Such as a payment option"},
    {COLUMN(offer, capacity_guaranteed, COLUMN_ANSWER),
     .help = "Whether the machines are promised"},
    {COLUMN(offer, min_instances, COLUMN_WHOLE), .max = 1e5, .help = "The smallest order"},
    {COLUMN(offer, step_instances, COLUMN_WHOLE), .max = 1e5,
     .help = "Orders are multiples of this"},
    {COLUMN(offer, max_instances, COLUMN_WHOLE), .help = "The most held at once"},
    {COLUMN(offer, max_days, COLUMN_WHOLE), .max = 3660, .help = "The longest capacity block"},
    {COLUMN(offer, prepay_share, COLUMN_SHARE),
     .help = "Of a term's hourly charges, paid in its first month"},
    {DOLLARS("credits_usd", credits_micros), .max = 1e10, .help = "For the whole contract, once"},
    {COLUMN(offer, support_share, COLUMN_SHARE), .help = "Added to upfront and hourly charges"},
    {COLUMN(offer, available_from, COLUMN_DATE), .help = "Work before this goes to a rental"},
    {COLUMN(offer, valid_until, COLUMN_DATE), .help = "After this the quote is flagged as expired"},
    {COLUMN(offer, scale_up_domain, COLUMN_WHOLE), .max = 1e6,
     .help = "Chips on one NVLink or like fabric; 1 for PCIe"},
    {COLUMN(offer, network_gbps_per_gpu, COLUMN_NUMBER), .max = 1e5,
     .help = "The cluster network; 0 for none"},
    {DOLLARS("install_usd", install_micros), .help = "Owned: network, storage and installation"},
    {COLUMN(offer, power_kw, COLUMN_NUMBER), .max = 1e4, .help = "Owned: IT load, before PUE"},
    {COLUMN(offer, lead_time_weeks, COLUMN_NUMBER), .max = 520,
     .help = "Owned: from order to delivery"},
    {COLUMN(offer, origin, COLUMN_CHOICE), .choices = origin_names,
     .help = "Blank is quote; the others are list prices"},
    {COLUMN(offer, id, COLUMN_WHOLE), .help = "A quote's number, which the store gives"},
    {COLUMN(offer, prepay_due, COLUMN_TEXT),
     .help =
         "start (the default), signing, 30 days before, or a date; or in parts: every 3 months"},
    {COLUMN(offer, prepay_credited, COLUMN_CHOICE), .choices = crediting_names,
     .help = "Which months the prepayment pays; blank is evenly"},
    {COLUMN(offer, payment_days, COLUMN_WHOLE), .max = MAX_PAYMENT_DAYS,
     .help = "Time to pay an invoice, costed to the nearest month"},
    {COLUMN(offer, ramp, COLUMN_TEXT),
     .help = "Instances held from each month of the term: 1:8; 4:16"},
    {COLUMN(offer, price_ramp, COLUMN_TEXT),
     .help = "The price from each month of the contract: 1:18.40; 13:17.00"},
    {COLUMN(offer, credits_expire, COLUMN_TEXT),
     .help = "A date, or a time from the start: 6 months"},
    {DOLLARS("monthly_fee_usd", monthly_fee_micros),
     .help = "For the whole contract, each month that it runs"},
    {DOLLARS("setup_fee_usd", setup_fee_micros), .help = "For the whole contract, once"},
    {DOLLARS("storage_usd_per_gb_month", storage_micros_per_gb_month), .max = 100,
     .help = "In place of the provider's list rate"},
    {DOLLARS("egress_usd_per_gb", egress_micros_per_gb), .max = 100,
     .help = "In place of the provider's list rates"},
    {COLUMN(offer, spare_instances, COLUMN_WHOLE), .max = 1e5,
     .help = "Kept ready for failures, beside those ordered"},
    {COLUMN(offer, spares_billed, COLUMN_ANSWER),
     .help = "Whether spares are paid for at the hourly rate"},
    {COLUMN(offer, discount_share, COLUMN_SHARE),
     .help = "In a row with no price, this comes off the provider's list prices"},
    {COLUMN(offer, discount_on, COLUMN_CHOICE), .choices = purchase_names,
     .help = "The list price that is discounted, if not the row's own kind"},
    {COLUMN(offer, secondhand, COLUMN_ANSWER),
     .help = "A list price that never supersedes the provider's own"},
    {COLUMN(offer, sla, COLUMN_TEXT), .help = "Text, shown in comparisons"},
    {COLUMN(offer, late_delivery, COLUMN_TEXT), .help = "Text: the remedy if machines come late"},
    {COLUMN(offer, exit_rights, COLUMN_TEXT), .help = "Text: how the contract can be ended"},
    {COLUMN(offer, upgrade_rights, COLUMN_TEXT), .help = "Text: moving to newer chips"},
    {COLUMN(offer, notes, COLUMN_TEXT), .help = "Any other text"},
    {COLUMN(offer, original_price, COLUMN_TEXT),
     .help = "A record of the amounts as they were quoted"},
    {COLUMN(offer, original_currency, COLUMN_TEXT),
     .help = "A record of their currency, if it was not USD"},
    {COLUMN(offer, usd_rate, COLUMN_NUMBER),
     .help = "A record of the dollars for one unit of that currency"},
    {COLUMN(offer, model, COLUMN_TEXT), .help = "Per token: the model that is served"},
    {DOLLARS("usd_per_million_input_tokens", input_micros_per_million),
     .max = MAX_USD_PER_MILLION_TOKENS, .help = "Per token: for the tokens of prompts"},
    {DOLLARS("usd_per_million_output_tokens", output_micros_per_million),
     .max = MAX_USD_PER_MILLION_TOKENS, .help = "Per token: for the tokens that are generated"},
    {DOLLARS("usd_per_million_cached_input_tokens", cached_micros_per_million),
     .max = MAX_USD_PER_MILLION_TOKENS,
     .help = "Per token: for prompt tokens in the cache; blank is the input price"},
    {DOLLARS("support_usd", support_micros),
     .help = "Owned: support that is paid with the hardware"},
    {COLUMN(offer, support_months, COLUMN_WHOLE), .max = MAX_TERM_MONTHS,
     .help = "Owned: how long that lasts; the yearly assumption applies after it"},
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
        .min = divide_up(int_max(1, offer->min_instances), step) * step,
        .step = step,
        .max = offer->max_instances > 0 ? offer->max_instances : INT32_MAX,
    };
}

int lot_round_up(struct lot lot, int instances)
{
    return instances > 0 ? int_max(lot.min, lot.step > 1 ? divide_up(instances, lot.step) * lot.step
                                                         : instances)
                         : 0;
}

bool offer_is_unreserved(const struct offer *offer)
{
    bool has_no_promise = purchase_types[offer->purchase].can_hold_machines
                              ? offer->capacity_guaranteed == ANSWER_NO
                              : offer->capacity_guaranteed != ANSWER_YES;
    bool has_no_known_limit = offer_is_block(offer) && offer->max_instances == BLANK;
    return (has_no_promise || has_no_known_limit) && offer_is_listed(offer);
}

int offer_instances_for(const struct offer *offer, double chips)
{
    return (int)round_up(chips / offer->chips_per_instance);
}

bool offer_has_lump_sums(const struct offer *offer)
{
    return offer->credits_micros > 0 || offer->monthly_fee_micros > 0 ||
           offer->setup_fee_micros > 0 || offer->spares_billed == ANSWER_YES;
}

bool offer_is_discount(const struct offer *offer)
{
    return offer->discount_share > 0 && offer->hourly_micros == BLANK &&
           offer->upfront_micros == BLANK;
}

const struct offer *offer_on_file(const struct offer *offer)
{
    return offer->facts.unplaced ? offer->facts.unplaced : offer;
}

bool offer_is_listed(const struct offer *offer)
{
    return offer->origin != ORIGIN_QUOTE || offer->list_micros > 0;
}

void offer_key_machine(const struct offer *offer, struct key *key)
{
    key_reset(key);
    key_add_text(key, offer->provider);
    key_add_text(key, offer->instance);
    key_add_text(key, offer->chip);
    key_add_number(key, offer->chips_per_instance);
}

void offer_key_product(const struct offer *offer, struct key *key)
{
    offer_key_machine(offer, key);
    key_add_text(key, offer->region);
    key_add_number(key, offer->purchase);
    key_add_number(key, int_max(0, offer->term_months));
}

bool offer_is_priced(const struct offer *offer)
{
    if (offer_is_per_token(offer))
        return offer->input_micros_per_million != BLANK &&
               offer->output_micros_per_million != BLANK &&
               offer->input_micros_per_million + offer->output_micros_per_million > 0;
    if (offer_is_owned(offer))
        return offer->upfront_micros > 0;
    /* A commitment paid wholly up front says so with a rate of 0. A blank rate is not that. */
    return offer->hourly_micros > 0 ||
           (offer->hourly_micros == 0 && (offer->upfront_micros > 0 || offer->price_ramp[0]));
}

int64_t offer_effective_hourly_micros(const struct offer *offer)
{
    if (!offer_is_priced(offer) || offer_is_owned(offer) || offer_is_per_token(offer))
        return BLANK;
    if (!offer_is_commitment(offer))
        return offer->hourly_micros;
    return contract_mean_hourly_micros(offer) +
           money_scale(amount_or_none(offer->upfront_micros), 1,
                       (int64_t)HOURS_PER_MEAN_MONTH * offer->term_months);
}

static bool check_payments(const struct offer *offer, struct error *err)
{
    const char *kind = purchase_names[offer->purchase];
    bool is_owned = offer_is_owned(offer);
    if (offer->support_micros != BLANK && !(is_owned && offer->support_months > 0))
        return error_set(err, "support_usd: is for owned hardware, and needs support_months");
    if (offer_is_commitment(offer))
        return offer->term_months >= 1 ||
               error_set(err, "term_months: a %s offer needs a term", kind);
    if (offer->term_months > 0)
        return error_set(err, "term_months: %s has no term; clear it, or make the row reserved",
                         kind);
    if (offer->prepay_share > 0 && !offer_is_block(offer))
        return error_set(err, "prepay_share: %s has no term to prepay; clear it", kind);
    if (is_owned && offer->hourly_micros > 0)
        return error_set(err,
                         "usd_per_hour: owned hardware has its price in upfront_usd; clear it");
    if (is_owned && offer->support_share > 0)
        return error_set(err,
                         "support_share: for owned hardware, give support_usd and support_months");
    if (offer->spares_billed == ANSWER_YES && offer->spare_instances > 0)
        return error_set(err, "spares_billed: only a commitment bills spares; %s",
                         is_owned ? "add their price to install_usd" : "clear it");
    if (!is_owned && offer->upfront_micros > 0)
        return error_set(err, "upfront_usd: %s is priced by usd_per_hour alone; clear it", kind);
    return true;
}

static bool check_discount(const struct offer *offer, struct error *err)
{
    if (offer->discount_share >= 1)
        return error_set(err, "discount_share: 100%% off is no price");
    if (offer->price_ramp[0])
        return error_set(err, "price_ramp: a discount follows the list price; clear it");
    if (offer->discount_on > PURCHASE_ON_DEMAND && offer->purchase != PURCHASE_BLANK &&
        offer->discount_on != offer->purchase)
        return error_set(err, "discount_on: give on-demand, or the row's own kind");
    bool takes_term = offer->purchase == PURCHASE_BLANK ||
                      (offer_is_commitment(offer) && offer->discount_on != PURCHASE_ON_DEMAND);
    return takes_term || check_payments(offer, err);
}

bool offer_column_is_for_machines(const char *name)
{
    static const char *const names[] = {"instance",
                                        "chip",
                                        "chips_per_instance",
                                        "term_months",
                                        "upfront_usd",
                                        "usd_per_hour",
                                        "min_instances",
                                        "step_instances",
                                        "max_instances",
                                        "max_days",
                                        "prepay_share",
                                        "prepay_due",
                                        "prepay_credited",
                                        "scale_up_domain",
                                        "network_gbps_per_gpu",
                                        "install_usd",
                                        "support_usd",
                                        "support_months",
                                        "power_kw",
                                        "ramp",
                                        "price_ramp",
                                        "storage_usd_per_gb_month",
                                        "egress_usd_per_gb",
                                        "spare_instances",
                                        "spares_billed",
                                        "discount_share",
                                        "discount_on",
                                        NULL};
    return text_choice(names, name) >= 0;
}

static bool check_tokens(const struct offer *offer, struct error *err)
{
    struct contract contract;
    bool has_input = offer->input_micros_per_million != BLANK;
    if (!offer_is_per_token(offer))
        return error_set(err, "purchase: a model and token prices are for an api quote only");
    if (offer->origin == ORIGIN_FEED)
        return error_set(err, "origin: token prices are imported only as quotes; clear it");
    if (!offer->model[0])
        return error_set(err, "model: is blank; name the model that the token prices are for");
    if (has_input != (offer->output_micros_per_million != BLANK))
        return error_set(err, "usd_per_million_%s_tokens: is blank; write 0 if they are free",
                         has_input ? "output" : "input");
    if (offer->cached_micros_per_million > offer->input_micros_per_million)
        return error_set(err, "usd_per_million_cached_input_tokens: %s",
                         has_input ? "is above the input price; check its unit"
                                   : "has no input price beside it");
    for (const struct column *column = columns; column < columns + COUNT_OF(columns); column++)
        if (!record_get(column, offer).is_blank && offer_column_is_for_machines(column->name))
            return error_set(err, "%s: a per-token quote has no machines and no term; clear it",
                             column->name);
    return contract_read(offer, &contract, err);
}

bool offer_check(const struct offer *offer, struct error *err)
{
    struct lot lot = offer_lot(offer);
    struct contract contract;
    if (offer->model[0] || offer->input_micros_per_million != BLANK ||
        offer->output_micros_per_million != BLANK || offer->cached_micros_per_million != BLANK)
        return check_tokens(offer, err);
    if (offer->chips_per_instance < 1 && !offer_is_discount(offer))
        return error_set(err, "chips_per_instance: give the number of chips that the price buys");
    if (offer->max_instances == 0 || lot.min > lot.max)
        return error_set(err, "max_instances: %d is less than the smallest order, %d",
                         offer->max_instances, lot.min);
    if (!(offer_is_discount(offer) ? check_discount : check_payments)(offer, err) ||
        !contract_read(offer, &contract, err))
        return false;
    return ramp_peak(&contract.instances) <= lot.max ||
           error_set(err, "ramp: it rises past the maximum of %d instances", lot.max);
}

struct offer offer_made_up(const char *provider, const char *instance, enum purchase_kind purchase)
{
    static const struct contract plain = {0};
    struct offer offer = {0};
    record_blank(&offer_record, &offer);
    offer.provider = provider;
    offer.instance = instance;
    offer.purchase = purchase;
    offer.chips_per_instance = 1;
    offer.hourly_micros = 0;
    offer.origin = ORIGIN_BUILT_IN;
    offer.facts.contract = &plain;
    return offer;
}

uint64_t offer_content_hash(struct offer offer)
{
    offer.as_of = (struct date){0};
    offer.source = offer.original_price = "";
    offer.id = BLANK;
    return record_hash(&offer_record, &offer);
}

const char *provider_payee(const char *provider)
{
    return text_equal(provider, "bedrock") ? "aws" : provider;
}
