/* Piles into months and findings. A commitment's own rows seldom name a machine, so they count as
 * far as the work that it covered, in all the bills, was on accelerators. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/bill_parts.h"

struct month_sum {
    struct spend_month month;
    struct fine_sum sums[MEASURE_COUNT][PACE_COUNT];
    struct fine_sum monthly[MEASURE_COUNT];
    struct cover metered;
    struct cover any;
};

struct finding_sum {
    struct spend_finding finding;
    struct fine_sum sums[MEASURE_COUNT];
};

struct commitment_use {
    double all_micros;
    double accelerator_micros;
};

struct totals_in_hand {
    struct tally *tally;
    LIST_OF(month_sum) months;
    LIST_OF(finding_sum) findings;
    LIST_OF(commitment_use) uses;
    struct index index; /* of all three */
    struct key key;
};

/* The position under these names, which is `count` if it is new. */
static size_t position_of(struct totals_in_hand *totals, const char *list, const char *provider,
                          const char *name, size_t count)
{
    key_reset(&totals->key);
    key_add_text(&totals->key, list);
    key_add_text(&totals->key, provider);
    key_add_text(&totals->key, name);
    return index_intern(&totals->index, &totals->key, count);
}

static const char *own(struct totals_in_hand *totals, const char *text)
{
    return arena_text(&totals->tally->spend->arena, text, strlen(text));
}

static struct commitment_use *use_of(struct totals_in_hand *totals, const struct pile *pile)
{
    size_t position = position_of(totals, "use", "", pile->commitment, totals->uses.count);
    if (position == totals->uses.count)
        LIST_APPEND(&totals->uses, (struct commitment_use){0});
    return &totals->uses.items[position];
}

static struct month_sum *month_for(struct totals_in_hand *totals, struct month month,
                                   const char *provider)
{
    size_t position =
        position_of(totals, "month", provider, month_label(month).text, totals->months.count);
    if (position == totals->months.count)
        LIST_APPEND(&totals->months, ((struct month_sum){{month, own(totals, provider)}}));
    return &totals->months.items[position];
}

static void add_share(struct fine_sum *to, struct fine_sum more, double share)
{
    to->micros += money_share(more.micros, share);
    to->rest += more.rest * share;
}

static int64_t cents_of(struct fine_sum sum)
{
    return money_scale(sum.micros + llround(sum.rest), 1, MICROS_PER_CENT);
}

static void add_finding(struct totals_in_hand *totals, const struct pile *pile,
                        struct judgement judgement, double share, int64_t rows)
{
    struct label list = label_printf("%d %s", judgement.verdict, judgement.reason);
    size_t position = position_of(totals, list.text, judgement.provider, judgement.subject,
                                  totals->findings.count);
    if (position == totals->findings.count)
        LIST_APPEND(&totals->findings, ((struct finding_sum){{judgement.verdict, judgement.reason,
                                                              own(totals, judgement.provider),
                                                              own(totals, judgement.subject)}}));
    struct finding_sum *sum = &totals->findings.items[position];
    sum->finding.rows += rows;
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        add_share(&sum->sums[measure], pile->sums[measure], share);
}

static void count_pile(struct totals_in_hand *totals, const struct pile *pile, const char *provider,
                       double share)
{
    static const char *const columns[] = {"BilledCost", "EffectiveCost"};
    struct tally *tally = totals->tally;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        struct month_sum *sum = month_for(totals, pile->months[measure], provider);
        sum->month.has_accelerators = true;
        add_share(&sum->sums[measure][pile->pace], pile->sums[measure], share);
        if (pile->is_monthly)
            add_share(&sum->monthly[measure], pile->sums[measure], share);
        if (pile->first_null_row[measure] && !tally->spend->lacks[measure].cause[0])
            error_fill(&tally->spend->lacks[measure], tally->files.items[pile->file].name,
                       pile->first_null_row[measure],
                       "this accelerator row has no %s; fill it in, or compare on the other basis",
                       columns[measure]);
    }
}

static void add_commitment(struct totals_in_hand *totals, const struct pile *pile,
                           const char *provider)
{
    struct commitment_use use = *use_of(totals, pile);
    double share = use.all_micros > 0 ? use.accelerator_micros / use.all_micros : 0;
    share = greater(0, lesser(1, share));
    struct judgement counted = {VERDICT_COUNTED, "commitment, by use", provider, pile->commitment};
    struct judgement rest = counted;
    rest.verdict = use.all_micros > 0 ? VERDICT_IGNORED : VERDICT_DOUBTFUL;
    rest.reason = use.all_micros > 0 ? counted.reason : "commitment, no use";
    if (share > 0) {
        add_finding(totals, pile, counted, share, pile->rows);
        count_pile(totals, pile, provider, share);
    }
    if (share < 1)
        add_finding(totals, pile, rest, 1 - share, share > 0 ? 0 : pile->rows);
}

