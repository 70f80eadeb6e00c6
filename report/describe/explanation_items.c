#include "report/describe/explanation_items.h"

#include <string.h>

void explain_branch(struct explanation *e, int depth, const char *name, const char *value,
                    const char *basis)
{
    struct arena *arena = &e->table.arena;
    struct branch *branch = arena_zeroed(arena, 1, sizeof *branch);
    *branch =
        (struct branch){depth, arena_printf(arena, "%s", name), arena_printf(arena, "%s", value),
                        arena_printf(arena, "%s", basis), e->last ? e->last->next : NULL};
    *(e->last ? &e->last->next : &e->first) = branch;
    e->last = branch;
}

void explain_section(struct explanation *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    e->section = arena_vprintf(&e->table.arena, format, args);
    va_end(args);
    explain_branch(e, e->section_depth, e->section, "", "");
    e->heading = e->last;
    e->workload = NULL;
}

void explain_item(struct explanation *e, const char *item, struct label value, const char *basis,
                  ...)
{
    va_list args;
    va_start(args, basis);
    const char *text = arena_vprintf(&e->table.arena, basis, args);
    va_end(args);
    table_add(&e->table, e->section);
    table_add(&e->table, item);
    table_add(&e->table, value.text);
    table_add(&e->table, text);
    e->item_depth = e->section_depth + 1 + (item[0] == ' ');
    explain_branch(e, e->item_depth, item + strspn(item, " "), value.text, text);
}

void explain_headline(struct explanation *e, struct label value, const char *basis)
{
    e->heading->value = arena_printf(&e->table.arena, "%s", value.text);
    e->heading->basis = arena_printf(&e->table.arena, "%s", basis);
}

void explain_field(const struct plan *plan, const struct field *field,
                   const struct workload *workload, struct buffer *value, struct buffer *source)
{
    field_format(field, &plan->scenario, workload, value);
    if (field_given(field, &plan->scenario, workload)) {
        buffer_printf(source, "set in the scenario");
        return;
    }
    if (!value->length) {
        buffer_printf(value, "auto");
        buffer_printf(source, "%s", field->if_blank ? field->if_blank : "");
    }
    buffer_join(source, "; ", field->source ? field->source : "the default");
}

static void add_input(struct explanation *e, const char *name)
{
    const struct field *field = field_find(SECTION_ASSUMPTIONS, name);
    const struct workload *workload = field ? NULL : e->workload;
    if (workload)
        field = field_find(SECTION_WORKLOAD, name);
    if (!field || (workload && !field_applies(field, workload)))
        return;
    struct buffer value = {0};
    struct buffer source = {0};
    explain_field(e->plan, field, workload, &value, &source);
    buffer_printf(&source, ". %s", field->help);
    explain_branch(e, e->item_depth + 1, name, buffer_text(&value), buffer_text(&source));
    buffer_free(&value);
    buffer_free(&source);
}

void explain_uses(struct explanation *e, const char *text)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";
    while (*(text += strcspn(text, letters))) {
        size_t length = strspn(text, letters);
        add_input(e, label_printf("%.*s", (int)length, text).text);
        text += length;
    }
}

struct label explain_percent(double share)
{
    return label_printf("%.1f%%", 100 * share);
}
