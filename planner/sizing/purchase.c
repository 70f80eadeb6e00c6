#include "planner/sizing/purchase.h"

#include <stdio.h>

const char *const role_names[] = {"main", "fill-in", "bridge", "layer", "peak", "held", NULL};

int purchase_instances_for(const struct offer *offer, double chips)
{
    double instances = chips / offer->chips_per_instance - SLIVER;
    return (int)instances + ((int)instances < instances); /* rounds up, more quickly than ceil */
}

bool purchase_follows(const struct purchase *purchase)
{
    return purchase->role == ROLE_FILL_IN || purchase->role == ROLE_LAYER ||
           purchase->role == ROLE_PEAK;
}

int purchase_gpus(const struct purchase *purchase)
{
    return purchase->instances * purchase->offer->chips_per_instance;
}

int orders_held(const struct plan *plan, const struct order *orders, int count, int month)
{
    int held = 0;
    for (int i = 0; i < count; i++)
        if (month >= orders[i].first_month &&
            plan_hours(plan, orders[i].first_month, month - orders[i].first_month) <
                orders[i].hours)
            held += orders[i].instances;
    return held;
}

void refusal_fill(struct refusal *why, enum refusal_kind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    why->kind = kind;
    why->excess = 0;
    vsnprintf(why->reason, sizeof why->reason, format, args);
    va_end(args);
}
