/* How some files were read, and what would settle their problems. */
#include <string.h>

#include "base/io/file.h"
#include "report/describe/offer_terms.h"
#include "tui/prices/import.h"

enum { MAX_LISTED = 100, MAX_PROBLEMS = 30 };

static int setting_at(const char *text)
{
    for (int i = 0; text[0] == '-' && i < SETTING_COUNT; i++)
        if (setting_specs[i].flag && text_starts_with(text, setting_specs[i].flag))
            return i;
    return -1;
}

/* Each flag becomes the name of its setting. */
static void reword(const char *message, struct buffer *out)
{
    while (*message) {
        int setting = setting_at(message);
        if (setting < 0)
            buffer_add(out, message, 1);
        else
            buffer_printf(out, "[%s]", setting_specs[setting].name);
        message += setting < 0 ? 1 : strlen(setting_specs[setting].flag);
    }
}

/* What stops the import, a fault or a bad row each. */
static struct lines reading_problems(const struct reading *reading)
{
    struct lines problems = {0};
    if (!reading->ok)
        lines_add(&problems, "%s", error_describe(&reading->err).text);
    for (size_t i = 0; i < reading->batch.bad_rows.count && i < MAX_PROBLEMS; i++)
        lines_add(&problems, "%s", reading->batch.bad_rows.items[i]);
    return problems;
}

int reading_wanted(const struct reading *reading)
{
    struct lines problems = reading_problems(reading);
    bool is_settled = reading->ok && reading->settings[SETTING_SKIP].count;
    int setting = -1;
    for (size_t i = 0; !is_settled && setting < 0 && i < problems.count; i++)
        for (const char *c = problems.items[i]; setting < 0 && *c; c++)
            setting = setting_at(c);
    if (setting < 0 && problems.count && !is_settled)
        setting = reading->ok ? SETTING_SKIP : SETTING_FILE;
    lines_free(&problems);
    return setting;
}

struct lines reading_proposals(const struct reading *reading)
{
    struct lines problems = reading_problems(reading);
    struct lines proposals = {0};
    for (size_t i = 0; i < problems.count; i++) {
        const char *flag = strstr(problems.items[i], "--map");
        for (const char *c = flag ? strstr(flag, " '") : NULL; c; c = strstr(c + 1, " '")) {
            size_t length = strcspn(c + 2, "'");
            if (memchr(c + 2, '=', length) && !text_starts_with(c + 2, "HEADING="))
                lines_add_once(&proposals, "%.*s", (int)length, c + 2);
        }
    }
    lines_free(&problems);
    return proposals;
}

/* The file's name is beside the preview, so a message about the only file gives just the row. */
static void add_messages(const struct reading *reading, const struct lines *messages, int width,
                         struct lines *out)
{
    const char *path = reading->paths.count == 1 ? reading->paths.items[0] : "";
    for (size_t i = 0; i < messages->count && i < MAX_PROBLEMS; i++) {
        const char *message = messages->items[i];
        struct buffer text = {0};
        if (path[0] && text_starts_with(message, path) && message[strlen(path)] == ':') {
            message += strlen(path) + 1;
            buffer_printf(&text, "%s", *message == ' ' ? "the file:" : "row ");
        }
        reword(message, &text);
        lines_wrap(out, " ! ", buffer_text(&text), width);
        buffer_free(&text);
    }
    if (messages->count > MAX_PROBLEMS)
        lines_add(out, " and %zu more", messages->count - MAX_PROBLEMS);
}

static void add_columns(const struct batch *batch, int width, struct lines *out)
{
    if (batch->columns.count)
        lines_add(out, "Columns");
    for (size_t i = 0; i < batch->columns.count; i++) {
        const char *column = batch->columns.items[i];
        const char *tab = strrchr(column, '\t');
        struct buffer line = {0};
        buffer_printf(&line, " ");
        table_pad_cell(&line, label_printf("%.*s", (int)(tab - column), column).text,
                       int_min(30, width / 2 - 2), false);
        lines_add(out, "%s %s", line.bytes, tab + 1);
        buffer_free(&line);
    }
}

static void add_rows(const struct batch *batch, int width, struct lines *out)
{
    size_t count = batch->offers.count + batch->rows.count;
    if (count)
        lines_add(out, "Rows%s",
                  count > MAX_LISTED ? label_printf(", from the first of %zu", count).text : "");
    for (size_t i = 0; i < batch->offers.count && i < MAX_LISTED; i++) {
        const struct batch_offer *entry = &batch->offers.items[i];
        struct label lead = entry->offer.origin == ORIGIN_QUOTE
                                ? label_printf(" %ld: ", entry->at.row)
                                : label_printf(" - ");
        terms_to_lines(&entry->offer, lead.text, width, out);
    }
    for (size_t i = 0; i < batch->rows.count && i < MAX_LISTED; i++) {
        const struct record_type *type = catalog_records[batch->rows.items[i].part];
        struct buffer text = {0};
        for (const struct column *c = type->columns; c < type->columns + type->column_count; c++) {
            struct label scratch;
            const char *cell = record_format(c, batch->rows.items[i].record, &scratch);
            if (cell[0])
                buffer_printf(&text, "%s%s %s", text.length ? ", " : "", c->name, cell);
        }
        lines_wrap(out, " - ", buffer_text(&text), width);
        buffer_free(&text);
    }
}

void reading_write(const struct reading *reading, int width, struct lines *out)
{
    const struct batch *batch = &reading->batch;
    if (!reading->ok) {
        struct lines problems = reading_problems(reading);
        lines_add(out, "It cannot be read yet");
        add_messages(reading, &problems, width, out);
        lines_free(&problems);
    } else {
        lines_add(out, "%s ready to store",
                  number_of((double)(batch->offers.count + batch->rows.count), "row").text);
        for (size_t i = 0; i < batch->files.count && i < MAX_PROBLEMS; i++)
            lines_add(out, " %s: %s", file_base_name(batch->files.items[i].name),
                      batch->files.items[i].format);
        if (batch->bad_rows.count)
            lines_add(out, "%s, %s", number_of((double)batch->bad_rows.count, "bad row").text,
                      reading->settings[SETTING_SKIP].count ? "to be skipped"
                                                            : "to settle or skip");
        add_messages(reading, &batch->bad_rows, width, out);
    }
    if (batch->notes.count)
        lines_add(out, "Notes");
    add_messages(reading, &batch->notes, width, out);
    add_columns(batch, width, out);
    if (reading->ok)
        add_rows(batch, width, out);
}
