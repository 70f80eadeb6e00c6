#include "scenarios/scenario_file.h"

#include <math.h>
#include <stdlib.h>

#include "scenarios/cases.h"

#include <string.h>

#include "base/io/json.h"
#include "base/io/json_writer.h"
#include "planner/plan/fields.h"

struct reader {
    struct json_document document;
    struct scenario *scenario;
    struct error *err;
};

static bool fail(const struct reader *r, const cJSON *item, const char *path, const char *cause)
{
    return error_at(r->err, r->document.file, json_line(&r->document, item), "%s: %s", path, cause);
}

/* Adds any JSON value as it would be typed. False if it is nested too deep to be a field's. */
static bool as_typed(const cJSON *item, struct buffer *out)
{
    if (cJSON_IsString(item))
        buffer_printf(out, "%s", item->valuestring);
    else if (cJSON_IsNumber(item))
        buffer_printf(out, "%s", number_exact(item->valuedouble).text);
    else if (cJSON_IsBool(item))
        buffer_printf(out, "%s", cJSON_IsTrue(item) ? "true" : "false");
    for (const cJSON *entry = item->child; entry; entry = entry->next) {
        buffer_printf(out, "%s%s%s", entry == item->child ? "" : ",",
                      entry->string ? entry->string : "", entry->string ? "=" : "");
        if (entry->child || !as_typed(entry, out))
            return false;
    }
    return true;
}

/* The same for a field. False if it is of the wrong type for the field. */
static bool as_text(const struct field *field, const cJSON *item, struct buffer *out)
{

    bool is_numeric = field->type >= FIELD_WHOLE && field->type <= FIELD_SHARE;
    bool fits = cJSON_IsString(item) || cJSON_IsNull(item) ||
                (cJSON_IsNumber(item) && (is_numeric || field->type == FIELD_TEXT)) ||
                (cJSON_IsBool(item) && field->type == FIELD_ANSWER) ||
                (field->type == FIELD_RATES ? cJSON_IsObject(item)
                                            : cJSON_IsArray(item) && field_is_list(field));
    for (const cJSON *entry = item->child; entry; entry = entry->next)
        fits &= field->type == FIELD_FIGURES || field->type == FIELD_RATES ? cJSON_IsNumber(entry)
                                                                           : cJSON_IsString(entry);
    return fits && as_typed(item, out);
}

static const char *expected_type(const struct field *field)
{
    static const char *const words[] = {
        [FIELD_TEXT] = "should be text, in quotes",
        [FIELD_WHOLE] = "should be a whole number",
        [FIELD_NUMBER] = "should be a number",
        [FIELD_SHARE] = "should be a number, such as 0.08",
        [FIELD_CHOICE] = "should be a name, in quotes",
        [FIELD_ANSWER] = "should be true or false",
        [FIELD_MONTH] = "should be a month, such as \"2027-01\"",
        [FIELD_NAMES] = "should be a list of names, in [ ]",
        [FIELD_FIGURES] = "should be a list of numbers, in [ ]",
        [FIELD_RATES] = "should be a number for each chip, as {\"h100\": 4}",
        [FIELD_FLAGS] = "should be a list of names, in [ ]",
    };
    return words[field->type];
}

static bool read_field(const struct reader *r, const struct field *field, struct workload *workload,
                       const cJSON *item)
{
    struct label path = field_path(field, r->scenario, workload);
    struct buffer text = {0};
    bool ok = as_text(field, item, &text) || fail(r, item, path.text, expected_type(field));
    if (ok && !field_read(field, r->scenario, workload, buffer_text(&text),
                          json_line(&r->document, item), r->err))
        ok = fail(r, item, path.text, r->err->cause);
    buffer_free(&text);
    return ok;
}

static bool report_unknown(const struct reader *r, enum section section,
                           const struct workload *workload, const cJSON *item)
{
    struct field unknown = {.name = item->string, .section = section};
    field_explain_unknown(section, workload, item->string, r->err);
    return fail(r, item, field_path(&unknown, r->scenario, workload).text, r->err->cause);
}

static bool read_section(const struct reader *r, enum section section, struct workload *workload,
                         const cJSON *object);

