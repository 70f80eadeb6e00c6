#include "planner/sizing/token_services.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "planner/catalog/rules.h"

/* What providers' names for a model contain, without punctuation, and the built-in model of that
 * shape. The first that matches counts. */
static const struct alias {
    const char *fragment;
    const char *shape;
    bool is_that_model;
} aliases[] = {
    /* clang-format off */
    {"llama318b", "llama-3.1-8b", true},
    {"llama3170b", "llama-3.1-70b", true},
    {"llama3370b", "llama-3.1-70b", false},
    {"gptoss120b", "gpt-oss-120b", true},
    {"gptoss20b", "gpt-oss-20b", true},
    {"deepseekr1", "deepseek-v3", false},
    {"deepseekchatv3", "deepseek-v3", false},
    {"deepseekv30324", "deepseek-v3", false},
    {"deepseekv31", "deepseek-v3", false},
    {"deepseekv32", "deepseek-v3", false},
    {"deepseekv3p", "deepseek-v3", false},
    {"deepseekv3v1", "deepseek-v3", false}, /* Bedrock's name does not say which release it is */
    {"kimik2instruct", "kimi-k2", true},
    {"kimik2thinking", "kimi-k2", false},
    {"kimik25", "kimi-k2", false},
    {"kimik26", "kimi-k2", false},
    {"kimik2p5", "kimi-k2", false},
    {"kimik2p6", "kimi-k2", false},
    {"minimaxm25", "minimax-m2.5", true},
    {"gemma312b", "gemma-3-12b", true},
    {"qwen314b", "qwen3-14b", true},
    {"qwen332b", "qwen3-32b", true},
    {"qwen330ba3b", "qwen3-30b-a3b", true},
    {"qwen3235ba22b", "qwen3-235b-a22b", true},
    {"qwen3coder480ba35b", "qwen3-coder-480b-a35b", true},
    /* clang-format on */
};

static struct label without_punctuation(const char *item)
{
    struct label plain = {""};
    for (size_t length = 0; *item && length + 1 < sizeof plain.text; item++)
        if (isalnum((unsigned char)*item))
            plain.text[length++] = (char)tolower((unsigned char)*item);
    return plain;
}

/* A distilled model bears its teacher's name first, and has the shape of the one named last. */
static const struct alias *alias_of(const char *item)
{
    struct label plain = without_punctuation(item);
    const char *student = strstr(plain.text, "distill");
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strstr(student ? student : plain.text, aliases[i].fragment))
            return &aliases[i];
    return NULL;
}

/* Whether the name is of a model that was trained on from the alias's. 2507 is Qwen's release of
 * July 2025. */
static bool has_other_weights(const char *item, const struct alias *alias)
{
    struct label plain = without_punctuation(item);
    return !alias->is_that_model || strstr(plain.text, "distill") || strstr(plain.text, "2507");
}

static bool same_shape(const struct model *a, const struct model *b)
{
    return b && a->layers == b->layers && a->hidden == b->hidden && a->heads == b->heads &&
           a->vocab == b->vocab && a->experts == b->experts &&
           (model_is_moe(a) ? a->expert_ffn == b->expert_ffn : a->ffn == b->ffn);
}

static const struct rate *rate_beside(const struct catalog *catalog, const struct rate *input,
                                      enum rate_kind kind)
{
    for (const struct rate *rate = catalog->rates.items;
         rate < catalog->rates.items + catalog->rates.count; rate++)
        if (rate->kind == kind && text_equal(rate->provider, input->provider) &&
            text_equal(rate->item, input->item))
            return rate;
    return NULL;
}

double service_cached_share(const struct service *service, const struct workload *workload)
{
    return service->cached_input ? workload->prefix_hit_share : 0;
}

static double request_micros(const struct service *service, const struct workload *workload)
{
    double share = service_cached_share(service, workload);
    double input_micros = (double)service->input->micros * (1 - share) +
                          (share > 0 ? (double)service->cached_input->micros * share : 0);
    return input_micros * workload->input_tokens +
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
    const struct rate *output = alias ? rate_beside(plan->catalog, rate, RATE_API_OUTPUT) : NULL;
    if (!output || !same_shape(model, catalog_model(plan->catalog, alias->shape)))
        return (struct service){0};
    return (struct service){rate, output,
                            has_other_weights(rate->item, alias) ||
                                !text_equal(model->name, alias->shape),
                            rate_beside(plan->catalog, rate, RATE_API_CACHED_INPUT)};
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
    *is_substitute |=
        alias && text_equal(alias->shape, model->name) && has_other_weights(quote->model, alias);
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
         quote->output_micros_per_million, quote->as_of, quote->source},
        {quote->provider, RATE_API_CACHED_INPUT, quote->model, quote->region, "1M tokens", 0,
         quote->cached_micros_per_million, quote->as_of, quote->source}};
    const struct rate *kept = arena_copy(arena, rates, COUNT_OF(rates), sizeof *rates);
    offer.instance = quote->model;
    offer.chips_per_instance = 1;
    offer.hourly_micros = 0;
    struct service service = {kept, kept + 1, is_substitute,
                              quote->cached_micros_per_million == BLANK ? NULL : kept + 2};
    offer.facts.service = arena_copy(arena, &service, 1, sizeof service);
    return offer;
}

struct service_offers service_offers(const struct plan *plan, int workload, struct arena *arena)
{
    bool names_chips = plan_workload(plan, workload)->chip[0] || plan->scenario.only.chips.count;
    return names_chips ? (struct service_offers){0}
                       : service_offers_of_model(plan, workload, arena);
}

struct service_offers service_offers_of_model(const struct plan *plan, int workload,
                                              struct arena *arena)
{
    const struct catalog *catalog = plan->catalog;
    const struct workload *w = plan_workload(plan, workload);
    if (!kind_generates(w->kind))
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
        rules_apply(catalog, &offer, true);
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
