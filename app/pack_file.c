#include "app/pack_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "base/io/file.h"

#define MARK "gpuplan_pack"
#define CHECKSUM "checksum"

/* It rises when an older program would rank the file wrongly. */
enum { PACK_FORMAT = 1 };

bool pack_is_at(const char *path)
{
    char start[64] = "";
    FILE *file = file_is_regular(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    return text_ends_with(path, PACK_EXTENSION) || strstr(start, "\"" MARK "\"");
}

/* Of the text before the checksum, which is the last member. */
static struct label checksum_of(const char *text, size_t length)
{
    while (length && strchr(" \n,", text[length - 1]))
        length--;
    return label_printf("%016" PRIx64, hash_bytes(HASH_SEED, text, length));
}

char *pack_text(const struct pack *pack)
{
    char *text = NULL;
    size_t length = 0;
    struct json_writer json = frozen_begin(&text, &length, MARK, PACK_FORMAT);
    json_put_text(&json, "notice", "This file may hold confidential quotes.");
    frozen_write(&pack->plan, &json);
    for (enum catalog_part part = 0; part < PART_COUNT; part++) {
        size_t count;
        const void *items = catalog_rows(&pack->rows, part, &count);
        records_write_json(&json, catalog_records[part], items, count);
    }
    if (fflush(json.stream) != 0)
        alloc_fail();
    json_put_text(&json, CHECKSUM, checksum_of(text, length).text);
    json_end_object(&json);
    if (fclose(json.stream) != 0)
        alloc_fail();
    return text;
}

static bool check_whole(const struct json_document *document, struct error *err)
{
    const cJSON *format = json_member(document->root, MARK);
    const char *stated = cJSON_GetStringValue(json_member(document->root, CHECKSUM));
    const char *end = strstr(document->text, "\n  \"" CHECKSUM "\"");
    if (!cJSON_IsNumber(format) || format->valuedouble < 1)
        return error_at(err, document->file, 0,
                        "is not a packed plan; `gpuplan plans pack` makes one");
    if (format->valuedouble > PACK_FORMAT)
        return error_at(err, document->file, 0,
                        "was packed by a newer gpuplan (format %g; this one reads up to %d); "
                        "upgrade to open it",
                        format->valuedouble, PACK_FORMAT);
    return (stated && end &&
            text_equal(stated, checksum_of(document->text, (size_t)(end - document->text)).text)) ||
           error_at(err, document->file, 0,
                    "has been changed or damaged since it was packed; ask for it again");
}

/* The rules in a pack of 0.1.0 do not say that AWS sells long blocks by the week. */
static void complete_rules(struct catalog *rows)
{
    enum { AWS_DAYS_SOLD_SINGLY = 14 };
    for (size_t i = 0; i < rows->rules.count; i++) {
        struct rule *rule = &rows->rules.items[i];
        if (text_equal(rule->provider, "aws") && rule->purchase == PURCHASE_CAPACITY_BLOCK &&
            rule->block.weeks_after_days == BLANK)
            rule->block.weeks_after_days = AWS_DAYS_SOLD_SINGLY;
    }
}

static bool read_rows(const struct json_document *document, struct catalog *rows, struct error *err)
{
    const struct records_source source = {document, document->root, &rows->text, true};
    bool ok = true;
    for (enum catalog_part part = 0; ok && part < PART_COUNT; part++) {
        const struct record_type *type = catalog_records[part];
        void *items;
        size_t count;
        ok = records_read_json(&source, type, &items, &count, err);
        for (size_t i = 0; ok && i < count; i++)
            catalog_add(rows, part, (const char *)items + i * type->size);
        free(items);
    }
    complete_rules(rows);
    for (size_t i = 0; ok && i < rows->offers.count; i++) {
        const struct offer *offer = &rows->offers.items[i];
        ok = offer->origin != ORIGIN_QUOTE || offer_check(offer, err);
        if (!ok)
            error_locate(err, document->file, 0, label_printf("quote %d", offer->id).text);
    }
    return ok;
}

bool pack_parse(const char *path, const char *text, struct pack *out, struct error *err)
{
    struct json_document document;
    text_copy(out->path, sizeof out->path, path);
    bool ok = json_open(&document, path, text, err);
    if (!ok)
        error_locate(err, path, err->row, "not a whole packed plan");
    ok = ok && check_whole(&document, err) && frozen_read(&document, &out->plan, err) &&
         read_rows(&document, &out->rows, err);
    json_close(&document);
    return ok;
}

bool pack_read(const char *path, struct pack *out, struct error *err)
{
    struct buffer text = {0};
    bool ok = file_read_text(path, MAX_PACK_BYTES, &text, err) &&
              pack_parse(path, buffer_text(&text), out, err);
    buffer_free(&text);
    return ok;
}

void pack_free(struct pack *pack)
{
    frozen_free(&pack->plan);
    catalog_free(&pack->rows);
}
