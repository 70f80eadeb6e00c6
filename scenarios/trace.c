#include "scenarios/trace.h"

#include "planner/plan/load_profile.h"
#include "scenarios/usage.h"

#include <math.h>
#include <stdlib.h>

#include "base/io/file.h"
#include "base/sheet/sheet.h"
#include "planner/plan/fields.h"

enum { WINDOW_S = 60, MAX_DAYS = 400, FIRST_MONDAY_HOUR = 96 /* 1970-01-05 */ };
#define EARLIEST_UNIX_S 1e9 /* in 2001 */

struct request {
    double arrival_s;
    double input_tokens;
    double output_tokens;
};

static const struct column columns[] = {
    {COLUMN(request, arrival_s, COLUMN_NUMBER), .required = true},
    {COLUMN(request, input_tokens, COLUMN_NUMBER), .required = true, .max = 1e7},
    {COLUMN(request, output_tokens, COLUMN_NUMBER), .required = true, .max = 1e6},
};
static const struct record_type request_record = {"requests", columns, COUNT_OF(columns),
                                                  sizeof(struct request)};

struct trace {
    double *arrivals_s; /* in order, from 0 */
    size_t count;
    double start_s; /* from Monday at midnight, UTC; 0 unless the times are Unix times */
    double input_tokens;
    double output_tokens;
};

