#include "app/frozen_scenario.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/version.h"
#include "planner/plan/fields.h"
#include "scenarios/scenario_file.h"

static const struct column head_columns[] = {
    {COLUMN(frozen_head, source, COLUMN_TEXT)},
    {COLUMN(frozen_head, today, COLUMN_DATE), .required = true},
    {COLUMN(frozen_head, scenario, COLUMN_TEXT), .required = true},
};
static const struct column value_columns[] = {
    {COLUMN(field_value, workload, COLUMN_WHOLE)},
    {COLUMN(field_value, section, COLUMN_TEXT)},
    {COLUMN(field_value, field, COLUMN_TEXT), .required = true},
    {COLUMN(field_value, value, COLUMN_TEXT)},
    {COLUMN(field_value, given, COLUMN_ANSWER), .required = true},
    {COLUMN(field_value, usual, COLUMN_TEXT)},
    {COLUMN(field_value, if_blank, COLUMN_TEXT)},
};
static const struct column config_columns[] = {
    {COLUMN(model_config, model, COLUMN_TEXT), .required = true},
    {COLUMN(model_config, path, COLUMN_TEXT), .required = true},
    {COLUMN(model_config, text, COLUMN_TEXT), .required = true},
};
static const struct column note_columns[] = {{COLUMN(trace_note, note, COLUMN_TEXT)}};

#define RECORD(part, type, name)                                                                   \
    static const struct record_type part##_record = {                                              \
        name, part##_columns, COUNT_OF(part##_columns), sizeof(struct type)}
RECORD(head, frozen_head, "plan");
RECORD(value, field_value, "values");
RECORD(config, model_config, "model_configs");
RECORD(note, trace_note, "trace_notes");

static const char *own(struct frozen_scenario *frozen, const char *text)
{
    return arena_printf(&frozen->arena, "%s", text ? text : "");
}

/* What a trace gave counts as given, and the trace itself is no longer needed. */
static void keep_trace_figures(struct workload *workload, struct scenario *scenario)
{
    static const char *const names[] = {
        "peak_requests_per_s", "input_tokens",     "output_tokens", "burstiness",
        "hourly_traffic",      "peak_units_per_s", "gpus"};
    if (!workload->trace[0])
        return;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct field *field = field_find(SECTION_WORKLOAD, names[i]);
        struct buffer value = {0};
        field_format(field, scenario, workload, &value);
        if (value.length && field_applies(field, workload))
            workload->given.line[field - fields] = GIVEN_BY_EDIT;
        buffer_free(&value);
    }
    field_reset(field_find(SECTION_WORKLOAD, "trace"), scenario, workload);
    field_reset(field_find(SECTION_WORKLOAD, "trace_map"), scenario, workload);
    field_reset(field_find(SECTION_WORKLOAD, "usage"), scenario, workload);
}

static const char *standalone_text(const struct plan *plan, struct frozen_scenario *frozen)
{
    struct scenario *copy = scenario_copy(&plan->scenario);
    copy->start = plan->start;
    copy->given.line[field_find(SECTION_PLAN, "start") - fields] = GIVEN_BY_EDIT;
    for (int i = 0; i < copy->workload_count; i++)
        keep_trace_figures(&copy->workloads[i], copy);
    char *text = scenario_text(copy);
    const char *kept = own(frozen, text);
    free(text);
    free(copy);
    return kept;
}

static void add_values(struct frozen_scenario *frozen, const struct scenario *scenario, int index)
{
    const struct workload *workload = index == BLANK ? NULL : &scenario->workloads[index];
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if ((field->section == SECTION_WORKLOAD) != (workload != NULL) ||
            !field_applies(field, workload))
            continue;
        struct buffer text = {0};
        field_format(field, scenario, workload, &text);
        struct field_value value = {index,
                                    section_names[field->section],
                                    field->name,
                                    buffer_finish(&text, &frozen->arena),
                                    field_given(field, scenario, workload) ? ANSWER_YES : ANSWER_NO,
                                    own(frozen, field->initial),
                                    ""};
        if (!value.value[0])
            value.if_blank = own(frozen, field->if_blank);
        LIST_APPEND(&frozen->values, value);
    }
}

struct frozen_scenario frozen_of(const struct result *result)
{
    const struct plan *plan = &result->plan;
    struct frozen_scenario frozen = {0};
    frozen.head.source = own(&frozen, file_base_name(plan->scenario.file));
    frozen.head.scenario = standalone_text(plan, &frozen);
    frozen.head.today = plan->today;
    add_values(&frozen, &plan->scenario, BLANK);
    for (int i = 0; i < plan->scenario.workload_count; i++) {
        const struct model *model = &plan->models[i];
        const char *name = plan->scenario.workloads[i].model;
        add_values(&frozen, &plan->scenario, i);
        if (!model->config_text || frozen_config(&frozen, name))
            continue;
        struct model_config config = {own(&frozen, name), own(&frozen, model->source),
                                      own(&frozen, model->config_text)};
        LIST_APPEND(&frozen.configs, config);
    }
    for (size_t i = result->first_trace_note; i < result->end_trace_note; i++)
        LIST_APPEND(&frozen.notes, (struct trace_note){own(&frozen, plan->warnings.items[i])});
    return frozen;
}

