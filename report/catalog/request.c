#include "report/catalog/request.h"

#include <stdlib.h>
#include <string.h>

#include "planner/plan/places.h"
#include "report/catalog/templates.h"
#include "report/describe/describe.h"

static const int usual_months[] = {6, 12, 24, 36};

/* Machines of one chip in one place. */
struct want {
    const struct offer *offer; /* one that it could be bought under */
    const char *region;
    enum purchase_kind purchase;
    int term_months; /* 0 if it has none */
    int first_month;
    int first_gpus;
    int most_gpus;
    int most_month; /* in which it first holds those */
};

struct wants {
    struct want *items;
    size_t count;
    size_t capacity;
};

/* The user's own name for it, since a seller's would say who else is bidding. */
static const char *region_of(const struct plan *plan, const struct offer *offer)
{
    uint32_t places = places_of_region(plan, offer->region);
    for (int p = 0; p < plan->places.count; p++)
        if (places >> p & 1)
            return plan->places.names[p];
    return "";
}

/* What several purchases want of the same thing is asked for together. */
static void add_want(struct wants *wants, struct want want)
{
    for (struct want *same = wants->items; same && same < wants->items + wants->count; same++) {
        if (!text_equal(same->offer->chip, want.offer->chip) ||
            !text_equal(same->region, want.region) || same->purchase != want.purchase ||
            same->term_months != want.term_months)
            continue;
        if (want.first_month <= same->first_month)
            same->first_gpus =
                want.first_gpus + (want.first_month == same->first_month ? same->first_gpus : 0);
        same->first_month = int_min(same->first_month, want.first_month);
        same->most_gpus += want.most_gpus;
        same->most_month = int_max(same->most_month, want.most_month);
        return;
    }
    LIST_APPEND(wants, want);
}

/* Any commitment is asked for as a reservation, and any rental as on-demand. */
static struct want want_of(const struct plan *plan, const struct purchase *purchase)
{
    const struct offer *offer = purchase->offer;
    struct want want = {offer, region_of(plan, offer), PURCHASE_ON_DEMAND,
                        .first_month = purchase->first_month};
    if (offer_is_owned(offer)) {
        want.purchase = offer->purchase;
    } else if (purchase->order_count) {
        want.purchase = PURCHASE_RESERVED;
        want.term_months = offer_is_commitment(offer)
                               ? offer->term_months
                               : plan_end_month(plan, want.first_month, purchase->orders->hours) -
                                     want.first_month;
    }
    for (int m = want.first_month; m < plan->horizon_months; m++) {
        int gpus =
            offer->chips_per_instance *
            (purchase->order_count ? orders_held(plan, purchase->orders, purchase->order_count, m)
                                   : purchase_instances_in(plan, purchase, m));
        want.first_gpus = want.first_gpus ? want.first_gpus : gpus;
        want.most_month = gpus > want.most_gpus ? m : want.most_month;
        want.most_gpus = int_max(want.most_gpus, gpus);
    }
    return want;
}

/* A price for the usual term on either side shows what a longer or shorter one is worth. */
static void add_other_terms(const struct plan *plan, struct want want, struct wants *wants)
{
    int terms[2] = {0};
    for (size_t i = COUNT_OF(usual_months); i-- > 0;) {
        int months = usual_months[i];
        if (months < want.term_months && !terms[0])
            terms[0] = months;
        if (months > want.term_months && want.first_month + months <= plan->horizon_months)
            terms[1] = months;
    }
    for (int i = 0; i < 2; i++) {
        bool is_asked = !terms[i];
        for (size_t w = 0; w < wants->count; w++)
            is_asked |= wants->items[w].term_months == terms[i] &&
                        text_equal(wants->items[w].offer->chip, want.offer->chip) &&
                        text_equal(wants->items[w].region, want.region);
        want.term_months = terms[i];
        if (!is_asked)
            LIST_APPEND(wants, want);
    }
}

