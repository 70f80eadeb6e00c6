#include "report/reference.h"

#include "planner/fields.h"
#include "planner/offer.h"

static void write_default(const struct field *field, int kind, FILE *stream)
{
    if (field->initial)
        fprintf(stream, "`%s`", field->initial);
    else if (field->if_blank && (kind == BLANK || !(field->required_for & 1U << kind)))
        fprintf(stream, "%s%s", field->if_blank,
                kind == BLANK && field->required_for ? "; required for capacity" : "");
    else
        fputs("required", stream);
}

static void write_field(const struct field *field, int kind, FILE *stream)
{
    struct buffer range = {0};
    field_describe_range(field, &range);
    bool is_list = field->type == FIELD_NAMES || field->type == FIELD_FLAGS;
    fprintf(stream, "| `%s` | %s | %s%s%s%s | ", field->name, field->help,
            is_list ? "a list of " : "", field->type == FIELD_NAMES ? "names" : buffer_text(&range),
            field->unit ? " " : "", field->unit ? field->unit : "");
    write_default(field, kind, stream);
    if (field->source)
        fprintf(stream, " (%s)", field->source);
    fputs(" |\n", stream);
    buffer_free(&range);
}

void reference_write_fields(FILE *stream)
{
    static const struct group {
        const char *title;
        enum section section;
        int kind; /* of workload, or BLANK for the fields that all kinds have */
    } groups[] = {
        {"The plan", SECTION_PLAN, BLANK},
        {"Every workload", SECTION_WORKLOAD, BLANK},
        {"Training workloads", SECTION_WORKLOAD, WORKLOAD_TRAINING},
        {"Serving workloads", SECTION_WORKLOAD, WORKLOAD_SERVING},
        {"Capacity workloads", SECTION_WORKLOAD, WORKLOAD_CAPACITY},
        {"Each of `holdings`: chips already reserved or bought", SECTION_WORKLOAD,
         WORKLOAD_HOLDING},
        {"Each of `promises`: spend already owed to a provider", SECTION_WORKLOAD,
         WORKLOAD_PROMISE},
        {"Under `only`", SECTION_ONLY, BLANK},
        {"Under `limits`", SECTION_LIMITS, BLANK},
        {"Under `assumptions`", SECTION_ASSUMPTIONS, BLANK},
    };
    fputs("# Scenario fields\n\nWritten by `gpuplan help fields`. Counts may be written `20B`, "
          "`1.5T` or `2e10`, and shares `8%`.\n",
          stream);
    for (const struct group *group = groups; group < groups + COUNT_OF(groups); group++) {
        fprintf(stream, "\n## %s\n\n| Field | Meaning | Takes | Default |\n|---|---|---|---|\n",
                group->title);
        for (const struct field *field = fields; field < fields + field_count; field++) {
            bool is_general =
                field->section != SECTION_WORKLOAD ||
                ((field->kinds & FOR_ALL) == FOR_ALL && group->kind <= WORKLOAD_CAPACITY);
            if (field->section == group->section &&
                (group->kind == BLANK ? is_general
                                      : !is_general && (field->kinds & 1U << group->kind)))
                write_field(field, group->kind, stream);
        }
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
          "| `unit` | Such as per GPU-hour, per node-month or whole contract |\n"
          "| `currency` | Another than USD needs --rate |\n"
          "| `quantity`, `nodes`, `gpus` | How many the quote is for |\n"
          "| `gpu_memory_gb` | Tells a 40 GB A100 from an 80 GB one |\n"
          "| `ignore` | For --map: a column to leave out |\n",
          stream);
}
