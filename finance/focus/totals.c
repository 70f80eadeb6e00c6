/* Rows into piles, and files that repeat one another. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "finance/focus/bill_parts.h"

enum { SAMPLES_PER_FILE = 2000, MAX_METERED_HOURS = 25, SHORTEST_MONTH_HOURS = 28 * HOURS_PER_DAY };
#define MAX_GROSS_MICROS 4e18

void tally_start(struct tally *tally, const struct bill_request *request, struct spend *spend)
{
    *tally = (struct tally){request, spend};
    judge_start(&tally->judge, request);
}

void tally_free(struct tally *tally)
{
    judge_free(&tally->judge);
    free(tally->files.items);
    free(tally->piles.items);
    index_free(&tally->pile_index);
    index_free(&tally->samples);
    key_free(&tally->key);
}

void tally_begin_file(struct tally *tally, const char *name)
{
    LIST_APPEND(&tally->files, ((struct tallied_file){name}));
}

static enum pace pace_of(const struct bill_row *row)
{
    const char *frequency = row->cells[BILL_FREQUENCY];
    if (text_same_name(row->cells[BILL_CHARGE], "Credit"))
        return PACE_CREDIT;
    bool is_purchase = text_same_name(row->cells[BILL_CHARGE], "Purchase");
    return is_purchase && !text_same_name(frequency, "Recurring") ? PACE_ONCE : PACE_RUNNING;
}

static struct pile *pile_for(struct tally *tally, const struct bill_row *row)
{
    bool is_purchase = text_same_name(row->cells[BILL_CHARGE], "Purchase");
    struct pile pile = {tally->files.count - 1,
                        judge_row(&tally->judge, row),
                        {row->months[0], row->months[1]},
                        pace_of(row),
                        row->cells[BILL_COMMITMENT]};
    pile.is_commitment_itself =
        pile.commitment[0] &&
        (is_purchase || text_same_name(row->cells[BILL_COMMITMENT_STATUS], "Unused"));
    pile.is_monthly = !row->is_correction && pile.pace == PACE_RUNNING &&
                      row->end_hour - row->start_hour >= SHORTEST_MONTH_HOURS;
    const double parts[] = {pile.is_monthly,          (double)pile.file,    (double)pile.judgement,
                            pile.months[0].index,     pile.months[1].index, pile.pace,
                            pile.is_commitment_itself};
    key_reset(&tally->key);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key_add_number(&tally->key, parts[i]);
    key_add_text(&tally->key, pile.commitment);
    size_t position = index_intern(&tally->pile_index, &tally->key, tally->piles.count);
    if (position == tally->piles.count) {
        pile.commitment = text_normalise(pile.commitment, &tally->spend->arena);
        LIST_APPEND(&tally->piles, pile);
    }
    return &tally->piles.items[position];
}

static void cover_row(struct cover *cover, const struct bill_row *row)
{
    struct month month = row->months[MEASURE_EXPENSE];
    int first_hour = month_first_day(month).day * HOURS_PER_DAY;
    int end_hour = int_min(row->end_hour - first_hour, month_hours(month));
    for (int day = (row->start_hour - first_hour) / HOURS_PER_DAY; day * HOURS_PER_DAY < end_hour;
         day++)
        cover->days |= 1U << day;
    cover->end_hour = int_max(cover->end_hour, end_hour);
}

static uint64_t hash_row(const struct bill_row *row, size_t judgement)
{
    static const enum bill_field fields[] = {BILL_RESOURCE, BILL_ACCOUNT, BILL_SKU};
    const double numbers[] = {row->micros[0], row->micros[1], row->start_hour, (double)judgement};
    uint64_t hash = hash_bytes(HASH_SEED, (const char *)numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        hash = hash_bytes(hash, row->cells[fields[i]], strlen(row->cells[fields[i]]) + 1);
    return hash;
}

/* Each file's first rows are kept, which shows when a later file is a newer copy of it. */
static void look_for_repeat(struct tally *tally, struct tallied_file *file, uint64_t hash)
{
    size_t own = tally->files.count - 1;
    key_reset(&tally->key);
    key_add_number(&tally->key, (double)(hash >> 11));
    size_t found = file->samples < SAMPLES_PER_FILE
                       ? index_intern(&tally->samples, &tally->key, own)
                       : index_find(&tally->samples, &tally->key);
    file->samples += file->samples < SAMPLES_PER_FILE;
    if (found < own) {
        file->repeats++;
        file->repeated_file = found;
    }
}

