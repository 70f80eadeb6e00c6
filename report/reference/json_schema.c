/* Draft 7, which editors know best. It takes names only as the manual spells them, though the
 * reader is more lenient, and cannot check the range of a number that is written as text. */
#include "report/reference/json_schema.h"

#include "base/io/json_writer.h"
#include "base/text/number.h"
#include "planner/plan/fields.h"

#define DIGITS "^[-+]?[$]?[0-9.][0-9.,_ ]*"
#define SCALE "[eE][-+]?[0-9]+|[kKmMbBtT]|bn"

/* Null, which leaves a field at its default, is allowed too unless the field is required. */
static const struct shape {
    const char *types[3];
    const char *pattern;
} shapes[] = {
    [FIELD_TEXT] = {{"string", "number"}},
    [FIELD_WHOLE] = {{"integer", "string"}, DIGITS "(" SCALE ")?$"},
    [FIELD_NUMBER] = {{"number", "string"}, DIGITS "(" SCALE ")?$"},
    [FIELD_SHARE] = {{"number", "string"}, DIGITS "(" SCALE "|%)?$"},
    [FIELD_CHOICE] = {{"string"}},
    [FIELD_ANSWER] = {{"boolean"}},
    [FIELD_MONTH] = {{"string"}, "^[0-9]{4}-(0[1-9]|1[0-2])(-01)?$"},
    [FIELD_NAMES] = {{"array"}},
    [FIELD_FIGURES] = {{"array"}},
    [FIELD_RATES] = {{"object"}},
    [FIELD_FLAGS] = {{"array"}},
};

static void put_texts(struct json_writer *json, const char *key, const char *const *texts)
{
    json_begin_array(json, key);
    for (; *texts; texts++)
        json_put_text(json, NULL, *texts);
    json_end_array(json);
}

static void put_types(struct json_writer *json, const char *const *types, bool may_be_null)
{
    json_begin_array(json, "type");
    for (; *types; types++)
        json_put_text(json, NULL, *types);
    if (may_be_null)
        json_put_text(json, NULL, "null");
    json_end_array(json);
}

static void put_type(struct json_writer *json, const char *type, bool may_be_null)
{
    put_types(json, (const char *const[]){type, NULL}, may_be_null);
}

static void put_required(struct json_writer *json, const char *name)
{
    put_texts(json, "required", (const char *const[]){name, NULL});
}

static void put_choices(struct json_writer *json, const struct field *field, bool may_be_null)
{
    json_begin_array(json, "enum");
    for (size_t i = 0; field->choices[i]; i++)
        if (!(field->excluded & 1U << i))
            json_put_text(json, NULL, field->choices[i]);
    if (may_be_null)
        json_put_literal(json, NULL, "");
    json_end_array(json);
}

static void put_description(struct json_writer *json, const struct field *field, bool is_required)
{
    struct buffer text = {0};
    const char *usual = field->initial ? field->initial : field->if_blank;
    buffer_printf(&text, "%s.", field->help);
    if (field->unit)
        buffer_printf(&text, " Unit: %s.", field->unit);
    if (usual && !is_required)
        buffer_printf(&text, " Default: %s.", usual);
    json_put_text(json, "description", text.bytes);
    buffer_free(&text);
}