static bool report_unknown_kind(const struct reader *r, const cJSON *item, const char *path)
{
    struct buffer cause = {0};
    buffer_printf(&cause, "should be ");
    for (int i = 0; workload_kind_names[i]; i++) {
        const char *separator = workload_kind_names[i + 1] ? ", " : " or ";
        buffer_printf(&cause, "%s\"%s\"", i ? separator : "", workload_kind_names[i]);
    }
    fail(r, item, label_printf("%s.kind", path).text, cause.bytes);
    buffer_free(&cause);
    return false;
}

static bool read_workload(const struct reader *r, const cJSON *object)
{
    struct label path = label_printf("workloads[%d]", r->scenario->workload_count);
    if (!cJSON_IsObject(object))
        return fail(r, object, path.text, "should be an object, in { }");
    const cJSON *kind_item = json_member(object, "kind");
    int kind = cJSON_IsString(kind_item) ? text_choice(workload_kind_names, kind_item->valuestring)
                                         : BLANK;
    if (kind == BLANK)
        return report_unknown_kind(r, kind_item ? kind_item : object, path.text);
    struct workload *workload = scenario_add_workload(r->scenario, (enum workload_kind)kind);
    if (!workload)
        return fail(r, object, path.text,
                    label_printf("a plan holds at most %d workloads", MAX_WORKLOADS).text);
    workload->line = json_line(&r->document, object);
    return read_section(r, SECTION_WORKLOAD, workload, object);
}

static bool read_entries(const struct reader *r, enum workload_kind kind, const cJSON *list)
{
    if (!cJSON_IsArray(list))
        return cJSON_IsNull(list) || fail(r, list, list->string, "should be a list, in [ ]");
    for (const cJSON *object = list->child; object; object = object->next) {
        if (!cJSON_IsObject(object))
            return fail(r, object, list->string, "each should be an object, in { }");
        struct workload *entry = scenario_add_entry(r->scenario, kind);
        if (!entry)
            return fail(r, object, list->string,
                        label_printf("a plan holds at most %d", MAX_ENTRIES).text);
        entry->line = json_line(&r->document, object);
        if (!read_section(r, SECTION_WORKLOAD, entry, object))
            return false;
    }
    return true;
}

static bool read_settings(const struct reader *r, struct plan_case *own, const cJSON *settings,
                          const char *path)
{
    bool ok = cJSON_IsObject(settings) ||
              fail(r, settings, path,
                   "set: should be fields and their values, as {\"chat.peak_requests_per_s\": 20}");
    for (const cJSON *item = settings->child; ok && item; item = item->next) {
        struct buffer value = {0};
        ok = (as_typed(item, &value) ||
              error_set(r->err, "is nested too deep; write a path such as chat.tpot_ms")) &&
             cases_set(own, item->string, buffer_text(&value), r->err);
        ok = ok ||
             fail(r, item, label_printf("%s.set.%.60s", path, item->string).text, r->err->cause);
        buffer_free(&value);
    }
    return ok;
}

static bool read_case(const struct reader *r, const cJSON *object)
{
    static const char *const keys[] = {"name", "weight", "set", NULL};
    struct label path = label_printf(CASES_KEY "[%d]", r->scenario->case_count);
    if (!cJSON_IsObject(object) || !json_member(object, "set"))
        return fail(r, object, path.text, "should be an object with a name, a weight and set");
    for (const cJSON *item = object->child; item; item = item->next)
        if (text_choice(keys, item->string) < 0)
            return fail(r, item, label_printf("%s.%.60s", path.text, item->string).text,
                        "unknown field; a case has name, weight and set");
    struct decimal typed;
    double weight = cJSON_GetNumberValue(json_member(object, "weight"));
    if (decimal_parse(json_text_or(object, "weight", ""), DECIMAL_POINT, &typed, r->err))
        weight = decimal_value(typed);
    struct plan_case *own =
        cases_add(r->scenario, json_text_or(object, "name", ""), weight, r->err);
    if (!own) {
        error_locate(r->err, r->document.file, json_line(&r->document, object), path.text);
        return false;
    }
    own->line = json_line(&r->document, object);
    return read_settings(r, own, json_member(object, "set"), path.text);
}

static bool read_cases(const struct reader *r, const cJSON *list)
{
    bool ok = cJSON_IsArray(list) || cJSON_IsNull(list) ||
              fail(r, list, CASES_KEY, "should be a list, in [ ]");
    for (const cJSON *object = list->child; ok && object; object = object->next)
        ok = read_case(r, object);
    return ok;
}