static void look_for_rounding(struct tallied_file *file, const struct bill_row *row)
{
    double billed = row->micros[MEASURE_CASH] / MICROS_PER_USD;
    double effective = row->micros[MEASURE_EXPENSE] / MICROS_PER_USD;
    file->has_fractions |= effective != round(effective);
    file->rounded_rows += effective != billed && effective == round(billed);
}

static bool check_size(const struct tally *tally, struct error *err)
{
    size_t text_bytes = arena_bytes(&tally->spend->arena) + arena_bytes(&tally->judge.seen.keys);
    if (tally->piles.count > MAX_BILL_SUMS)
        return error_set(
            err, "%s", bound_on_count("sums by commitment, subject and month", MAX_BILL_SUMS).text);
    return text_bytes <= MAX_IMPORT_TEXT_BYTES ||
           error_set(
               err, "%s",
               bound_on_size("the text that tells its rows apart", MAX_IMPORT_TEXT_BYTES).text);
}

bool tally_row(struct tally *tally, const struct bill_row *row, struct error *err)
{
    struct tallied_file *file = &tally->files.items[tally->files.count - 1];
    struct pile *pile = pile_for(tally, row);
    if (!check_size(tally, err))
        return false;
    uint64_t hash = hash_row(row, pile->judgement);
    file->rows++;
    file->hash += hash;
    pile->rows++;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        double micros = row->micros[measure];
        if (isnan(micros)) {
            if (!pile->first_null_row[measure])
                pile->first_null_row[measure] = row->number;
            continue;
        }
        if ((tally->gross_micros += fabs(micros)) > MAX_GROSS_MICROS)
            return error_set(err, "the costs are too large to add up; check their currency");
        pile->sums[measure].micros += llround(micros);
        pile->sums[measure].rest += micros - round(micros);
    }
    if (tally->judge.judgements.items[pile->judgement].verdict == VERDICT_COUNTED) {
        look_for_repeat(tally, file, hash);
        look_for_rounding(file, row);
    }
    if (row->is_correction)
        return true;
    const char *charge = row->cells[BILL_CHARGE];
    bool is_metered = row->end_hour - row->start_hour <= MAX_METERED_HOURS &&
                      (!charge[0] || text_same_name(charge, "Usage"));
    cover_row(is_metered ? &pile->metered : &pile->any, row);
    return true;
}

void tally_end_file(struct tally *tally)
{
    struct tallied_file *file = &tally->files.items[tally->files.count - 1];
    struct lines *notes = &tally->spend->notes;
    if (!file->rows) {
        lines_add(notes, "%s has no rows.", file->name);
        return;
    }
    for (const struct tallied_file *earlier = tally->files.items; earlier < file; earlier++) {
        file->is_copy = earlier->hash == file->hash && earlier->rows == file->rows;
        if (file->is_copy) {
            lines_add(notes, "%s has the same rows as %s, and they are counted once.", file->name,
                      earlier->name);
            return;
        }
    }
    if (file->repeats)
        lines_add(notes,
                  "%s repeats at least %s of %s, counted twice. If one is a later export of the "
                  "same month, give only that.",
                  file->name, number_of((double)file->repeats, "row").text,
                  tally->files.items[file->repeated_file].name);
    if (file->rounded_rows && !file->has_fractions)
        lines_add(notes, "%s seems to round EffectiveCost to whole units; trust only its cash.",
                  file->name);
    tally->spend->files++;
    tally->spend->rows += file->rows;
}

/* Piles into months and findings. A commitment's own rows seldom name a machine, so they count as
 * far as the work that it covered, in all the bills, was on accelerators. */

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
    share = double_max(0, double_min(1, share));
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
