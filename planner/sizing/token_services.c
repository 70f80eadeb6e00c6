#include "planner/sizing/token_services.h"

#include <ctype.h>
#include <string.h>

#include "planner/sizing/load_curve.h"

/* What providers' names for a model contain, without punctuation, and the built-in model of that
 * shape. The first that matches counts. */
static const struct alias {
    const char *fragment;
    const char *shape;
    bool is_that_model;
} aliases[] = {
    {"llama318b", "llama-3.1-8b", true},  {"llama3370b", "llama-3.1-70b", false},
    {"gptoss120b", "gpt-oss-120b", true}, {"gptoss20b", "gpt-oss-20b", true},
    {"deepseekr1", "deepseek-v3", false}, {"deepseekv3p2", "deepseek-v3", false},
    {"kimik2instruct", "kimi-k2", true},  {"kimik2p6", "kimi-k2", false},
    {"kimik26", "kimi-k2", false},        {"qwen3235ba22b", "qwen3-235b-a22b", true},
};

static const struct alias *alias_of(const char *item)
{
    struct label plain = {""};
    for (size_t length = 0; *item && length + 1 < sizeof plain.text; item++)
        if (isalnum((unsigned char)*item))
            plain.text[length++] = (char)tolower((unsigned char)*item);
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strstr(plain.text, aliases[i].fragment))
            return &aliases[i];
    return NULL;
}

static bool same_shape(const struct model *a, const struct model *b)
{
    return b && a->layers == b->layers && a->hidden == b->hidden && a->heads == b->heads &&
           a->vocab == b->vocab && a->experts == b->experts &&
           (model_is_moe(a) ? a->expert_ffn == b->expert_ffn : a->ffn == b->ffn);
}

static const struct rate *output_rate(const struct catalog *catalog, const struct rate *input)
{
    for (const struct rate *rate = catalog->rates.items;
         rate < catalog->rates.items + catalog->rates.count; rate++)
        if (rate->kind == RATE_API_OUTPUT && text_equal(rate->provider, input->provider) &&
            text_equal(rate->item, input->item))
            return rate;
    return NULL;
}

static double request_micros(const struct service *service, const struct workload *workload)
{
    return (double)service->input->micros * workload->input_tokens +
           (double)service->output->micros * workload->output_tokens;
}

static bool is_better(const struct service *a, const struct service *b,
                      const struct workload *workload)
{
    if (!b->input || a->is_substitute != b->is_substitute)
        return !b->input || b->is_substitute;
    return request_micros(a, workload) < request_micros(b, workload);
}

const struct offer *service_offer(const struct plan *plan, const char *provider, int workload,
                                  struct arena *arena)
{
    const struct catalog *catalog = plan->catalog;
    const struct workload *w = plan_workload(plan, workload);
    const struct model *model = &plan->models[workload];
    struct service best = {0};
    if (!kind_has_traffic(w->kind) || w->chip[0] || plan->scenario.only.chips.count)
        return NULL;
    for (const struct rate *rate = catalog->rates.items;
         rate < catalog->rates.items + catalog->rates.count; rate++) {
        const struct alias *alias =
            rate->kind == RATE_API_INPUT && text_equal(rate->provider, provider)
                ? alias_of(rate->item)
                : NULL;
        if (!alias || !same_shape(model, catalog_model(catalog, alias->shape)))
            continue;
        struct service found = {rate, output_rate(catalog, rate),
                                !alias->is_that_model || !text_equal(model->name, alias->shape)};
        best = found.output && is_better(&found, &best, w) ? found : best;
    }
    if (!best.input)
        return NULL;
    struct offer offer = offer_made_up(best.input->provider, best.input->item, PURCHASE_API);
    offer.as_of = best.input->as_of;
    offer.source = best.input->source;
    offer.facts.service = arena_copy(arena, &best, 1, sizeof best);
    return arena_copy(arena, &offer, 1, sizeof offer);
}

double service_requests(const struct plan *plan, const struct assignment *a, int month)
{
    const struct load_profile *load_profile = &plan->load_profile;
    int w = a->workload;
    double hours_at_top = 0;
    for (int period = 0;
         period < load_profile->period_count && demand_active_thousandths(plan, a, month); period++)
        hours_at_top +=
            load_profile->period_hours[month][period] *
            double_max(0, load_profile->level[w][period] * load_profile->month_level[w][month] *
                                  (1 + a->load_excess) -
                              plan->held.relief[w][month]);
    return hours_at_top * SECONDS_PER_HOUR * load_profile_top_requests_per_s(plan, w) /
           plan_workload(plan, w)->burstiness;
}
