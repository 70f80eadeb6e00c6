#include "planner/catalog/rules.h"

static bool is_for_seller(const struct rule *rule, const struct offer *offer)
{
    return (!rule->chip[0] || text_equal(rule->chip, offer->chip)) &&
           text_same_name(rule->provider, offer->provider);
}

static bool is_for_product(const struct rule *rule, const struct offer *offer)
{
    return (rule->purchase == PURCHASE_BLANK || rule->purchase == offer->purchase) &&
           text_starts_with(offer->instance, rule->instance_prefix);
}

bool rule_matches(const struct rule *rule, const struct offer *offer)
{
    return is_for_seller(rule, offer) && is_for_product(rule, offer);
}

static void fill(int *term, int value)
{
    *term = *term > 0 ? *term : value;
}

static void apply_rule(const struct rule *rule, struct offer *offer)
{
    if (rule->step_chips > 0 && offer->step_instances == BLANK) {
        offer->step_instances = divide_up(rule->step_chips, offer->chips_per_instance);
        offer->min_instances = int_max(offer->min_instances, offer->step_instances);
    }
    if (offer->max_instances == BLANK)
        offer->max_instances = rule->max_instances;
    if (offer->max_days == BLANK)
        offer->max_days = rule->max_days;
    if (offer->capacity_guaranteed == ANSWER_BLANK)
        offer->capacity_guaranteed = rule->capacity_guaranteed;
    fill(&offer->facts.block.weeks_after_days, rule->block.weeks_after_days);
    if (offer_is_listed(offer)) {
        fill(&offer->facts.block.instances, rule->block.instances);
        fill(&offer->facts.block.days_ahead, rule->block.days_ahead);
    }
    offer->facts.is_marketplace |= rule->marketplace == ANSWER_YES && offer->origin != ORIGIN_QUOTE;
    if (rule->not_sold[0] && offer_is_listed(offer))
        offer->facts.not_sold = rule->not_sold;
}

void rules_apply(const struct catalog *catalog, struct offer *offer, bool is_known_seller)
{
    offer->facts.is_marketplace = !is_known_seller && offer->origin == ORIGIN_FEED;
    for (size_t i = 0; i < catalog->rules.count; i++) {
        const struct rule *rule = &catalog->rules.items[i];
        if (!is_for_seller(rule, offer))
            continue;
        fill(&offer->facts.unreserved_chips, rule->unreserved_chips);
        if (is_for_product(rule, offer))
            apply_rule(rule, offer);
    }
    fill(&offer->facts.unreserved_chips,
         is_known_seller ? USUAL_UNRESERVED_CHIPS : MARKETPLACE_UNRESERVED_CHIPS);
}
