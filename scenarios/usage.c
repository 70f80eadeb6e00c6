#include "scenarios/usage.h"

#include <math.h>
#include <stdlib.h>

#include "base/sheet/sheet.h"

enum { FIRST_MONDAY_HOUR = 96 /* 1970-01-05 */, MAX_HOURS = 10 * 366 * HOURS_PER_DAY };

struct cells {
    const char *time;
    double gpus;
};

/* One figure at a time: a sample at a second, or later the chips of an hour. */
struct reading {
    double at;
    double gpus;
    long row;
};

struct readings {
    struct reading *items;
    size_t count;
    size_t capacity;
};

static int earlier_first(const void *left, const void *right)
{
    const struct reading *a = left;
    const struct reading *b = right;
    return a->at != b->at ? (a->at > b->at) - (a->at < b->at)
                          : (a->row > b->row) - (a->row < b->row);
}

static int fewer_first(const void *left, const void *right)
{
    const struct reading *a = left;
    const struct reading *b = right;
    return a->gpus != b->gpus ? (a->gpus > b->gpus) - (a->gpus < b->gpus) : earlier_first(a, b);
}

static size_t position_of(const struct sheet *sheet, const char *const *names)
{
    while (names[1] && sheet_position(sheet, *names) == SHEET_NO_COLUMN)
        names++;
    return sheet_position(sheet, *names);
}

/* A monitoring tool names its one series after the query, so beside a time any heading will do. */
static bool find_columns(struct sheet *sheet, struct error *err)
{
    size_t *at = sheet->positions;
    at[0] =
        position_of(sheet, (const char *const[]){"time", "timestamp", "datetime", "date", NULL});
    at[1] = position_of(sheet,
                        (const char *const[]){"gpus", "gpus_in_use", "gpu_count", "chips", NULL});
    if (at[1] == SHEET_NO_COLUMN && at[0] < 2 && sheet->header.count == 2)
        at[1] = 1 - at[0];
    return (at[0] != SHEET_NO_COLUMN && at[1] != SHEET_NO_COLUMN) ||
           error_at(err, sheet->file, sheet->header.number,
                    "a usage history needs the columns time and gpus");
}

static bool read_time(const struct sheet *sheet, const char *text, double *unix_s,
                      struct error *err)
{
    char *end;
    double count = strtod(text, &end);
    *unix_s = *end ? (double)NAN : moment_from_epoch(count);
    if (!*end && count > 3e4 && count < 1e5) /* a spreadsheet's day and its fraction */
        *unix_s = round((date_from_serial((int)count).day + fmod(count, 1)) * HOURS_PER_DAY *
                        SECONDS_PER_HOUR);
    return !isnan(*unix_s) || moment_parse(text, sheet->notation.order, unix_s, err);
}

/* A blank count is a gap in the history. */
static bool read_samples(const struct sheet *sheet, struct readings *samples, struct error *err)
{
    for (size_t i = 0; i < sheet->grid.count; i++) {
        struct cells cells;
        struct reading sample = {.row = sheet->grid.items[i].number};
        if (!sheet_read(sheet, i, &cells, err))
            return false;
        if (!read_time(sheet, cells.time, &sample.at, err)) {
            error_locate(err, sheet->file, sample.row, "time");
            return false;
        }
        sample.gpus = cells.gpus;
        if (!isnan(cells.gpus))
            LIST_APPEND(samples, sample);
    }
    if (samples->count < 2)
        return error_at(err, sheet->file, 0, "a usage history needs at least two rows");
    qsort(samples->items, samples->count, sizeof *samples->items, earlier_first);
    for (const struct reading *s = samples->items + 1; s < samples->items + samples->count; s++)
        if (s->at == s[-1].at && s->gpus != s[-1].gpus)
            return error_at(err, sheet->file, s->row,
                            "has the same time as row %ld and another count; add up the series, so "
                            "that each time has one row",
                            s[-1].row);
    return samples->items[samples->count - 1].at - samples->items->at <
               (double)MAX_HOURS * SECONDS_PER_HOUR ||
           error_at(err, sheet->file, 0, "its times span over ten years");
}

