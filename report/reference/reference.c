#include "report/reference/reference.h"

#include "planner/catalog/offer.h"
#include <ctype.h>

const struct field_group field_groups[] = {
    {"The plan", SECTION_PLAN, BLANK},
    {"Every workload", SECTION_WORKLOAD, BLANK},
#define WORKLOAD_KIND(id, name, ...) {#name " workloads", SECTION_WORKLOAD, WORKLOAD_##id},
#include "planner/plan/workload_kinds.def"
#undef WORKLOAD_KIND
    {"Each of `holdings`: chips already reserved or bought", SECTION_WORKLOAD, WORKLOAD_HOLDING},
    {"Each of `promises`: spend already owed to a provider", SECTION_WORKLOAD, WORKLOAD_PROMISE},
    {"Under `only`", SECTION_ONLY, BLANK},
    {"Under `limits`", SECTION_LIMITS, BLANK},
    {"Under `assumptions`", SECTION_ASSUMPTIONS, BLANK},
    {"Under `finance`", SECTION_FINANCE, BLANK},
    {0},
};

struct label field_group_title(const struct field_group *group)
{
    return label_printf("%c%s", toupper((unsigned char)group->title[0]), group->title + 1);
}

bool field_group_holds(const struct field_group *group, const struct field *field)
{
    bool is_general = field->section != SECTION_WORKLOAD ||
                      ((field->kinds & FOR_ALL) == FOR_ALL && group->kind < WORKLOAD_KIND_COUNT);
    return field->section == group->section &&
           (group->kind == BLANK ? is_general : !is_general && (field->kinds & 1U << group->kind));
}

const char *reference_default(const struct field *field, const struct field_group *group)
{
    if (field->initial)
        return field->initial;
    return group->kind != BLANK && (field->required_for & 1U << group->kind) ? NULL
                                                                             : field->if_blank;
}

void reference_describe_values(const struct field *field, struct buffer *out)
{
    struct buffer range = {0};
    field_describe_range(field, &range);
    bool is_list = field->type == FIELD_NAMES || field->type == FIELD_FLAGS;
    buffer_printf(out, "%s%s", is_list ? "a list of " : "",
                  field->type == FIELD_NAMES ? "names" : buffer_text(&range));
    buffer_free(&range);
    if (field->unit)
        buffer_printf(out, " %s", field->unit);
}

static void write_field(const struct field *field, const struct field_group *group, FILE *stream)
{
    struct buffer values = {0};
    const char *usual = reference_default(field, group);
    const char *quote = field->initial ? "`" : "";
    reference_describe_values(field, &values);
    fprintf(stream, "| `%s` | %s | %s | %s%s%s", field->name, field->help, buffer_text(&values),
            quote, usual ? usual : "required", quote);
    for (int kind = 0; usual && group->kind == BLANK && kind < WORKLOAD_KIND_COUNT; kind++)
        if (field->required_for & 1U << kind)
            fprintf(stream, "; required for %s", workload_kind_names[kind]);
    if (field->source)
        fprintf(stream, " (%s)", field->source);
    fputs(" |\n", stream);
    buffer_free(&values);
}

void reference_write_fields(FILE *stream)
{
    fputs("# Scenario fields\n\nWritten by `gpuplan help fields`. Counts may be written `20B`, "
          "`1.5T` or `2e10`, and shares `8%`.\n",
          stream);
    for (const struct field_group *group = field_groups; group->title; group++) {
        fprintf(stream, "\n## %s\n\n| Field | Meaning | Takes | Default |\n|---|---|---|---|\n",
                field_group_title(group).text);
        for (const struct field *field = fields; field < fields + field_count; field++)
            if (field_group_holds(group, field))
                write_field(field, group, stream);
    }
}

void reference_write_offer_columns(FILE *stream)
{
    fputs("# Offer columns\n\nWritten by `gpuplan help offers`. Money and power are for one "
          "instance or system.\n\n"
          "| Column | Meaning |\n|---|---|\n",
          stream);
    for (size_t i = 0; i < offer_record.column_count; i++) {
        const struct column *column = &offer_record.columns[i];
        struct buffer choices = {0};
        if (column->choices)
            text_list_choices(column->choices, &choices);
        fprintf(stream, "| `%s` | %s%s%s |\n", column->name, buffer_text(&choices),
                choices.length ? ". " : "", column->help);
        buffer_free(&choices);
    }
    fputs("\nA sheet may give these instead, and gpuplan works out the columns above.\n\n"
          "| Column | Meaning |\n|---|---|\n"
          "| `price` | With its unit in the heading, in the cell or in `unit` |\n"
          "| `usd_per_million_tokens` | One price for input and output tokens alike |\n"
          "| `unit` | Such as per GPU-hour, per node-month, whole contract or per 1M tokens |\n"
          "| `currency` | Another than USD needs --rate |\n"
          "| `quantity`, `nodes`, `gpus` | How many the quote is for |\n"
          "| `gpu_memory_gb` | Tells a 40 GB A100 from an 80 GB one |\n"
          "| `ignore` | For --map: a column to leave out |\n",
          stream);
}

enum { NAME, VALUE, UNIT, DEFAULT, MEANING, SOURCE };

struct table reference_assumptions(const struct scenario *scenario)
{
    static const struct table_column columns[] = {TEXT_COLUMN("name"),    TEXT_COLUMN("value"),
                                                  TEXT_COLUMN("unit"),    TEXT_COLUMN("default"),
                                                  TEXT_COLUMN("meaning"), TEXT_COLUMN("source")};
    struct table table = table_new("assumptions", columns, COUNT_OF(columns));
    for (const struct field *field = fields; field < fields + field_count; field++) {
        if (field->section != SECTION_ASSUMPTIONS)
            continue;
        struct buffer value = {0};
        field_format(field, scenario, NULL, &value);
        table_add(&table, field->name);
        table_add(&table, value.length ? value.bytes : field->if_blank);
        table_add(&table, field->unit && value.length ? field->unit : "");
        table_add(&table, field->initial ? field->initial : field->if_blank);
        table_add(&table, field->help);
        table_add(&table, field->source);
        buffer_free(&value);
    }
    return table;
}

void reference_assumptions_to_lines(const struct table *table, int width, struct lines *out)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        struct buffer text = {0};
        buffer_printf(&text, "%s %s", table_cell(table, row, VALUE), table_cell(table, row, UNIT));
        lines_wrap(out, label_printf("%s = ", table_cell(table, row, NAME)).text, text.bytes,
                   width);
        text.length = 0;
        buffer_printf(&text, "%s. Default", table_cell(table, row, MEANING));
        if (!text_equal(table_cell(table, row, VALUE), table_cell(table, row, DEFAULT)))
            buffer_printf(&text, " %s", table_cell(table, row, DEFAULT));
        buffer_printf(&text, ": %s.", table_cell(table, row, SOURCE));
        lines_wrap(out, "    ", text.bytes, width);
        buffer_free(&text);
    }
    lines_add(out, "Change one with --set NAME=VALUE, or under \"assumptions\" in a scenario.");
}