static int earlier_first(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double span_s(const struct trace *trace)
{
    return trace->count ? trace->arrivals_s[trace->count - 1] : 0;
}

static bool read_requests(const struct sheet *sheet, struct trace *trace, struct error *err)
{
    trace->count = sheet->grid.count;
    trace->arrivals_s = alloc_zeroed(trace->count, sizeof *trace->arrivals_s);
    for (size_t i = 0; i < trace->count; i++) {
        struct request request;
        if (!sheet_read(sheet, i, &request, err))
            return false;
        trace->arrivals_s[i] = request.arrival_s;
        trace->input_tokens += request.input_tokens;
        trace->output_tokens += request.output_tokens;
    }
    qsort(trace->arrivals_s, trace->count, sizeof *trace->arrivals_s, earlier_first);
    if (trace->count && trace->arrivals_s[0] >= EARLIEST_UNIX_S)
        trace->start_s = fmod(trace->arrivals_s[0] - FIRST_MONDAY_HOUR * SECONDS_PER_HOUR,
                              HOURS_PER_WEEK * SECONDS_PER_HOUR);
    for (size_t i = trace->count; i-- > 0;)
        trace->arrivals_s[i] -= trace->arrivals_s[0];
    double days = span_s(trace) / SECONDS_PER_HOUR / HOURS_PER_DAY;
    return (span_s(trace) >= WINDOW_S && days <= MAX_DAYS) ||
           error_at(err, sheet->file, 0,
                    "its requests span %s; a trace takes from a minute to %d days, with arrival_s "
                    "in seconds",
                    number_of(span_s(trace), "second").text, MAX_DAYS);
}

static double busiest_minute_per_s(const struct trace *trace)
{
    size_t max = 0;
    for (size_t first = 0, last = 0; last < trace->count; last++) {
        while (trace->arrivals_s[last] - trace->arrivals_s[first] >= WINDOW_S)
            first++;
        max = last - first + 1 > max ? last - first + 1 : max;
    }
    return (double)max / WINDOW_S;
}

/* The mean rate in each hour of the day or the week; with under a day, one figure for it all. A
 * log of a day or a week may lack some minutes at its ends. */
static struct figures hourly_rates(const struct trace *trace)
{
    int hours = (int)lround(span_s(trace) / SECONDS_PER_HOUR);
    if (hours < HOURS_PER_DAY)
        return (struct figures){1, {(double)trace->count / span_s(trace)}};
    struct figures rates = {hours < HOURS_PER_WEEK ? HOURS_PER_DAY : HOURS_PER_WEEK};
    double seen_hours[HOURS_PER_WEEK] = {0};
    double start = trace->start_s / SECONDS_PER_HOUR;
    double end = start + span_s(trace) / SECONDS_PER_HOUR;
    for (int hour = (int)start; hour < end; hour++)
        seen_hours[hour % rates.count] += double_min(end, hour + 1) - double_max(start, hour);
    for (size_t i = 0; i < trace->count; i++) {
        int slot = (int)((trace->start_s + trace->arrivals_s[i]) / SECONDS_PER_HOUR) % rates.count;
        rates.values[slot] += 1 / (SECONDS_PER_HOUR * seen_hours[slot]);
    }
    return rates;
}

/* Puts a field back to its default, unless the scenario gives it. */
static bool is_free(struct scenario *scenario, struct workload *workload, const char *name)
{
    const struct field *field = field_find(SECTION_WORKLOAD, name);
    if (field_given(field, scenario, workload))
        return false;
    field_reset(field, scenario, workload);
    return true;
}

static void derive(const struct trace *trace, struct trace_summary *out)
{
    out->span_s = span_s(trace);
    struct figures rates = hourly_rates(trace);
    double busiest_hour_per_s = 0;
    for (int i = 0; i < rates.count; i++)
        busiest_hour_per_s = double_max(busiest_hour_per_s, rates.values[i]);
    double peak_per_s = busiest_minute_per_s(trace);
    out->peak_requests_per_s = round(100 * peak_per_s) / 100;
    out->burstiness = double_max(1, round(100 * peak_per_s / busiest_hour_per_s) / 100);
    out->input_tokens = double_max(1, round(trace->input_tokens / (double)trace->count));
    out->output_tokens = double_max(1, round(trace->output_tokens / (double)trace->count));
    if (rates.count > 1)
        out->hourly_traffic = rates;
}

static struct label span_label(const struct trace_summary *found)
{
    double hours = found->span_s / SECONDS_PER_HOUR;
    if (hours < 2)
        return number_of(round(hours * 60), "minute");
    return hours < 2 * HOURS_PER_DAY ? number_of(round(hours), "hour")
                                     : number_of(round(hours / HOURS_PER_DAY), "day");
}

static void describe(const struct workload *workload, const struct trace_summary *found,
                     struct lines *notes)
{
    bool lacks_shape = workload->traffic == TRAFFIC_BLANK && !workload->hourly_traffic.count &&
                       !found->hourly_traffic.count;
    lines_add(notes,
              "%s: its trace covers %s and has %g req/s in the busiest minute, %g times the "
              "busiest hour's mean, with %g tokens in and %g out%s",
              workload->name, span_label(found).text, found->peak_requests_per_s, found->burstiness,
              found->input_tokens, found->output_tokens,
              lacks_shape ? "; it is under a day long, so set traffic for a shape" : "");
}

static bool read_trace(const char *path, struct trace_summary *out, struct error *err)
{
    struct sheet sheet = {0};
    struct trace trace = {0};
    bool ok = sheet_open(&sheet, path, &request_record, err) && read_requests(&sheet, &trace, err);
    if (ok) {
        derive(&trace, out);
        lines_add_all(&out->notes, &sheet.notes);
    }
    free(trace.arrivals_s);
    sheet_close(&sheet);
    return ok;
}

/* Beside the scenario if it is there, and else as named. The caller frees it. */
static struct buffer path_of(const struct scenario *scenario, const char *name)
{
    struct buffer path = {0};
    file_add_beside(scenario->file, name, &path);
    if (!file_is_regular(path.bytes)) {
        path.length = 0;
        buffer_printf(&path, "%s", name);
    }
    return path;
}

const struct kept_trace *kept_trace_named(const struct kept_traces *traces, const char *name)
{
    for (size_t i = 0; traces && i < traces->count; i++)
        if (text_equal(traces->items[i].name, name))
            return &traces->items[i];
    return NULL;
}

bool trace_find(const struct scenario *scenario, const struct workload *workload,
                struct trace_source source, struct trace_summary *out, struct error *err)
{
    const char *name = workload->trace;
    const struct kept_trace *kept = kept_trace_named(source.kept, name);
    if (kept) {
        *out = kept->summary;
        out->notes = (struct lines){0};
        lines_add_all(&out->notes, &kept->summary.notes);
        return true;
    }
    struct buffer path = path_of(scenario, name);
    bool ok =
        (source.takes_stale && source.cache && trace_cache_latest(source.cache, path.bytes, out)) ||
        trace_cache_read(source.cache, path.bytes,
                         kind_has_traffic(workload->kind) ? read_trace : usage_read, out, err);
    buffer_free(&path);
    return ok;
}

static bool apply(struct scenario *scenario, struct workload *workload, struct trace_source source,
                  struct lines *notes, struct error *err)
{
    bool takes_peak = is_free(scenario, workload, workload_types[workload->kind].amount_field);
    bool takes_input = is_free(scenario, workload, "input_tokens");
    bool takes_output = is_free(scenario, workload, "output_tokens");
    bool takes_bursts = is_free(scenario, workload, "burstiness");
    bool takes_shape =
        is_free(scenario, workload, "hourly_traffic") && workload->traffic == TRAFFIC_BLANK;
    struct trace_summary found = {0};
    if (!workload->trace[0])
        return true;
    if (!trace_find(scenario, workload, source, &found, err))
        return false;
    lines_add_all(notes, &found.notes);
    lines_free(&found.notes);
    describe(workload, &found, notes);
    workload->peak_requests_per_s =
        takes_peak ? found.peak_requests_per_s : workload->peak_requests_per_s;
    workload->input_tokens = takes_input ? found.input_tokens : workload->input_tokens;
    workload->output_tokens = takes_output ? found.output_tokens : workload->output_tokens;
    workload->burstiness = takes_bursts ? found.burstiness : workload->burstiness;
    if (takes_shape)
        workload->hourly_traffic = found.hourly_traffic;
    return true;
}

/* A peak that is not whole chips is rounded up, and the other hours keep their counts. */
static bool apply_usage(struct scenario *scenario, struct workload *workload,
                        struct trace_source source, struct lines *notes, struct error *err)
{
    bool takes_peak = is_free(scenario, workload, "gpus");
    struct trace_summary found = {0};
    is_free(scenario, workload, "hourly_traffic");
    if (!workload->trace[0])
        return true;
    if (!trace_find(scenario, workload, source, &found, err))
        return false;
    lines_add_all(notes, &found.notes);
    lines_free(&found.notes);
    workload->hourly_traffic = found.hourly_traffic;
    for (int h = 0; takes_peak && h < HOURS_PER_WEEK; h++)
        workload->hourly_traffic.values[h] = round_up(found.hourly_traffic.values[h]);
    workload->gpus = takes_peak ? (int)round_up(found.peak_requests_per_s) : workload->gpus;
    lines_add(notes, "%s: its usage covers %s, with %g chips at the peak and %s on average",
              workload->name, span_label(&found).text, found.peak_requests_per_s,
              number_rounded(found.peak_requests_per_s * load_profile_mean_level(workload)).text);
    return true;
}

bool traces_apply(struct scenario *scenario, struct trace_source source, struct lines *notes,
                  struct error *err)
{
    const struct field *usage = field_find(SECTION_WORKLOAD, "usage");
    for (struct workload *w = scenario->workloads;
         w < scenario->workloads + scenario->workload_count; w++)
        if ((kind_has_traffic(w->kind) && !apply(scenario, w, source, notes, err)) ||
            (field_applies(usage, w) && !apply_usage(scenario, w, source, notes, err)))
            return false;
    return true;
}
