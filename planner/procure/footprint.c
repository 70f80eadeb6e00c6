#include "planner/procure/footprint.h"

#include <math.h>

#include "planner/plan/sites.h"

/* A rented machine's power is not published. It is taken to be to its chips' as an HGX H100
 * server's is (10.2 kW to 5.6), or for a rack, a GB200 NVL72's (120 to 86.4). */
static double instance_kw(const struct offer *offer)
{
    const struct hardware *hardware = offer->facts.hardware;
    if (offer_is_owned(offer))
        return offer->facts.power_kw;
    return offer->chips_per_instance * hardware->chip->tdp_w / 1000 *
           (hardware->domain == 72 ? 120 / 86.4 : 10.2 / 5.6);
}

/* The clouds' are from Cloud Carbon Footprint. */
static double pue_of(const struct plan *plan, const struct offer *offer)
{
    static const char *const clouds[] = {"aws", "azure", "gcp", NULL};
    static const double pues[] = {1.135, 1.185, 1.1};
    int cloud = offer_is_owned(offer) ? -1 : text_choice(clouds, offer->provider);
    return cloud < 0 ? plan->scenario.assumptions.pue : pues[cloud];
}

/* Instance-hours. */
struct hours {
    double used;
    double paid;
    double discounted_used;
    double discounted_paid;
};

static struct hours hours_of(const struct plan *plan, const struct purchase *p)
{
    struct hours hours = {0};
    for (const struct use *use = p->uses; use < p->uses + p->use_count; use++) {
        hours.used += use->instance_hours;
        hours.discounted_used += use->instance_hours * plan->discount[use->month];
    }
    if (!p->order_count)
        return (struct hours){hours.used, hours.used, hours.discounted_used, hours.discounted_used};
    for (const struct order *o = p->orders; o < p->orders + p->order_count; o++) {
        for (int m = o->first_month, end = plan_end_month(plan, m, o->hours); m < end; m++) {
            double paid = o->instances * plan_hours_in(plan, o->first_month, o->hours, m);
            hours.paid += paid;
            hours.discounted_paid += paid * plan->discount[m];
        }
    }
    return hours;
}

static void add_energy(const struct plan *plan, const struct purchase *p, struct hours hours,
                       struct footprint *out)
{
    const struct assumptions *assume = &plan->scenario.assumptions;
    double kw = instance_kw(p->offer);
    double mwh =
        kw / 1000 * pue_of(plan, p->offer) *
        (hours.used * assume->draw_share + (hours.paid - hours.used) * assume->idle_draw_share);
    double carbon = sites_carbon_g_per_kwh(p->offer->region);
    out->kw += p->role == ROLE_FILL_IN || p->role == ROLE_BRIDGE ? 0 : kw * p->instances;
    out->mwh += mwh;
    out->tonnes_co2 += mwh * (isnan(carbon) ? assume->carbon_g_per_kwh : carbon) / 1000;
}

static double ratio(double amount, double whole)
{
    return whole > 0 ? amount / whole : (double)NAN;
}

struct footprint footprint_of(const struct plan *plan, const struct option *option)
{
    struct footprint out = {0};
    struct hours all = {0};
    struct hours committed = {0};
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        if (p->offer->facts.service)
            return (struct footprint){NAN, NAN, NAN, NAN, NAN, NAN};
        if (p->role == ROLE_HELD)
            continue;
        struct hours hours = hours_of(plan, p);
        int chips = p->offer->chips_per_instance;
        add_energy(plan, p, hours, &out);
        all.used += hours.discounted_used * chips;
        all.paid += hours.discounted_paid * chips;
        committed.used += p->order_count ? hours.used * chips : 0;
        committed.paid += p->order_count ? hours.paid * chips : 0;
    }
    double usd = (double)option->totals.present_value_cents / 100;
    out.usd_per_gpu_hour = ratio(usd, all.paid);
    out.usd_per_used_gpu_hour = ratio(usd, all.used);
    out.committed_use_share = ratio(committed.used, committed.paid);
    return out;
}