static enum workload_kind entries_named(const char *name)
{
    for (enum workload_kind kind = WORKLOAD_HOLDING; kind <= WORKLOAD_PROMISE; kind++)
        if (text_equal(scenario_list_name(kind), name))
            return kind;
    return WORKLOAD_BLANK;
}

static bool read_subsection(const struct reader *r, enum section section, const cJSON *item)
{
    if (cJSON_IsNull(item))
        return true;
    if (section != SECTION_WORKLOAD)
        return cJSON_IsObject(item) ? read_section(r, section, NULL, item)
                                    : fail(r, item, item->string, "should be an object, in { }");
    if (!cJSON_IsArray(item))
        return fail(r, item, item->string, "should be a list, in [ ]");
    for (const cJSON *entry = item->child; entry; entry = entry->next)
        if (!read_workload(r, entry))
            return false;
    return true;
}

static bool read_schema(const struct reader *r, const cJSON *item)
{
    return (cJSON_IsString(item) &&
            text_copy(r->scenario->schema, sizeof r->scenario->schema, item->valuestring)) ||
           fail(r, item, SCHEMA_KEY, "should be a path or an address, in quotes");
}

static enum section subsection_named(const char *name)
{
    for (int section = SECTION_WORKLOAD; section_names[section]; section++)
        if (text_equal(section_names[section], name))
            return (enum section)section;
    return SECTION_ANY;
}

static bool read_section(const struct reader *r, enum section section, struct workload *workload,
                         const cJSON *object)
{
    bool ok = true;
    for (const cJSON *item = object->child; ok && item; item = item->next) {
        const struct field *field = field_find(section, item->string);
        enum section inner = section == SECTION_PLAN ? subsection_named(item->string) : SECTION_ANY;
        if (inner != SECTION_ANY)
            ok = read_subsection(r, inner, item);
        else if (section == SECTION_PLAN && entries_named(item->string) != WORKLOAD_BLANK)
            ok = read_entries(r, entries_named(item->string), item);
        else if (section == SECTION_PLAN && text_equal(item->string, CASES_KEY))
            ok = read_cases(r, item);
        else if (section == SECTION_PLAN && text_equal(item->string, SCHEMA_KEY))
            ok = read_schema(r, item);
        else if (field && field_applies(field, workload))
            ok = read_field(r, field, workload, item);
        else
            ok = report_unknown(r, section, workload, item);
    }
    return ok;
}

static bool parse(const char *file, const char *text, struct scenario *out, struct error *err)
{
    struct reader r = {.scenario = out, .err = err};
    scenario_init(out);
    text_copy(out->file, sizeof out->file, file);
    bool ok = json_open(&r.document, file, text, err) &&
              read_section(&r, SECTION_PLAN, NULL, r.document.root);
    json_close(&r.document);
    return ok;
}

/* The first release stored a growth of 500% as a bare 5, after it had warned of it. */
bool scenario_parse(const char *file, const char *text, struct scenario *out, struct error *err)
{
    bool ok = parse(file, text, out, err);
    for (struct workload *w = out->workloads; w < out->workloads + out->workload_count; w++)
        memset(w->given.is_ambiguous, 0, sizeof w->given.is_ambiguous);
    return ok;
}

const struct embedded_file *example_named(const char *name)
{
    for (const struct embedded_file *example = example_files; example->name; example++)
        if (text_equal(example->name, name))
            return example;
    return NULL;
}

bool scenario_load(const char *name, struct scenario *out, struct error *err)
{
    const struct embedded_file *example = example_named(name);
    if (example && !file_is_regular(name))
        return scenario_parse(name, example->text, out, err);
    if (!text_equal(name, "-") && !file_exists(name)) {
        struct suggestion near = {.typed = name};
        for (example = example_files; example->name; example++)
            suggestion_offer(&near, example->name);
        return error_at(err, name, 0,
                        "there is no such file or example (`gpuplan examples` lists them)%s",
                        suggestion_hint(&near).text);
    }
    struct buffer text = {0};
    bool ok = file_read_text(name, JSON_MAX_BYTES, &text, err) &&
              parse(name, buffer_text(&text), out, err);
    buffer_free(&text);
    return ok;
}

