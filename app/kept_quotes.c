#include "app/kept_quotes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/drafts.h"
#include "base/file.h"
#include "base/json.h"
#include "base/json_writer.h"

#define ENDING ".json"

static const char *const stems[] = {
    [DRAFT_NEW] = "quote", [DRAFT_CHANGE] = "change", [DRAFT_COPY] = "copy"};

static struct label name_of(enum draft_kind kind, uint64_t source)
{
    return kind == DRAFT_NEW ? label_printf("%s" ENDING, stems[kind])
                             : label_printf("%s-%016" PRIx64 ENDING, stems[kind], source);
}

static struct buffer path_of(const struct app *app, enum draft_kind kind, uint64_t source)
{
    struct buffer path = {0};
    drafts_add_folder(app, &path);
    buffer_printf(&path, "%s", name_of(kind, source).text);
    return path;
}

static bool write_fields(const struct quote_draft *quote, const char *path, struct error *err)
{
    struct output output;
    if (!file_make_parents(path, err) || !output_open(&output, path, err))
        return false;
    output.skips_sync = true;
    struct json_writer json = {.stream = output.stream};
    fchmod(fileno(output.stream), 0600);
    json_begin_object(&json, NULL);
    for (int f = 0; f < DRAFT_FIELDS; f++)
        if (quote->typed[f][0])
            json_put_text(&json, draft_fields[f].heading, quote->typed[f]);
    json_end_object(&json);
    return output_commit(&output, err);
}

bool kept_quote_write(const struct app *app, const struct quote_draft *quote, struct error *err)
{
    struct buffer path = path_of(app, quote->kind, quote->source);
    bool ok = true;
    if (!quote_draft_is_touched(quote))
        unlink(path.bytes);
    else if (!text_equal(app->store_path, ":memory:"))
        ok = write_fields(quote, path.bytes, err);
    buffer_free(&path);
    return ok;
}

void kept_quote_recall(const struct app *app, struct quote_draft *quote)
{
    struct buffer path = path_of(app, quote->kind, quote->source);
    struct buffer bytes = {0};
    struct error ignored;
    if (file_is_regular(path.bytes))
        file_read_text(path.bytes, JSON_MOST_BYTES, &bytes, &ignored);
    cJSON *root = cJSON_Parse(buffer_text(&bytes));
    for (int f = 0; cJSON_IsObject(root) && f < DRAFT_FIELDS; f++) {
        const char *text = json_text_or(root, draft_fields[f].heading, "");
        if (!text_equal(text, quote->typed[f]))
            quote_draft_set(quote, app, f, text);
    }
    cJSON_Delete(root);
    buffer_free(&bytes);
    buffer_free(&path);
}

bool kept_quote_has_new(const struct app *app)
{
    struct buffer path = path_of(app, DRAFT_NEW, 0);
    bool has = file_is_regular(path.bytes);
    buffer_free(&path);
    return has;
}

static struct lines based_names(const struct app *app)
{
    struct lines paths = drafts_files(app, ENDING);
    struct lines names = {0};
    for (size_t i = 0; i < paths.count; i++)
        if (!text_equal(file_base_name(paths.items[i]), name_of(DRAFT_NEW, 0).text))
            lines_add(&names, "%s", file_base_name(paths.items[i]));
    lines_free(&paths);
    return names;
}

static bool resume(const struct app *app, enum draft_kind kind, const struct offer *offer,
                   struct quote_draft *out)
{
    quote_draft_start(out, app, kind, offer);
    kept_quote_recall(app, out);
    return quote_draft_is_touched(out);
}

static bool resume_among(const struct app *app, const struct lines *names,
                         const struct catalog *catalog, struct quote_draft *out)
{
    for (size_t i = 0; i < catalog->offers.count; i++) {
        const struct offer *offer = &catalog->offers.items[i];
        uint64_t source = record_hash(&offer_record, offer);
        for (enum draft_kind kind = DRAFT_CHANGE; kind <= DRAFT_COPY; kind++)
            if (lines_hold(names, name_of(kind, source).text) && resume(app, kind, offer, out))
                return true;
    }
    return false;
}

bool kept_quote_find_based(const struct app *app, struct quote_draft *out)
{
    struct lines names = based_names(app);
    struct catalog quotes = {0};
    struct error ignored;
    bool found =
        names.count && app_load_quotes(app, &quotes, &ignored) &&
        (resume_among(app, &names, &quotes, out) || resume_among(app, &names, &app->catalog, out));
    catalog_free(&quotes);
    lines_free(&names);
    return found;
}