static void put_hours(struct json_writer *json)
{
    static const int counts[] = {0, HOURS_PER_DAY, HOURS_PER_WEEK};
    json_begin_array(json, "anyOf");
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        json_begin_object(json, NULL);
        json_put_whole(json, "minItems", counts[i]);
        json_put_whole(json, "maxItems", counts[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_items(struct json_writer *json, const struct field *field)
{
    bool has_figures = field->type == FIELD_FIGURES;
    json_begin_object(json, "items");
    json_put_text(json, "type", has_figures ? "number" : "string");
    if (has_figures)
        json_put_whole(json, "minimum", 0);
    if (field->choices)
        put_choices(json, field, false);
    json_end_object(json);
    if (has_figures && field->max == 0)
        put_hours(json);
    else
        json_put_whole(json, "maxItems", has_figures ? (int64_t)field->max : MAX_NAMES);
}

static void put_field(struct json_writer *json, const struct field *field, bool is_required)
{
    const struct shape *shape = &shapes[field->type];
    json_begin_object(json, field->name);
    put_description(json, field, is_required);
    put_types(json, shape->types, !is_required);
    if (shape->pattern)
        json_put_text(json, "pattern", shape->pattern);
    if (field->type == FIELD_RATES) {
        json_begin_object(json, "additionalProperties");
        json_put_text(json, "type", "number");
        json_put_whole(json, "exclusiveMinimum", 0);
        json_end_object(json);
    } else if (field_is_list(field)) {
        put_items(json, field);
    } else if (field->choices) {
        put_choices(json, field, !is_required);
    } else if (field->type == FIELD_TEXT) {
        json_put_whole(json, "maxLength", (int64_t)field->max - 1);
    } else if (field->type >= FIELD_WHOLE && field->type <= FIELD_SHARE) {
        json_put_literal(json, "minimum", number_exact(field->min).text);
        json_put_literal(json, "maximum", number_exact(field->max).text);
    }
    json_end_object(json);
}

static bool is_required(const struct field *field, enum workload_kind kind)
{
    return kind != WORKLOAD_BLANK && field->required_for & 1U << kind &&
           !*workload_stand_ins(field, kind);
}

/* `kind` is blank for the other sections. */
static void put_fields(struct json_writer *json, enum section section, enum workload_kind kind)
{
    for (const struct field *field = fields; field < fields + field_count; field++)
        if (field->section == section && (kind == WORKLOAD_BLANK || field->kinds & 1U << kind))
            put_field(json, field, is_required(field, kind));
}

static void put_properties(struct json_writer *json, enum section section, enum workload_kind kind)
{
    json_put_literal(json, "additionalProperties", "false");
    json_begin_object(json, "properties");
    put_fields(json, section, kind);
    json_end_object(json);
}

static void put_kind(struct json_writer *json, enum workload_kind kind)
{
    put_properties(json, SECTION_WORKLOAD, kind);
    json_begin_array(json, "required");
    for (const struct field *field = fields; field < fields + field_count; field++)
        if (is_required(field, kind))
            json_put_text(json, NULL, field->name);
    json_end_array(json);
    const struct field *amount =
        kind_is_work(kind) ? field_find(SECTION_WORKLOAD, workload_types[kind].amount_field) : NULL;
    if (!amount || is_required(amount, kind))
        return;
    const char *const *others = workload_stand_ins(amount, kind);
    json_begin_array(json, "anyOf");
    for (const char *name = amount->name; name; name = *others++) {
        json_begin_object(json, NULL);
        put_required(json, name);
        json_end_object(json);
    }
    json_end_array(json);
}

/* With if and then, an editor reports the one fault, and not why the other kinds do not fit. */
static void put_case(struct json_writer *json, enum workload_kind kind)
{
    json_begin_object(json, NULL);
    json_begin_object(json, "if");
    put_required(json, "kind");
    json_begin_object(json, "properties");
    json_begin_object(json, "kind");
    json_put_text(json, "const", workload_kind_names[kind]);
    json_end_object(json);
    json_end_object(json);
    json_end_object(json);
    json_begin_object(json, "then");
    put_kind(json, kind);
    json_end_object(json);
    json_end_object(json);
}

static void put_workloads(struct json_writer *json)
{
    json_begin_object(json, section_names[SECTION_WORKLOAD]);
    json_put_text(json, "type", "array");
    json_put_whole(json, "minItems", 1);
    json_put_whole(json, "maxItems", MAX_WORKLOADS);
    json_begin_object(json, "items");
    json_put_text(json, "type", "object");
    put_required(json, "kind");
    json_begin_object(json, "properties");
    put_field(json, field_find(SECTION_WORKLOAD, "kind"), true);
    json_end_object(json);
    json_begin_array(json, "allOf");
    for (enum workload_kind kind = 0; kind < WORKLOAD_KIND_COUNT; kind++)
        put_case(json, kind);
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

static void put_entries(struct json_writer *json, enum workload_kind kind)
{
    json_begin_object(json, scenario_list_name(kind));
    put_type(json, "array", true);
    json_put_whole(json, "maxItems", MAX_ENTRIES);
    json_begin_object(json, "items");
    json_put_text(json, "type", "object");
    put_kind(json, kind);
    json_end_object(json);
    json_end_object(json);
}

static void put_cases(struct json_writer *json)
{
    static const struct {
        const char *name;
        const char *types[3];
        const char *description;
    } members[] = {
        {"name", {"string"}, "Its name in reports."},
        {"weight", {"number", "string"}, "Its chance. The plan as written has what is left."},
        {"set", {"object"}, "The fields that differ, with paths as in --set."}};
    json_begin_object(json, CASES_KEY);
    put_type(json, "array", true);
    json_put_whole(json, "maxItems", MAX_CASES);
    json_begin_object(json, "items");
    json_put_text(json, "type", "object");
    put_texts(json, "required", (const char *const[]){"name", "weight", "set", NULL});
    json_put_literal(json, "additionalProperties", "false");
    json_begin_object(json, "properties");
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        json_begin_object(json, members[i].name);
        json_put_text(json, "description", members[i].description);
        put_types(json, members[i].types, false);
        json_end_object(json);
    }
    json_end_object(json);
    json_end_object(json);
    json_end_object(json);
}

static void put_plan(struct json_writer *json)
{
    json_begin_object(json, SCHEMA_KEY);
    json_put_text(json, "description", "Where an editor finds this schema.");
    json_put_text(json, "type", "string");
    json_end_object(json);
    put_fields(json, SECTION_PLAN, WORKLOAD_BLANK);
    put_workloads(json);
    put_entries(json, WORKLOAD_HOLDING);
    put_entries(json, WORKLOAD_PROMISE);
    put_cases(json);
    for (enum section section = SECTION_ONLY; section_names[section]; section++) {
        json_begin_object(json, section_names[section]);
        put_type(json, "object", true);
        put_properties(json, section, WORKLOAD_BLANK);
        json_end_object(json);
    }
}

void json_schema_write(FILE *stream)
{
    struct json_writer json = {stream};
    json_begin_object(&json, NULL);
    json_put_text(&json, SCHEMA_KEY, "http://json-schema.org/draft-07/schema#");
    json_put_text(&json, "title", "A gpuplan scenario");
    json_put_text(&json, "$comment", "Written by `gpuplan help schema`.");
    json_put_text(&json, "type", "object");
    put_required(&json, section_names[SECTION_WORKLOAD]);
    json_put_literal(&json, "additionalProperties", "false");
    json_begin_object(&json, "properties");
    put_plan(&json);
    json_end_object(&json);
    json_end_object(&json);
}