static void write_list(struct json_writer *json, const struct field *field, char *names)
{
    char *rest = NULL;
    json_begin_array(json, field->name);
    for (const char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        (field->type == FIELD_FIGURES ? json_put_literal : json_put_text)(json, NULL, name);
    json_end_array(json);
}

static void write_rates(struct json_writer *json, const struct field *field,
                        const struct chip_rates *rates)
{
    json_begin_object(json, field->name);
    for (int i = 0; i < rates->count; i++)
        json_put_literal(json, rates->items[i].chip, number_exact(rates->items[i].per_s).text);
    json_end_object(json);
}

static void write_field(struct json_writer *json, const struct field *field,
                        const struct scenario *scenario, const struct workload *workload)
{
    struct buffer value = {0};
    field_format(field, scenario, workload, &value);
    bool is_numeric = field->type >= FIELD_WHOLE && field->type <= FIELD_SHARE;
    if (workload && field->type == FIELD_RATES)
        write_rates(json, field, &workload->units_per_s_per_gpu);
    else if (field_is_list(field))
        write_list(json, field, value.bytes);
    else if (field->type == FIELD_ANSWER || (is_numeric && !strpbrk(buffer_text(&value), "MBT%")))
        json_put_literal(json, field->name, buffer_text(&value));
    else
        json_put_text(json, field->name, buffer_text(&value));
    buffer_free(&value);
}

static bool is_written(const struct field *field, enum section section,
                       const struct scenario *scenario, const struct workload *workload)
{
    if (field->section != section || !field_applies(field, workload))
        return false;
    bool identifies =
        workload && (text_equal(field->name, "name") || text_equal(field->name, "kind"));
    return identifies || field_given(field, scenario, workload);
}

static void write_fields(struct json_writer *json, enum section section,
                         const struct scenario *scenario, const struct workload *workload)
{
    for (size_t i = 0; i < field_count; i++)
        if (is_written(&fields[i], section, scenario, workload))
            write_field(json, &fields[i], scenario, workload);
}

static void write_if_given(struct json_writer *json, enum section section,
                           const struct scenario *scenario)
{
    bool any = false;
    for (size_t i = 0; i < field_count; i++)
        any |= is_written(&fields[i], section, scenario, NULL);
    if (!any)
        return;
    json_begin_object(json, section_names[section]);
    write_fields(json, section, scenario, NULL);
    json_end_object(json);
}

static void write_workloads(struct json_writer *json, const struct scenario *scenario,
                            const struct workload *items, int count)
{
    if (!count)
        return;
    json_begin_array(json, scenario_list_name(items->kind));
    for (int i = 0; i < count; i++) {
        json_begin_object(json, NULL);
        write_fields(json, SECTION_WORKLOAD, scenario, &items[i]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_case(struct json_writer *json, struct plan_case own)
{
    char *rest = NULL;
    json_begin_object(json, NULL);
    json_put_text(json, "name", own.name);
    json_put_literal(json, "weight", number_exact(own.weight).text);
    json_begin_object(json, "set");
    for (char *path = strtok_r(own.settings, "\n", &rest); path;
         path = strtok_r(NULL, "\n", &rest)) {
        char *value = path + strcspn(path, "=");
        *value++ = '\0';
        double number = strtod(value, NULL);
        (isfinite(number) && text_equal(number_exact(number).text, value)
             ? json_put_literal
             : json_put_text)(json, path, value);
    }
    json_end_object(json);
    json_end_object(json);
}

void scenario_write(const struct scenario *scenario, FILE *stream)
{
    struct json_writer json = {.stream = stream};
    json_begin_object(&json, NULL);
    if (scenario->schema[0])
        json_put_text(&json, SCHEMA_KEY, scenario->schema);
    write_fields(&json, SECTION_PLAN, scenario, NULL);
    write_workloads(&json, scenario, scenario->workloads, scenario->workload_count);
    write_workloads(&json, scenario, scenario->holdings.items, scenario->holdings.count);
    write_workloads(&json, scenario, scenario->promises.items, scenario->promises.count);
    if (scenario->case_count) {
        json_begin_array(&json, CASES_KEY);
        for (int i = 0; i < scenario->case_count; i++)
            write_case(&json, scenario->cases[i]);
        json_end_array(&json);
    }
    for (enum section section = SECTION_ONLY; section_names[section]; section++)
        write_if_given(&json, section, scenario);
    json_end_object(&json);
}

char *scenario_text(const struct scenario *scenario)
{
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    if (stream)
        scenario_write(scenario, stream);
    if (!stream || fclose(stream) != 0)
        alloc_fail();
    return text;
}
