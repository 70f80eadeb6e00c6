#include "report/describe/offer_terms.h"

#include <math.h>

#include "planner/catalog/contract.h"
#include "report/describe/describe.h"

static void write_upfront(const struct offer *offer, struct buffer *out)
{
    if (offer->upfront_micros > 0 && !offer_is_owned(offer))
        buffer_printf(out, "%s an instance", money_micros_full(offer->upfront_micros).text);
}

static void write_prepayment(const struct offer *offer, struct buffer *out)
{
    static const char *const credited[] = {"evenly", "to the first months", "to the last months"};
    bool is_named =
        text_equal(offer->prepay_due, "signing") || text_equal(offer->prepay_due, "start");
    if (!(offer->prepay_share > 0))
        return;
    buffer_printf(out, "%.4g%%", 100 * offer->prepay_share);
    if (offer->prepay_due[0])
        buffer_printf(out, ", due %s%s", is_named ? "at " : "", offer->prepay_due);
    if (offer->prepay_credited != CREDITED_BLANK)
        buffer_printf(out, ", credited %s", credited[offer->prepay_credited]);
}

static void write_payment(const struct offer *offer, struct buffer *out)
{
    if (offer->payment_days != BLANK)
        buffer_printf(out, "net %d", offer->payment_days);
}

static void write_quantity(const struct offer *offer, struct buffer *out)
{
    bool is_exact = offer->min_instances > 0 && offer->min_instances == offer->max_instances;
    if (offer->min_instances > 0)
        buffer_printf(out, "%s %d", is_exact ? "exactly" : "at least", offer->min_instances);
    if (offer->max_instances > 0 && !is_exact)
        buffer_printf(out, "%sat most %d", offer->min_instances > 0 ? ", " : "",
                      offer->max_instances);
    if (offer->step_instances > 1)
        buffer_printf(out, "%sin steps of %d",
                      offer->min_instances > 0 || offer->max_instances > 0 ? ", " : "",
                      offer->step_instances);
}

static void write_steps(const struct offer *offer, bool is_money, struct buffer *out)
{
    struct contract contract;
    struct error ignored;
    const struct ramp *ramp = is_money ? &contract.hourly_micros : &contract.instances;
    contract_read(offer, &contract, &ignored);
    for (int i = 0; i < ramp->count; i++)
        buffer_printf(out, "%s%s from month %d", i ? ", " : "",
                      (is_money ? money_micros_full(ramp->steps[i].value)
                                : number_of((double)ramp->steps[i].value, "instance"))
                          .text,
                      ramp->steps[i].month + 1);
}

static void write_ramp(const struct offer *offer, struct buffer *out)
{
    write_steps(offer, false, out);
}

static void write_price_ramp(const struct offer *offer, struct buffer *out)
{
    write_steps(offer, true, out);
}

static void write_credits(const struct offer *offer, struct buffer *out)
{
    if (offer->credits_micros > 0)
        buffer_printf(out, "%s%s%s", money_micros_full(offer->credits_micros).text,
                      offer->credits_expire[0] ? ", expiry " : "", offer->credits_expire);
}

static void write_support(const struct offer *offer, struct buffer *out)
{
    if (!isnan(offer->support_share))
        buffer_printf(out, "%.4g%% of charges", 100 * offer->support_share);
    else if (offer->support_micros != BLANK)
        buffer_printf(out, "%s a system for %s", money_micros_full(offer->support_micros).text,
                      number_of(offer->support_months, "month").text);
}

static void write_fees(const struct offer *offer, struct buffer *out)
{
    if (offer->monthly_fee_micros != BLANK)
        buffer_printf(out, "%s a month", money_micros_full(offer->monthly_fee_micros).text);
    if (offer->setup_fee_micros != BLANK)
        buffer_printf(out, "%s%s once", offer->monthly_fee_micros != BLANK ? ", " : "",
                      money_micros_full(offer->setup_fee_micros).text);
}

static void write_storage(const struct offer *offer, struct buffer *out)
{
    if (offer->storage_micros_per_gb_month != BLANK)
        buffer_printf(out, "%s a GB-month",
                      money_micros_full(offer->storage_micros_per_gb_month).text);
}

static void write_egress(const struct offer *offer, struct buffer *out)
{
    if (offer->egress_micros_per_gb != BLANK)
        buffer_printf(out, "%s a GB", money_micros_full(offer->egress_micros_per_gb).text);
}

static void write_spares(const struct offer *offer, struct buffer *out)
{
    static const char *const billing[] = {"", ", free", ", billed"};
    if (offer->spare_instances != BLANK)
        buffer_printf(out, "%d%s", offer->spare_instances, billing[offer->spares_billed + 1]);
}

static void write_network(const struct offer *offer, struct buffer *out)
{
    if (!isnan(offer->network_gbps_per_gpu))
        buffer_printf(out, "%s",
                      offer->network_gbps_per_gpu > 0
                          ? label_printf("%g Gb/s a GPU", offer->network_gbps_per_gpu).text
                          : "no cluster network");
}

static void write_site(const struct offer *offer, struct buffer *out)
{
    if (offer->install_micros != BLANK)
        buffer_printf(out, "%s to install", money_micros_full(offer->install_micros).text);
    if (!isnan(offer->power_kw))
        buffer_printf(out, "%s%g kW", offer->install_micros != BLANK ? ", " : "", offer->power_kw);
}