static void widen(struct cover *cover, struct cover more)
{
    cover->days |= more.days;
    cover->end_hour = int_max(cover->end_hour, more.end_hour);
}

static void add_pile(struct totals_in_hand *totals, const struct pile *pile,
                     struct judgement judgement)
{
    if (pile->metered.days || pile->any.days) {
        struct month_sum *sum =
            month_for(totals, pile->months[MEASURE_EXPENSE], judgement.provider);
        widen(&sum->metered, pile->metered);
        widen(&sum->any, pile->any);
    }
    if (pile->is_commitment_itself && !judgement.is_final) {
        add_commitment(totals, pile, judgement.provider);
        return;
    }
    add_finding(totals, pile, judgement, 1, pile->rows);
    if (judgement.verdict == VERDICT_COUNTED)
        count_pile(totals, pile, judgement.provider, 1);
}

static void add_use(struct totals_in_hand *totals, const struct pile *pile,
                    struct judgement judgement)
{
    if (!pile->commitment[0] || pile->is_commitment_itself)
        return;
    struct commitment_use *use = use_of(totals, pile);
    double micros = (double)pile->sums[MEASURE_EXPENSE].micros;
    use->all_micros += micros;
    use->accelerator_micros += judgement.verdict == VERDICT_COUNTED ? micros : 0;
}

static void for_each_pile(struct totals_in_hand *totals,
                          void (*add)(struct totals_in_hand *, const struct pile *,
                                      struct judgement))
{
    const struct tally *tally = totals->tally;
    for (size_t i = 0; i < tally->piles.count; i++) {
        const struct pile *pile = &tally->piles.items[i];
        if (!tally->files.items[pile->file].is_copy)
            add(totals, pile, tally->judge.judgements.items[pile->judgement]);
    }
}

/* A fee for the whole month is on its bill from the first day, so metered rows are believed first.
 * The last day counts to the hour. */
static struct spend_month finish_month(const struct month_sum *sum)
{
    struct spend_month month = sum->month;
    struct cover cover = sum->metered.days ? sum->metered : sum->any;
    month.billed_hours = __builtin_popcount(cover.days) * HOURS_PER_DAY -
                         (HOURS_PER_DAY - cover.end_hour % HOURS_PER_DAY) % HOURS_PER_DAY;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        struct fine_sum so_far = {0};
        month.monthly_cents[measure] = cents_of(sum->monthly[measure]);
        for (int pace = 0; pace < PACE_COUNT; pace++) {
            int64_t before = cents_of(so_far);
            add_share(&so_far, sum->sums[measure][pace], 1);
            month.cents[measure][pace] = cents_of(so_far) - before;
        }
    }
    return month;
}

static int64_t size_of(const struct spend_finding *finding)
{
    return llabs(finding->cents[MEASURE_CASH]) + llabs(finding->cents[MEASURE_EXPENSE]);
}

static int by_verdict_and_size(const void *a, const void *b)
{
    const struct spend_finding *first = a;
    const struct spend_finding *second = b;
    const int orders[] = {
        order_of(first->verdict, second->verdict), order_of(size_of(second), size_of(first)),
        strcmp(first->provider, second->provider), strcmp(first->subject, second->subject)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(first->reason, second->reason);
}

void tally_finish(struct tally *tally)
{
    struct totals_in_hand totals = {tally};
    struct spend *spend = tally->spend;
    for_each_pile(&totals, add_use);
    for_each_pile(&totals, add_pile);
    for (size_t i = 0; i < totals.months.count; i++)
        LIST_APPEND(&spend->months, finish_month(&totals.months.items[i]));
    for (size_t i = 0; i < totals.findings.count; i++) {
        struct finding_sum *sum = &totals.findings.items[i];
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            sum->finding.cents[measure] = cents_of(sum->sums[measure]);
        LIST_APPEND(&spend->findings, sum->finding);
    }
    if (spend->findings.items)
        qsort(spend->findings.items, spend->findings.count, sizeof *spend->findings.items,
              by_verdict_and_size);
    free(totals.months.items);
    free(totals.findings.items);
    free(totals.uses.items);
    index_free(&totals.index);
    key_free(&totals.key);
}
