#include "planner/sizing/token_services.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

static struct label without_punctuation(const char *item)
{
    struct label plain = {""};
    for (size_t length = 0; *item && length + 1 < sizeof plain.text; item++)
        if (isalnum((unsigned char)*item))
            plain.text[length++] = (char)tolower((unsigned char)*item);
    return plain;
}

static const struct alias *alias_of(const char *item)
{
    struct label plain = without_punctuation(item);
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
    if (a->is_substitute != b->is_substitute)
        return b->is_substitute;
    return request_micros(a, workload) < request_micros(b, workload);
}

/* Its `input` is NULL if the rate is not for the workload's model. */
static struct service service_at(const struct plan *plan, int workload, const struct rate *rate)
{
    const struct model *model = &plan->models[workload];
    const struct alias *alias = rate->kind == RATE_API_INPUT ? alias_of(rate->item) : NULL;
    const struct rate *output = alias ? output_rate(plan->catalog, rate) : NULL;
    if (!output || !same_shape(model, catalog_model(plan->catalog, alias->shape)))
        return (struct service){0};
    return (struct service){rate, output,
                            !alias->is_that_model || !text_equal(model->name, alias->shape)};
}

/* "Meta Llama 3.1 70B Instruct" names llama-3.1-70b, but "DeepSeek V3.2" does not name deepseek-v3.
 */
static bool names_model(const char *text, const char *name)
{
    struct label plain = without_punctuation(text);
    struct label wanted = without_punctuation(name);
    const char *found = wanted.text[0] ? strstr(plain.text, wanted.text) : NULL;
    return found && !isdigit((unsigned char)found[strlen(wanted.text)]);
}

/* False unless the quote is for the workload's model, or for another of the same shape. */
static bool is_quoted_for(const struct plan *plan, int workload, const struct offer *quote,
                          bool *is_substitute)
{
    const struct model *model = &plan->models[workload];
    const struct alias *alias = alias_of(quote->model);
    *is_substitute = !names_model(quote->model, model->name) &&
                     !names_model(quote->model, plan_workload(plan, workload)->model);
    bool fits =
        !*is_substitute || (alias && same_shape(model, catalog_model(plan->catalog, alias->shape)));
    for (size_t i = 0; !fits && i < plan->catalog->models.count; i++)
        fits = same_shape(model, &plan->catalog->models.items[i]) &&
               names_model(quote->model, plan->catalog->models.items[i].name);
    return fits;
}

static struct offer quoted_service(const struct offer *quote, bool is_substitute,
                                   struct arena *arena)
{
    struct offer offer = *quote;
    struct rate rates[] = {
        {quote->provider, RATE_API_INPUT, quote->model, quote->region, "1M tokens", 0,
         quote->input_micros_per_million, quote->as_of, quote->source},
        {quote->provider, RATE_API_OUTPUT, quote->model, quote->region, "1M tokens", 0,
         quote->output_micros_per_million, quote->as_of, quote->source}};
    const struct rate *kept = arena_copy(arena, rates, COUNT_OF(rates), sizeof *rates);
    offer.instance = quote->model;
    offer.chips_per_instance = 1;
    offer.hourly_micros = 0;
    offer.facts.service = arena_copy(arena, &(struct service){kept, kept + 1, is_substitute}, 1,
                                     sizeof(struct service));
    return offer;
}

struct service_offers service_offers(const struct plan *plan, int workload, struct arena *arena)
{
    const struct catalog *catalog = plan->catalog;
    const struct workload *w = plan_workload(plan, workload);
    if (!kind_has_traffic(w->kind) || w->chip[0] || plan->scenario.only.chips.count)
        return (struct service_offers){0};
    LIST_OF(service) best = {0};
    for (size_t i = 0; i < catalog->rates.count; i++) {
        struct service found = service_at(plan, workload, &catalog->rates.items[i]);
        size_t place = 0;
        while (found.input && place < best.count &&
               !text_equal(best.items[place].input->provider, found.input->provider))
            place++;
        if (found.input && place == best.count)
            LIST_APPEND(&best, found);
        else if (found.input && is_better(&found, &best.items[place], w))
            best.items[place] = found;
    }
    LIST_OF(offer) offers = {0};
    for (size_t i = 0; i < best.count; i++) {
        const struct rate *input = best.items[i].input;
        struct offer offer = offer_made_up(input->provider, input->item, PURCHASE_API);
        offer.as_of = input->as_of;
        offer.source = input->source;
        offer.facts.service = arena_copy(arena, &best.items[i], 1, sizeof *best.items);
        LIST_APPEND(&offers, offer);
    }
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *quote = &catalog->offers.items[i];
        bool is_substitute;
        if (offer_is_per_token(quote) && offer_is_priced(quote) &&
            is_quoted_for(plan, workload, quote, &is_substitute))
            LIST_APPEND(&offers, quoted_service(quote, is_substitute, arena));
    }
    struct service_offers all = {
        arena_copy(arena, offers.items, offers.count, sizeof *offers.items), (int)offers.count};
    free(best.items);
    free(offers.items);
    return all;
}

double service_top_requests_per_hour(const struct plan *plan, int workload)
{
    return SECONDS_PER_HOUR * load_profile_top_requests_per_s(plan, workload) /
           plan_workload(plan, workload)->burstiness;
}