static void write_guarantee(const struct offer *offer, struct buffer *out)
{
    if (offer->capacity_guaranteed != ANSWER_BLANK)
        buffer_printf(out, "%s", offer->capacity_guaranteed ? "guaranteed" : "not guaranteed");
}

static void write_start(const struct offer *offer, struct buffer *out)
{
    if (offer->available_from.day)
        buffer_printf(out, "%s", date_label(offer->available_from).text);
    else if (!isnan(offer->lead_time_weeks))
        buffer_printf(out, "%s after the order", number_of(offer->lead_time_weeks, "week").text);
}

static void write_expiry(const struct offer *offer, struct buffer *out)
{
    buffer_printf(out, "%s", date_label(offer->valid_until).text);
}

static void write_quoted(const struct offer *offer, struct buffer *out)
{
    buffer_printf(out, "%s", offer->original_price);
    if (offer->original_currency[0])
        buffer_printf(out, "%sat $%g to the %s", offer->original_price[0] ? ", " : "",
                      offer->usd_rate, offer->original_currency);
}

#define TEXT_AT(member) .text = offsetof(struct offer, member)

const struct term terms[] = {
    {"as quoted", write_quoted},
    {"variant", TEXT_AT(variant)},
    {"price ramp", write_price_ramp},
    {"upfront", write_upfront},
    {"prepayment", write_prepayment, .is_asked_for = true},
    {"payment", write_payment, .is_asked_for = true},
    {"instances", write_quantity, .is_asked_for = true},
    {"ramp", write_ramp},
    {"credits", write_credits},
    {"support", write_support},
    {"fees", write_fees},
    {"storage", write_storage},
    {"egress", write_egress},
    {"spares", write_spares},
    {"network", write_network},
    {"site", write_site},
    {"capacity", write_guarantee, .is_asked_for = true},
    {"start", write_start, .is_asked_for = true},
    {"valid until", write_expiry, .is_asked_for = true},
    {"SLA", TEXT_AT(sla), .is_asked_for = true},
    {"late delivery", TEXT_AT(late_delivery), .is_asked_for = true},
    {"exit rights", TEXT_AT(exit_rights), .is_asked_for = true},
    {"upgrade rights", TEXT_AT(upgrade_rights), .is_asked_for = true},
    {"notes", TEXT_AT(notes)},
};
const size_t term_count = COUNT_OF(terms);

void term_write(const struct term *term, const struct offer *offer, struct buffer *out)
{
    if (term->write)
        term->write(offer, out);
    else
        buffer_printf(out, "%s", record_get(&(struct column){.offset = term->text}, offer).text);
}

void terms_headline(const struct offer *offer, struct buffer *out)
{
    buffer_printf(out, "%s%s%s, %s%s%s, %s: ", offer->provider, offer->name[0] ? " " : "",
                  offer->name, describe_machine(offer).text, offer->region[0] ? " in " : "",
                  offer->region, describe_buy_as(offer).text);
    describe_price(offer, out);
}

static void word_total(const struct offer *offer, struct buffer *out)
{
    struct contract contract;
    struct error ignored;
    int instances = int_max(1, offer->min_instances);
    struct paper_total total = contract_paper_total(offer, instances);
    double usd = total.rent_usd + total.upfront_usd + total.extras_usd;
    const char *noun = offer_is_owned(offer) ? "system" : "node";
    if (!offer_is_ordered(offer) || !(total.rent_usd + total.upfront_usd > 0) || usd > 1e15)
        return;
    contract_read(offer, &contract, &ignored);
    buffer_printf(out, "$%s for ", number_grouped(usd, 0).text);
    if (contract.instances.count)
        buffer_printf(out, "a ramp of up to %s",
                      number_of((double)ramp_peak(&contract.instances), noun).text);
    else
        buffer_printf(out, "%s (%s)%s", number_of(instances, noun).text,
                      number_of((double)instances * offer->chips_per_instance, "GPU").text,
                      offer->max_instances == instances ? "" : " or more");
}

void terms_in_one_line(const struct offer *offer, struct buffer *out)
{
    struct buffer part = {0};
    terms_headline(offer, out);
    write_prepayment(offer, &part);
    buffer_printf(out, "%s%s", part.length ? "; prepaid " : "", buffer_text(&part));
    if (offer->available_from.day)
        buffer_printf(out, "; from %s", date_label(offer->available_from).text);
    part.length = 0;
    word_total(offer, &part);
    if (part.length)
        buffer_printf(out, "; in all %s", part.bytes);
    buffer_free(&part);
}

void terms_to_lines(const struct offer *offer, const char *lead, int width, struct lines *out)
{
    struct buffer text = {0};
    terms_headline(offer, &text);
    lines_wrap(out, lead, text.bytes, width);
    for (size_t i = 0; i < term_count; i++) {
        text.length = 0;
        term_write(&terms[i], offer, &text);
        if (text.length)
            lines_wrap(out, label_printf("    %-15s", terms[i].title).text, text.bytes, width);
    }
    text.length = 0;
    word_total(offer, &text);
    if (text.length)
        lines_wrap(out, "    in all         ", text.bytes, width);
    buffer_free(&text);
}
