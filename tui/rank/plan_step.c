/* What the arrow keys do to a field of the plan. */
#include <math.h>
#include <stdlib.h>

#include "tui/rank/plan_form.h"

#define USUAL_SHARE_STEP 0.05

/* The next of 1, 1.5, 2, 3, 4, 5, 6, 8, 10 and so on. */
static double next_round_number(double value, int direction)
{
    static const double rungs[] = {0.8, 1, 1.5, 2, 3, 4, 5, 6, 8, 10, 15};
    if (value <= 0)
        return direction;
    double decade = pow(10, floor(log10(value)));
    for (size_t i = 0; i < COUNT_OF(rungs); i++) {
        double rung = decade * rungs[direction > 0 ? i : COUNT_OF(rungs) - 1 - i];
        if ((rung - value) * direction > value * 1e-9)
            return rung;
    }
    return value;
}

static bool step_number(const struct field *field, double value, int direction, struct label *out)
{
    if (isnan(value))
        return false;
    double step = field->step == 0 && field->type == FIELD_SHARE ? USUAL_SHARE_STEP : field->step;
    double next = next_round_number(value, direction);
    if (step > 0)
        next =
            step * (direction > 0 ? floor(value / step + 1e-9) + 1 : ceil(value / step - 1e-9) - 1);
    else if (step < 0)
        next = round(value * pow(-step, direction));
    if (field->type == FIELD_WHOLE)
        next = direction > 0 ? ceil(next) : floor(next);
    next = double_max(field->min, double_min(field->max, next));
    *out = field_word_number(field, strtod(label_printf("%.12g", next).text, NULL));
    return next != value;
}

static bool step_choice(const struct field *field, const char *current, int direction,
                        struct label *out)
{
    int count = 0;
    while (field->choices[count])
        count++;
    int choice = text_choice(field->choices, current);
    for (int tries = 0; tries < count; tries++) {
        choice = choice < 0 ? 0 : (choice + direction + count) % count;
        *out = label_printf("%s", field->choices[choice]);
        if (!(field->excluded & 1U << choice))
            return true;
    }
    return false;
}

/* The next model or chip in the catalog. */
static bool step_name(const struct catalog *catalog, const struct field *field, const char *current,
                      int direction, struct label *out)
{
    bool is_model = text_equal(field->name, "model");
    if (!is_model && !text_equal(field->name, "chip"))
        return false;
    const struct model *model = catalog_model(catalog, current);
    const struct chip *chip = catalog_chip(catalog, current);
    ptrdiff_t count = (ptrdiff_t)(is_model ? catalog->models.count : catalog->chips.count);
    ptrdiff_t place = 0;
    if (is_model && model)
        place = (model - catalog->models.items + direction + count) % count;
    else if (!is_model && chip)
        place = (chip - catalog->chips.items + direction + count) % count;
    while (is_model && !catalog_offers_model(catalog, &catalog->models.items[place]))
        place = (place + direction + count) % count;
    *out = label_printf("%s", is_model ? catalog->models.items[place].name
                                       : catalog->chips.items[place].id);
    return true;
}

/* `current` is the field's text, which names its present choice. */
static bool step_word(const struct catalog *catalog, const struct field *field, const char *current,
                      int direction, struct label *out)
{
    if (field->type == FIELD_ANSWER) {
        *out = label_printf("%s", text_equal(current, "true") ? "false" : "true");
        return true;
    }
    if (field->type == FIELD_CHOICE)
        return step_choice(field, current, direction, out);
    return field->type == FIELD_TEXT && step_name(catalog, field, current, direction, out);
}

bool plan_form_step(const struct screen *screen, struct plan_row row, int direction,
                    struct label *out)
{
    if (row.field == field_find(SECTION_PLAN, "start")) {
        *out = month_label(month_plus(screen->result->plan.start, direction));
        return true;
    }
    struct buffer current = {0};
    plan_form_value(screen, row, &current);
    bool ok = step_number(row.field, plan_form_number(screen, row), direction, out) ||
              step_word(&screen->app->catalog, row.field, buffer_text(&current), direction, out);
    buffer_free(&current);
    return ok;
}