/* What is rented for half a year or more may be cheaper reserved, at its mean size. */
static void add_reservation(const struct plan *plan, const struct purchase *purchase,
                            struct wants *wants)
{
    struct want want = want_of(plan, purchase);
    int months = purchase_end_month(purchase) - purchase->first_month;
    double instance_hours = 0;
    for (int i = 0; i < purchase->use_count; i++)
        instance_hours += purchase->uses[i].instance_hours;
    int instances = (int)(instance_hours / plan_hours(plan, want.first_month, months) + 0.5);
    if (purchase->order_count || months < usual_months[0] || !instances)
        return;
    for (size_t i = 0; i < COUNT_OF(usual_months) && usual_months[i] <= months; i++)
        want.term_months = usual_months[i];
    want.purchase = PURCHASE_RESERVED;
    want.first_gpus = want.most_gpus = instances * purchase->offer->chips_per_instance;
    for (size_t i = 0; i < wants->count; i++)
        if (wants->items[i].term_months &&
            text_equal(wants->items[i].offer->chip, want.offer->chip) &&
            text_equal(wants->items[i].region, want.region))
            return;
    LIST_APPEND(wants, want);
}

static bool is_for_machines(const struct purchase *purchase)
{
    return purchase->role != ROLE_HELD && purchase->role != ROLE_FILL_IN &&
           !purchase->offer->facts.service;
}

static bool commits(const struct option *option)
{
    for (int i = 0; i < option->purchase_count; i++)
        if (option->purchases[i].order_count)
            return true;
    return false;
}

/* An option that only rents is joined by the commitments that the ranking says to ask about. */
static struct wants wants_of(const struct ranking *ranking, const struct option *option)
{
    const struct plan *plan = ranking->plan;
    struct wants wants = {0};
    for (int i = 0; !commits(option) && i < ranking->asks.count; i++)
        add_want(&wants, want_of(plan, ranking->asks.purchases[i]));
    for (int i = 0; i < option->purchase_count; i++)
        if (is_for_machines(&option->purchases[i]))
            add_want(&wants, want_of(plan, &option->purchases[i]));
    for (int i = 0; i < option->purchase_count; i++)
        if (is_for_machines(&option->purchases[i]))
            add_reservation(plan, &option->purchases[i], &wants);
    for (size_t i = 0, count = wants.count; i < count; i++)
        if (wants.items[i].term_months)
            add_other_terms(plan, wants.items[i], &wants);
    return wants;
}

static int by_product(const void *left, const void *right)
{
    const struct want *a = left;
    const struct want *b = right;
    int order = strcmp(a->offer->chip, b->offer->chip);
    order = order ? order : strcmp(a->region, b->region);
    order = order ? order : order_of(b->term_months, a->term_months);
    return order ? order : order_of(a->purchase, b->purchase);
}

static void add_cell(const struct plan *plan, const struct want *want, const char *column,
                     struct table *sheet)
{
    bool is_owned = offer_is_owned(want->offer);
    const struct {
        const char *column;
        struct label text;
    } cells[] = {
        {"region", label_printf("%s", want->region)},
        {"chip", label_printf("%s", want->offer->chip)},
        {"chips_per_instance", label_printf("%d", want->offer->chips_per_instance)},
        {"purchase", label_printf("%s", purchase_names[want->purchase])},
        {"term_months",
         want->term_months ? label_printf("%d", want->term_months) : (struct label){""}},
        {"unit", label_printf("%s", is_owned ? "per system" : "per GPU-hour")},
        {"currency", label_printf("USD")},
        {REQUESTED_GPUS, label_printf("%d", want->first_gpus)},
        {REQUESTED_START, date_label(month_first_day(month_plus(plan->start, want->first_month)))},
        {REQUESTED_GROWTH, want->most_gpus > want->first_gpus
                               ? label_printf("to %d by %s", want->most_gpus,
                                              plan_month_label(plan, want->most_month).text)
                               : (struct label){""}}};
    const char *text = "";
    for (size_t i = 0; i < COUNT_OF(cells); i++)
        text = text_equal(cells[i].column, column) ? cells[i].text.text : text;
    table_add(sheet, text);
}

void request_tables(const struct ranking *ranking, const struct option *option, struct table *sheet,
                    struct table *guide)
{
    struct wants wants = wants_of(ranking, option);
    template_for_request(sheet, guide);
    if (wants.count)
        qsort(wants.items, wants.count, sizeof *wants.items, by_product);
    for (size_t i = 0; i < wants.count; i++)
        for (size_t column = 0; column < sheet->column_count; column++)
            add_cell(ranking->plan, &wants.items[i], sheet->columns[column].name, sheet);
    free(wants.items);
}
