/* Rows into piles, and files that repeat one another. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/bill_parts.h"
#include "base/bounds.h"

enum {
    SAMPLES_PER_FILE = 2000,
    LONGEST_METERED_HOURS = 25,
    SHORTEST_MONTH_HOURS = 28 * HOURS_PER_DAY
};
#define MOST_GROSS_MICROS 4e18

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
    if (tally->piles.count > MOST_BILL_SUMS)
        return error_set(
            err, "%s",
            bound_on_count("sums by commitment, subject and month", MOST_BILL_SUMS).text);
    return text_bytes <= MOST_IMPORT_TEXT_BYTES ||
           error_set(
               err, "%s",
               bound_on_size("the text that tells its rows apart", MOST_IMPORT_TEXT_BYTES).text);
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
        if ((tally->gross_micros += fabs(micros)) > MOST_GROSS_MICROS)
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
    bool is_metered = row->end_hour - row->start_hour <= LONGEST_METERED_HOURS &&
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
