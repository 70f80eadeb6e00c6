/* What the arrow keys do to a value. */
#include <math.h>

#include "tui/form.h"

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

static bool step_number(const struct field *field, const char *current, int direction,
                        struct label *out)
{
    struct decimal decimal;
    struct error err;
    if (!decimal_parse(current, DECIMAL_POINT, &decimal, &err))
        return false;
    double value = decimal_value(decimal);
    double step = field->step == 0 && field->type == FIELD_SHARE ? USUAL_SHARE_STEP : field->step;
    double next = next_round_number(value, direction);
    if (step > 0)
        next =
            step * (direction > 0 ? floor(value / step + 1e-9) + 1 : ceil(value / step - 1e-9) - 1);
    else if (step < 0)
        next = round(value * pow(-step, direction));
    if (field->type == FIELD_WHOLE)
        next = direction > 0 ? ceil(next) : floor(next);
    next = greater(field->least, lesser(field->most, next));
    *out = label_printf("%.12g", next);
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
    *out = label_printf("%s", is_model ? catalog->models.items[place].name
                                       : catalog->chips.items[place].id);
    return true;
}

bool form_step(const struct catalog *catalog, const struct field *field, const char *current,
               int direction, struct label *out)
{
    struct date date;
    struct error err;
    switch (field->type) {
    case FIELD_TEXT:
        return step_name(catalog, field, current, direction, out);
    case FIELD_CHOICE:
        return step_choice(field, current, direction, out);
    case FIELD_ANSWER:
        *out = label_printf("%s", answer_parse(current) == ANSWER_YES ? "false" : "true");
        return true;
    case FIELD_MONTH:
        if (!date_parse(current, DATE_ORDER_UNKNOWN, &date, &err))
            return false;
        *out = month_label(month_plus(month_of(date), direction));
        return true;
    case FIELD_NAMES:
    case FIELD_FIGURES:
    case FIELD_FLAGS:
        return false;
    default:
        return step_number(field, current, direction, out);
    }
}