static double usual_step_s(const struct readings *samples)
{
    struct reading *steps = alloc_zeroed(samples->count, sizeof *steps);
    for (size_t i = 1; i < samples->count; i++)
        steps[i].at = samples->items[i].at - samples->items[i - 1].at;
    qsort(steps, samples->count, sizeof *steps, earlier_first);
    double step_s = steps[samples->count / 2].at;
    free(steps);
    return double_max(1, step_s);
}

/* A sample holds until the next, or for the usual step, and an hour needs the most that it saw. */
static struct readings hours_of(const struct readings *samples)
{
    struct readings hours = {0};
    double step_s = usual_step_s(samples);
    for (size_t i = 0; i < samples->count; i++) {
        const struct reading *s = &samples->items[i];
        double end_s =
            i + 1 < samples->count ? double_min(s[1].at, s->at + step_s) : s->at + step_s;
        for (long hour = (long)(s->at / SECONDS_PER_HOUR); (double)hour * SECONDS_PER_HOUR < end_s;
             hour++) {
            if (!hours.count || hours.items[hours.count - 1].at < (double)hour)
                LIST_APPEND(&hours, (struct reading){(double)hour});
            hours.items[hours.count - 1].gpus =
                double_max(hours.items[hours.count - 1].gpus, s->gpus);
        }
    }
    return hours;
}

/* The hours of the week, from the quietest on average. */
static void order_week(const struct readings *hours, struct reading week[HOURS_PER_WEEK])
{
    for (size_t i = 0; i < hours->count; i++) {
        struct reading *own =
            &week[((long)hours->items[i].at - FIRST_MONDAY_HOUR) % HOURS_PER_WEEK];
        own->gpus += hours->items[i].gpus;
        own->row++;
    }
    for (int h = 0; h < HOURS_PER_WEEK; h++)
        week[h] = (struct reading){h, week[h].row ? week[h].gpus / (double)week[h].row : 0};
    qsort(week, HOURS_PER_WEEK, sizeof *week, fewer_first);
}

/* Each hour of the week takes one 168th of the sorted history, and the last takes its peak. */
static void summarise(struct readings *hours, struct trace_summary *out)
{
    struct reading week[HOURS_PER_WEEK] = {{0}};
    order_week(hours, week);
    qsort(hours->items, hours->count, sizeof *hours->items, fewer_first);
    *out = (struct trace_summary){.span_s = (double)hours->count * SECONDS_PER_HOUR,
                                  .burstiness = 1,
                                  .hourly_traffic = {HOURS_PER_WEEK}};
    out->peak_requests_per_s = hours->items[hours->count - 1].gpus;
    for (size_t h = 0; h < HOURS_PER_WEEK; h++)
        out->hourly_traffic.values[(int)week[h].at] =
            h + 1 == HOURS_PER_WEEK
                ? out->peak_requests_per_s
                : hours->items[(2 * h + 1) * hours->count / 2 / HOURS_PER_WEEK].gpus;
}

bool usage_read(const struct log_request *request, struct trace_summary *out, struct error *err)
{
    const char *path = request->path;
    static const struct column columns[] = {{COLUMN(cells, time, COLUMN_TEXT)},
                                            {COLUMN(cells, gpus, COLUMN_NUMBER), .max = 1e6}};
    static const struct record_type type = {"usage", columns, COUNT_OF(columns),
                                            sizeof(struct cells)};
    struct sheet sheet = {0};
    struct readings samples = {0};
    bool ok = sheet_open(&sheet, path, &type, err) && find_columns(&sheet, err) &&
              read_samples(&sheet, &samples, err);
    struct readings hours = ok ? hours_of(&samples) : (struct readings){0};
    if (hours.count)
        summarise(&hours, out);
    ok = ok && (out->peak_requests_per_s > 0 ||
                error_at(err, path, 0, "has no chips in use at any time"));
    if (ok)
        lines_add_all(&out->notes, &sheet.notes);
    free(hours.items);
    free(samples.items);
    sheet_close(&sheet);
    return ok;
}
