#include "tui/widgets/choices.h"

#include <math.h>

#include "base/index.h"
#include "report/describe/describe.h"

struct lines choices_of_models(const struct catalog *catalog)
{
    struct lines choices = {0};
    for (size_t i = 0; i < catalog->models.count; i++) {
        const struct model *model = &catalog->models.items[i];
        struct label active =
            label_printf(", %.12s active", number_compact(model_active_params(model)).text);
        if (catalog_offers_model(catalog, model))
            lines_add(&choices, "%s\t%s parameters%s", model->name,
                      number_compact(model_total_params(model)).text,
                      model_is_moe(model) ? active.text : "");
    }
    return choices;
}

struct lines choices_of_chips(const struct catalog *catalog)
{
    struct lines choices = {0};
    for (size_t i = 0; i < catalog->chips.count; i++) {
        const struct chip *chip = &catalog->chips.items[i];
        if (catalog_chip(catalog, chip->id) == chip)
            lines_add(&choices, "%s\t%s%s", chip->id, chip->name,
                      isnan(chip->memory_gb) ? "" : label_printf(", %g GB", chip->memory_gb).text);
    }
    return choices;
}

/* A store may hold a great many offers, so repeats are found through an index. */
static void add_from_offers(const struct catalog *catalog, const char *name, struct lines *choices)
{
    const struct column *column = record_column(&offer_record, name);
    struct index seen = {0};
    for (size_t i = 0; i < choices->count; i++)
        index_add_text(&seen, choices->items[i]);
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const char *text = record_get(column, &catalog->offers.items[i]).text;
        if (text[0] && index_add_text(&seen, text))
            lines_add(choices, "%s", text);
    }
    index_free(&seen);
}

struct lines choices_of_providers(const struct catalog *catalog)
{
    struct lines choices = {0};
    add_from_offers(catalog, "provider", &choices);
    return choices;
}

struct lines choices_of_regions(const struct catalog *catalog)
{
    static const char *const areas[] = {"us",   "eu",          "europe",
                                        "uk",   "canada",      "north-america",
                                        "asia", "middle-east", "south-america"};
    struct lines choices = {0};
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        lines_add(&choices, "%s", areas[i]);
    add_from_offers(catalog, "region", &choices);
    return choices;
}

static const struct {
    const char *field;
    enum picking picking;
    struct lines (*list)(const struct catalog *catalog);
} named[] = {
    {"model", PICK_ONE, choices_of_models},         {"chip", PICK_ONE, choices_of_chips},
    {"provider", PICK_HINT, choices_of_providers},  {"chips", PICK_MANY, choices_of_chips},
    {"providers", PICK_MANY, choices_of_providers}, {"regions", PICK_MANY, choices_of_regions},
};

static struct lines choices_of_field(const struct field *field)
{
    static const char *const answers[] = {"true", "false", NULL};
    const char *const *names = field->type == FIELD_ANSWER ? answers : field->choices;
    struct lines choices = {0};
    for (unsigned i = 0; names && names[i]; i++)
        if (i >= 32 || !(field->excluded & 1U << i))
            lines_add(&choices, "%s\t%s", names[i], names == need_names ? need_meanings[i] : "");
    return choices;
}

void choices_offer_for_field(struct screen *screen, const struct field *field)
{
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (text_equal(field->name, named[i].field))
            prompt_offer(screen, named[i].picking, named[i].list(&screen->app->catalog));
    if (text_equal(field->name, "trace"))
        prompt_offer(screen, PICK_PATH, (struct lines){0});
    else if (field->choices || field->type == FIELD_ANSWER)
        prompt_offer(screen, field->type == FIELD_FLAGS ? PICK_MANY : PICK_ONE,
                     choices_of_field(field));
}

struct lines choices_of_names(const char *const *names)
{
    struct lines choices = {0};
    for (; names && *names; names++)
        lines_add(&choices, "%s", *names);
    return choices;
}

const char *const price_unit_choices[] = {
    "GPU-hour",     "node-hour",     "GPU-month", "node-month", "rack-hour",
    "rack-month",   "cluster-month", "GPU-year",  "node-year",  "contract",
    "node\tto own", "rack\tto own",  NULL};
