#include "report/workloads/model_items.h"

#include "base/io/file.h"
#include "base/text/number.h"
#include <math.h>

const char *model_short_name(const char *model)
{
    const char *name = file_base_name(model);
    if (name == model || (name[0] && !text_equal(name, "config.json")))
        return name;
    for (name--; name > model && name[-1] != '/';)
        name--;
    return name;
}

void layout_add_degree(struct label *layout, const char *name, int degree)
{
    if (degree > 1)
        *layout = label_printf("%s, %s %d", layout->text, name, degree);
}

struct label range_label(double value, double spread)
{
    return label_printf("80%% range %s to %s", number_rounded(value / spread).text,
                        number_rounded(value * spread).text);
}

void json_end_layout(struct json_writer *json, const struct size *size)
{
    json_end_object(json);
    json_put_number(json, "memory_gib", size->memory_bytes / BYTES_PER_GIB, 2);
}

void json_put_replicas(struct json_writer *json, const struct size *size)
{
    json_begin_object(json, "layout");
    if (size->replicas) {
        json_put_whole(json, "tp", size->serving.tp);
        json_put_whole(json, "pp", size->serving.pp);
        json_put_whole(json, "dp", size->replicas);
        json_put_whole(json, "ep", size->serving.ep);
        json_put_whole(json, "attention_dp", size->serving.attention_dp);
        json_put_whole(json, "prefill_gpus", size->prefill_gpus);
        json_put_whole(json, "mig_slices", size->mig_slices);
    }
    json_end_layout(json, size);
}

void word_growth(const struct workload *workload, struct buffer *out)
{
    const struct figures *peaks = &workload->monthly_peaks;
    if (peaks->count > 1)
        buffer_printf(out, ", and %s by month %d",
                      number_count(peaks->values[peaks->count - 1]).text, peaks->count);
    if (workload->growth_per_month != 0)
        buffer_printf(out, ", %schanging by %+g%% a month", peaks->count > 1 ? "then " : "",
                      100 * workload->growth_per_month);
    if (workload->peak_cap_requests_per_s > 0)
        buffer_printf(out, ", up to %s", number_count(workload->peak_cap_requests_per_s).text);
}

struct chip_parts idle_chip_parts(const struct plan *plan, const struct chip *chip,
                                  enum format format)
{
    return (struct chip_parts){.usable_bytes = memory_usable_bytes(&plan->constants, chip),
                               .arithmetic = roofline_arithmetic(chip, format),
                               .peak_flops = roofline_peak_flops(chip, format),
                               .peak_bytes_per_s = chip->memory_tb_s * 1e12};
}

static void explain_step(struct explanation *e, const struct step_parts *step)
{
    int longest = 0;
    for (int i = 0; i < step->part_count; i++)
        longest = step->part_s[i] > step->part_s[longest] ? i : longest;
    for (int i = 0; i < step->part_count; i++)
        if (step->part_s[i] >= step->total_s * 0.0005)
            explain_item(e, label_printf("  %s", step->part_names[i]).text,
                         explain_percent(step->part_s[i] / step->total_s), "%s",
                         i == longest ? "the bottleneck" : "");
}

void explain_chip_parts(struct explanation *e, const struct chip_parts *parts)
{
    const struct memory_use *use = &parts->memory;
    explain_step(e, &parts->steps[0]);
    explain_item(e, "memory a chip",
                 label_printf("%.1f GiB", memory_total_bytes(use) / BYTES_PER_GIB),
                 "of %.1f GiB usable", parts->usable_bytes / BYTES_PER_GIB);
    explain_uses(e, "memory_margin_share");
    for (int part = 0; part < MEMORY_PART_COUNT; part++)
        if (use->bytes[part] >= 0.05 * BYTES_PER_GIB)
            explain_item(e, label_printf("  %s", memory_part_names[part]).text,
                         label_printf("%.1f GiB", use->bytes[part] / BYTES_PER_GIB), "%s", "");
}

static struct label faster_or_slower(double log_time)
{
    return label_printf("%.0f%% %s", 100 * fabs(exp(-log_time) - 1),
                        log_time < 0 ? "faster" : "slower");
}

void explain_nearest_run(struct explanation *e, struct published_runs near,
                         const struct run_conditions *conditions)
{
    const struct constants *k = &e->plan->constants;
    const struct published_run *run = published_nearest(k, near, conditions);
    if (!run) {
        explain_item(
            e, "nearest published run", label_printf("none"), "%s",
            "with this model, chip, format and software, so the speed is from the formulas alone");
        return;
    }
    explain_item(
        e, "nearest published run",
        run->month ? month_label((struct month){run->month}) : label_printf("undated"),
        "%s's, number %s, was %s than the formulas say; the estimate is %s for the %s like it",
        run->publisher, run->id, faster_or_slower(published_log_time(run)).text,
        faster_or_slower(log(published_time_factor(k, near, conditions))).text,
        number_of((double)near.count, "run").text);
}

void explain_runner_up(struct explanation *e, struct label margin, const struct size *size)
{
    explain_item(e, "runner-up layout", margin, "%s%s",
                 describe_layout(e->workload->kind, size).text,
                 size->doubt ? " (less proven)" : "");
}

void explain_flags(struct explanation *e, const char *title, struct buffer *flags)
{
    explain_item(e, title, (struct label){""}, "%s", buffer_text(flags));
    buffer_free(flags);
}

void explain_inputs(struct explanation *e, const struct model *model,
                    const struct hardware *hardware, enum format format)
{
    const struct chip *chip = hardware->chip;
    explain_item(
        e, "model", label_printf("%s params", number_compact(model_total_params(model)).text),
        "%s, %s active a token", model->name, number_compact(model_active_params(model)).text);
    explain_item(e, "model source", (struct label){""}, "%s", model->source);
    explain_item(e, "chip's peak",
                 label_printf("%s TFLOP/s",
                              number_grouped(roofline_peak_flops(chip, format) / 1e12, 0).text),
                 "dense %s, with %g GB at %g TB/s", format_names[roofline_arithmetic(chip, format)],
                 chip->memory_gb, chip->memory_tb_s);
    explain_item(e, "chip source", (struct label){""}, "%s, as of %s: %s", chip->name,
                 date_label(chip->as_of).text, chip->source);
    explain_item(e, "links", label_printf("%g GB/s", hardware->link_gb_s), "each way among %s; %s",
                 number_of(hardware->domain, "chip").text,
                 hardware->network_gbps > 0
                     ? label_printf("%g Gb/s a chip beyond", hardware->network_gbps).text
                     : "no cluster network");
}
