#include "scenarios/trace.h"

#include "planner/plan/load_profile.h"
#include "scenarios/request_log.h"
#include "scenarios/usage.h"

#include <math.h>
#include <stdlib.h>

#include "base/io/file.h"
#include "base/text/number.h"
#include "planner/plan/fields.h"

/* Puts a field back to its default, unless the scenario gives it. */
static bool is_free(struct scenario *scenario, struct workload *workload, const char *name)
{
    const struct field *field = field_find(SECTION_WORKLOAD, name);
    if (field_given(field, scenario, workload))
        return false;
    field_reset(field, scenario, workload);
    return true;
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
    struct log_request request = {path.bytes, workload->trace_map, source.progress};
    bool ok =
        (source.takes_stale && source.cache && trace_cache_latest(source.cache, &request, out)) ||
        trace_cache_read(source.cache, &request,
                         kind_has_traffic(workload->kind) ? request_log_read : usage_read, out,
                         err);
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
    const char *lacking = takes_input && found.input_tokens == 0     ? "input_tokens"
                          : takes_output && found.output_tokens == 0 ? "output_tokens"
                                                                     : NULL;
    if (lacking && field_applies(field_find(SECTION_WORKLOAD, lacking), workload))
        return error_at(err, workload->trace, 0,
                        "it gives no %s; name their column in trace_map, or set %s", lacking,
                        lacking);
    workload->peak_requests_per_s =
        takes_peak ? found.peak_requests_per_s : workload->peak_requests_per_s;
    workload->input_tokens =
        takes_input && found.input_tokens > 0 ? found.input_tokens : workload->input_tokens;
    workload->output_tokens =
        takes_output && found.output_tokens > 0 ? found.output_tokens : workload->output_tokens;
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
