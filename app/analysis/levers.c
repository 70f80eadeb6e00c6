#include "app/analysis/levers.h"

#include <math.h>

#include "base/text/number.h"
#include "planner/plan/fields.h"

/* One workload, while a lever is pulled on it. */
struct pull {
    const struct workload *w;
    struct lines *settings;
    struct buffer changes;
};

static bool has(const struct pull *p, const char *name)
{
    return field_applies(field_find(SECTION_WORKLOAD, name), p->w);
}

/* Unless it is so already. An empty value is the default. */
static void set(struct pull *p, const char *name, const char *value)
{
    const struct field *field = field_find(SECTION_WORKLOAD, name);
    struct buffer now = {0};
    if (has(p, name))
        field_format(field, NULL, p->w, &now);
    if (has(p, name) && !text_equal(buffer_text(&now), value)) {
        lines_add(p->settings, "%s.%s=%s", p->w->name, name, value);
        buffer_join(&p->changes, " and ", value[0] ? "" : "no limit on ");
        buffer_printf(&p->changes, "%s%s%s", name, value[0] ? " " : "", value);
        if (now.length)
            buffer_printf(&p->changes, " (now %s)", now.bytes);
    }
    buffer_free(&now);
}

static void multiply(struct pull *p, const char *name, double factor)
{
    const struct field *field = field_find(SECTION_WORKLOAD, name);
    if (has(p, name))
        set(p, name,
            number_count(
                double_min(field->max, what_if_round(field_number(field, NULL, p->w) * factor, 2)))
                .text);
}

static void loosen_latency(struct pull *p)
{
    multiply(p, "tpot_ms", 1.5);
    multiply(p, "ttft_ms", 2);
    multiply(p, "latency_ms", 2);
}

static void loosen_deadline(struct pull *p)
{
    multiply(p, "deadline_days", 2);
    set(p, "window_hours", "");
}

static void narrow_weights(struct pull *p)
{
    if (p->w->weights < FORMAT_FP4)
        set(p, "weights", p->w->weights < FORMAT_FP8 ? "fp8" : "fp4");
}

static void narrow_cache(struct pull *p)
{
    set(p, "kv_cache", "fp8");
}

static void narrow_training(struct pull *p)
{
    if (p->w->precision == FORMAT_BF16)
        set(p, "precision", "fp8");
}

static void speculate(struct pull *p)
{
    if (p->w->speculative == SPECULATION_NONE && kind_has_traffic(p->w->kind))
        set(p, "speculative", "eagle");
}

static void change_engine(struct pull *p)
{
    set(p, "engine", "trtllm");
}

static void leave_region(struct pull *p)
{
    set(p, "regions", "");
}

static void drop_headroom(struct pull *p)
{
    set(p, "headroom_share", "0");
    set(p, "spare_replicas", "0");
    set(p, "allowance_share", "0");
    if (p->w->min_replicas > 1)
        set(p, "min_replicas", "1");
}

static void open_chip(struct pull *p)
{
    if (kind_has_model(p->w->kind))
        set(p, "chip", "");
    set(p, "equivalents", "true");
}

/* A lever changes workloads, or lifts a field of the plan, or accepts a need; or some of those. */
static const struct lever {
    const char *loss;
    void (*pull)(struct pull *p);
    const char *lifted;
    unsigned needs;
} levers[] = {
    {"Slower answers", loosen_latency},
    {"Later results", loosen_deadline},
    {"Narrower weights, whose quality you must check", narrow_weights},
    {"An 8-bit cache, whose quality you must check", narrow_cache},
    {"Training in FP8, whose convergence you must check", narrow_training},
    {"A drafter to train and run", speculate},
    {"Another serving engine", change_engine},
    {"Less to spare", drop_headroom},
    {"Running in any region", leave_region, "regions"},
    {"The choice of chip", open_chip, "chips"},
    {"The choice of provider", NULL, "providers"},
    {"The choice of how to buy", NULL, "purchase"},
    {"A longer commitment", NULL, "longest_term_months"},
    {"Owning, where a guessed resale makes the saving", NULL, NULL, 1U << NEED_SHORT_OWNERSHIP},
    {"Work on spot machines, which can be taken back", NULL, "spot", 1U << NEED_SPOT},
    {"Porting to another vendor's chips", NULL, NULL, 1U << NEED_OTHER_STACK},
    {"Buying by the token, with no promise of latency", NULL, NULL, 1U << NEED_API},
};
const size_t lever_count = COUNT_OF(levers);

bool lever_is_for_workloads(size_t lever)
{
    return levers[lever].pull && !levers[lever].lifted;
}

static void add_needs(const struct scenario *scenario, unsigned needs, struct lines *settings)
{
    struct buffer names = {0};
    for (int need = 0; needs & ~scenario->accept && need < NEED_COUNT; need++)
        if ((needs | scenario->accept) >> need & 1)
            buffer_join(&names, ",", need_names[need]);
    if (names.length)
        lines_add(settings, "accept=%s", names.bytes);
    buffer_free(&names);
}

void lever_pull(const struct scenario *scenario, struct cut *saving)
{
    const struct lever *lever = &levers[saving->lever];
    const struct field *lifted = lever->lifted ? field_find(SECTION_ANY, lever->lifted) : NULL;
    struct buffer details = {0};
    size_t before = saving->settings.count;
    for (int w = 0; lever->pull && w < scenario->workload_count; w++) {
        struct pull p = {&scenario->workloads[w], &saving->settings};
        if (saving->workload == BLANK || saving->workload == w)
            lever->pull(&p);
        if (p.changes.length)
            buffer_printf(&details, "%s%s with %s", details.length ? "; " : ": ", p.w->name,
                          p.changes.bytes);
        buffer_free(&p.changes);
    }
    if (lifted && field_given(lifted, scenario, NULL))
        lines_add(&saving->settings, "%s=", field_path(lifted, scenario, NULL).text);
    add_needs(scenario, lever->needs, &saving->settings);
    if (saving->settings.count > before)
        lines_add(&saving->losses, "%s%s", lever->loss, buffer_text(&details));
    buffer_free(&details);
}