void frozen_free(struct frozen_scenario *frozen)
{
    free(frozen->values.items);
    free(frozen->configs.items);
    free(frozen->notes.items);
    arena_free(&frozen->arena);
    *frozen = (struct frozen_scenario){0};
}

struct json_writer frozen_begin(char **text, size_t *length, const char *mark, int format)
{
    struct json_writer json = {.stream = open_memstream(text, length)};
    if (!json.stream)
        alloc_fail();
    json_begin_object(&json, NULL);
    json_put_whole(&json, mark, format);
    json_put_text(&json, "written_by", GPUPLAN_VERSION);
    return json;
}

void frozen_write_configs(const struct frozen_scenario *frozen, struct json_writer *json)
{
    RECORDS_WRITE(json, &config_record, &frozen->configs);
}

bool frozen_read_configs(const struct json_document *document, struct frozen_scenario *out,
                         struct error *err)
{
    const struct records_source source = {document, document->root, &out->arena, true};
    bool ok = RECORDS_READ(&source, &config_record, &out->configs, err);
    out->configs.capacity = out->configs.count;
    return ok;
}

void frozen_write(const struct frozen_scenario *frozen, struct json_writer *json)
{
    records_write_json(json, &head_record, &frozen->head, 1);
    RECORDS_WRITE(json, &value_record, &frozen->values);
    RECORDS_WRITE(json, &config_record, &frozen->configs);
    RECORDS_WRITE(json, &note_record, &frozen->notes);
}

bool frozen_read(const struct json_document *document, struct frozen_scenario *out,
                 struct error *err)
{
    const struct records_source source = {document, document->root, &out->arena, true};
    return record_read_json(&source, &head_record, &out->head, err) &&
           RECORDS_READ(&source, &value_record, &out->values, err) &&
           RECORDS_READ(&source, &config_record, &out->configs, err) &&
           RECORDS_READ(&source, &note_record, &out->notes, err);
}

static bool restore_default(const struct field_value *kept, struct scenario *scenario,
                            struct error *err)
{
    int section = text_choice(section_names, kept->section);
    const struct field *field = section < 0 ? NULL : field_find((enum section)section, kept->field);
    bool is_of_workload = kept->workload >= 0 && kept->workload < scenario->workload_count;
    if (!field || kept->given == ANSWER_YES || is_of_workload != (section == SECTION_WORKLOAD) ||
        (!field->is_worked_out && text_equal(kept->usual, field->initial ? field->initial : "")))
        return true;
    struct workload *workload = is_of_workload ? &scenario->workloads[kept->workload] : NULL;
    if (field_set(field, scenario, workload, kept->value, GIVEN_BY_EDIT, err))
        return true;
    error_locate(err, scenario->file, 0, field->name);
    return false;
}

/* An assumption that did not exist when a plan was frozen gets the value that held in its place. */
static bool restore_former_rules(const struct frozen_scenario *frozen, struct scenario *out,
                                 struct error *err)
{
    static const struct {
        const char *field;
        const char *value;
    } former[] = {
        {"deadline_confidence", "0.5"}, {"renewals", "quoted"}, {"provider_saving_share", "0"}};
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(former); i++) {
        bool is_frozen = false;
        for (size_t v = 0; v < frozen->values.count; v++)
            is_frozen |= text_equal(frozen->values.items[v].field, former[i].field);
        ok = is_frozen || field_set(field_find(SECTION_ASSUMPTIONS, former[i].field), out, NULL,
                                    former[i].value, GIVEN_BY_EDIT, err);
    }
    return ok;
}

bool frozen_scenario(const struct frozen_scenario *frozen, struct scenario *out, struct error *err)
{
    bool ok = scenario_parse(frozen->head.source, frozen->head.scenario, out, err);
    for (size_t i = 0; ok && i < frozen->values.count; i++)
        ok = restore_default(&frozen->values.items[i], out, err);
    return ok && restore_former_rules(frozen, out, err);
}

const struct model_config *frozen_config(const struct frozen_scenario *frozen, const char *model)
{
    for (size_t i = 0; frozen && i < frozen->configs.count; i++)
        if (text_equal(frozen->configs.items[i].model, model))
            return &frozen->configs.items[i];
    return NULL;
}
