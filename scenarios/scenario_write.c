#include <string.h>

#include "base/json_writer.h"
#include "planner/fields.h"
#include "scenarios/scenario_file.h"

static void write_list(struct json_writer *json, const struct field *field, char *names)
{
    char *rest = NULL;
    json_begin_array(json, field->name);
    for (const char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest))
        (field->type == FIELD_FIGURES ? json_put_literal : json_put_text)(json, NULL, name);
    json_end_array(json);
}

static void write_field(struct json_writer *json, const struct field *field,
                        const struct scenario *scenario, const struct workload *workload)
{
    struct buffer value = {0};
    field_format(field, scenario, workload, &value);
    bool is_numeric = field->type >= FIELD_WHOLE && field->type <= FIELD_SHARE;
    if (field_is_list(field))
        write_list(json, field, value.bytes);
    else if (field->type == FIELD_ANSWER || (is_numeric && !strpbrk(buffer_text(&value), "MBT")))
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
