/* Asking which field to sweep, and over what range. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tui/breakeven/view.h"

enum { MAX_NAME_BYTES = 32 };

/* As --set takes it. */
static struct label name_of(const struct scenario *scenario, const struct field *field,
                            const struct workload *workload)
{
    if (!workload && field->section != SECTION_LIMITS && field->section != SECTION_ONLY)
        return label_printf("%s", field->name);
    if (!workload || strlen(workload->name) > MAX_NAME_BYTES || strpbrk(workload->name, "=\t"))
        return field_path(field, scenario, workload);
    return label_printf("%.32s.%s", workload->name, field->name);
}

/* Every choice, or from a quarter of the value to four times it. Empty if there is no telling. */
static struct label usual_range(const struct plan *plan, const struct field *field,
                                const struct workload *workload)
{
    struct label range = {""};
    struct buffer text = {0};
    for (unsigned i = 0; field->type == FIELD_CHOICE && i < 8 && field->choices[i]; i++)
        if (!(field->excluded & 1U << i))
            buffer_join(&text, ",", field->choices[i]);
    if (field->type == FIELD_CHOICE && text.length < sizeof range.text / 2)
        range = label_printf("%s", buffer_text(&text));
    buffer_free(&text);
    double value = text_equal(field->name, "horizon_months")
                       ? plan->horizon_months
                       : field_number(field, &plan->scenario, workload);
    if (value > 0) {
        double low = double_max(field->min, value / 4);
        range = label_printf(
            "%.20s..%.20s",
            field_word_number(field, field->type == FIELD_WHOLE ? ceil(low) : low).text,
            field_word_number(field, double_min(field->max, value * 4)).text);
    }
    return field->type == FIELD_ANSWER ? label_printf("true,false") : range;
}

struct sweep sweep_of(struct screen *screen)
{
    const struct plan *plan = &screen->result->plan;
    const struct workload *workload = plan_workload(plan, 0);
    if (breakeven_state(screen)->sweep.field.text[0])
        return screen->breakeven->sweep;
    const struct field *field =
        field_find(SECTION_WORKLOAD, workload_types[workload->kind].amount_field);
    return (struct sweep){name_of(&plan->scenario, field, workload),
                          usual_range(plan, field, workload)};
}

/* Adds to `choices` the fields that can be swept, and to `ranges` the usual range of each. */
static void list_fields(const struct plan *plan, struct lines *choices, struct lines *ranges)
{
    const struct scenario *scenario = &plan->scenario;
    for (int w = 0; w <= scenario->workload_count; w++) {
        const struct workload *workload =
            w < scenario->workload_count ? &scenario->workloads[w] : NULL;
        for (const struct field *field = fields; field < fields + field_count; field++) {
            if ((field->section == SECTION_WORKLOAD) != (workload != NULL) ||
                (workload && !field_applies(field, workload)) || field->type == FIELD_FIGURES ||
                text_equal(field->name, "name") || text_equal(field->name, "kind"))
                continue;
            lines_add(choices, "%s\t%s", name_of(scenario, field, workload).text, field->label);
            lines_add(ranges, "%s", usual_range(plan, field, workload).text);
        }
    }
}

static bool take_range(struct screen *screen, const char *text)
{
    struct breakeven_state *state = breakeven_state(screen);
    if (!text[0] || strlen(state->asked_field.text) + 1 + strlen(text) >= sizeof(struct label)) {
        screen_say(screen, STYLE_CAUTION,
                   "%sWrite it like 10..500, 10..500:20 for 20 steps, or 8,16,32.",
                   text[0] ? "That is too long. " : "");
        return false;
    }
    state->sweep = (struct sweep){state->asked_field, label_printf("%s", text)};
    state->positions[BREAKEVEN_SWEEP].cursor = 0;
    state->page = BREAKEVEN_SWEEP;
    return true;
}

static void ask_range(struct screen *screen, struct label field, const char *offered)
{
    breakeven_state(screen)->asked_field = field;
    prompt_ask(screen, label_printf("Sweep %.60s over:", field.text), offered, take_range);
    screen_say(screen, STYLE_PLAIN, "FROM..TO, FROM..TO:STEPS, or a list such as A,B,C.");
}

static bool take_field(struct screen *screen, const char *text)
{
    struct lines choices = {0};
    struct lines ranges = {0};
    size_t place = 0;
    size_t length = strlen(text);
    list_fields(&screen->result->plan, &choices, &ranges);
    while (place < choices.count && (strncmp(choices.items[place], text, length) != 0 ||
                                     choices.items[place][length] != '\t'))
        place++;
    bool is_known = place < choices.count;
    if (is_known)
        ask_range(screen, label_printf("%s", text), ranges.items[place]);
    else
        screen_say(screen, STYLE_CAUTION,
                   "No field matches. Type a part of its name, or use the arrows.");
    lines_free(&choices);
    lines_free(&ranges);
    return is_known;
}

void sweep_ask_field(struct screen *screen)
{
    struct lines choices = {0};
    struct lines ranges = {0};
    list_fields(&screen->result->plan, &choices, &ranges);
    lines_free(&ranges);
    prompt_ask(screen, label_printf("Sweep which field?"), sweep_of(screen).field.text, take_field);
    prompt_offer(screen, PICK_ONE, choices);
}

void sweep_ask_range(struct screen *screen)
{
    struct sweep sweep = sweep_of(screen);
    ask_range(screen, sweep.field, sweep.range.text);
}
