#include "scenarios/request_log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/json_stream.h"
#include "base/sheet/tables.h"
#include "base/text/date.h"
#include "base/text/number.h"
#include "scenarios/arrivals.h"

enum log_field { LOG_TIME, LOG_INPUT, LOG_OUTPUT, LOG_COUNT, LOG_STATUS, LOG_FIELD_COUNT };

/* Of a field's names, the earlier is preferred. */
static const struct log_name {
    const char *name;
    enum log_field field;
    double unit_s;        /* of a time that counts from the start. Of a length, that of its trace */
    bool fails_with_zero; /* as in BurstGPT's */
} names[] = {{"arrival_s", LOG_TIME, 1},
             {"arrival_ms", LOG_TIME, 1e-3},
             {"arrived_at", LOG_TIME, 1},
             {"timestamp_s", LOG_TIME, 1},
             {"timestamp_ms", LOG_TIME, 1e-3},
             {"time_s", LOG_TIME, 1},
             {"time_ms", LOG_TIME, 1e-3},
             {"arrival", LOG_TIME},
             {"arrival_time", LOG_TIME},
             {"start_time", LOG_TIME},
             {"request_time", LOG_TIME},
             {"timestamp", LOG_TIME},
             {"@timestamp", LOG_TIME},
             {"created", LOG_TIME},
             {"created_at", LOG_TIME},
             {"time", LOG_TIME},
             {"datetime", LOG_TIME},
             {"ts", LOG_TIME},
             {"minute", LOG_TIME, 60},
             {"date", LOG_TIME},
             {"input_tokens", LOG_INPUT},
             {"prompt_tokens", LOG_INPUT},
             {"context_tokens", LOG_INPUT},
             {"input_length", LOG_INPUT, 1e-3},
             {"request_tokens", LOG_INPUT, 1},
             {"num_prefill_tokens", LOG_INPUT},
             {"input_token_count", LOG_INPUT},
             {"prompt_token_count", LOG_INPUT},
             {"tokens_in", LOG_INPUT},
             {"output_tokens", LOG_OUTPUT},
             {"completion_tokens", LOG_OUTPUT},
             {"generated_tokens", LOG_OUTPUT},
             {"output_length", LOG_OUTPUT},
             {"response_tokens", LOG_OUTPUT, .fails_with_zero = true},
             {"num_decode_tokens", LOG_OUTPUT},
             {"output_token_count", LOG_OUTPUT},
             {"candidates_token_count", LOG_OUTPUT},
             {"tokens_out", LOG_OUTPUT},
             {"requests", LOG_COUNT},
             {"num_model_requests", LOG_COUNT},
             {"num_requests", LOG_COUNT},
             {"request_count", LOG_COUNT},
             {"api_requests", LOG_COUNT},
             {"count", LOG_COUNT},
             {"status", LOG_STATUS},
             {"status_code", LOG_STATUS}};

/* One request, or a count of them with their tokens in all. A field with no name is absent. */
struct entry {
    const struct log_name *names[LOG_FIELD_COUNT];
    const char *headings[LOG_FIELD_COUNT];
    const char *texts[LOG_FIELD_COUNT];
};

struct log {
    const struct log_request *request;
    struct arrivals arrivals;
    enum date_order order;
    bool has_decimal_commas;
    double tokens[2]; /* in and out */
    double answered;
    double failed;
    long first_failed;
    struct lines *notes;
};

/* `maps` is FROM=TO,FROM=TO. */
static const struct log_name *name_of(const char *maps, const char *heading)
{
    struct label to = {""};
    for (size_t length; maps[0]; maps += length + (maps[length] == ',')) {
        length = strcspn(maps, ",");
        size_t equals = strcspn(maps, "=");
        if (equals < length &&
            text_same_name(label_printf("%.*s", (int)equals, maps).text, heading))
            to = label_printf("%.*s ", (int)(length - equals - 1), maps + equals + 1);
    }
    for (const struct log_name *name = names; name < names + COUNT_OF(names); name++)
        if (text_same_name(name->name, to.text[0] ? to.text : heading))
            return name;
    return NULL;
}

/* Returns its field if the heading is now the best for one, or else LOG_FIELD_COUNT. */
static enum log_field offer_heading(const struct log *log, struct entry *entry, const char *heading)
{
    const struct log_name *name = name_of(log->request->maps, heading);
    if (!name || (entry->names[name->field] && entry->names[name->field] <= name &&
                  name == name_of("", heading)))
        return LOG_FIELD_COUNT;
    entry->names[name->field] = name;
    entry->headings[name->field] = heading;
    return name->field;
}

/* NAN if it is none. Whole numbers, which most are, take the short way. */
static double number_in(const struct log *log, const char *text, bool is_count)
{
    double whole = 0;
    const char *c = text;
    for (; *c >= '0' && *c <= '9'; c++)
        whole = 10 * whole + (*c - '0');
    if (!*c || *c == '-' || *c == '/')
        return *text && !*c ? whole : (double)NAN;
    char *end;
    double value = strtod(text, &end);
    bool is_grouped = is_count && log->has_decimal_commas && *c == '.' && end - c == 4;
    struct decimal decimal;
    struct error ignored;
    if (!*end && !is_grouped)
        return isfinite(value) ? value : (double)NAN;
    return decimal_parse(text, log->has_decimal_commas ? DECIMAL_COMMA : DECIMAL_POINT, &decimal,
                         &ignored) &&
                   !decimal.is_percent
               ? decimal_value(decimal)
               : (double)NAN;
}

/* A count since 1970 shows its unit by its size. One from the start needs a name that does. */
static bool read_time(const struct log *log, const struct entry *entry, double *at_s,
                      struct error *err)
{
    const char *heading = entry->headings[LOG_TIME];
    double unit_s = entry->names[LOG_TIME]->unit_s;
    double count = number_in(log, entry->texts[LOG_TIME], false);
    if (isnan(count))
        return moment_parse(entry->texts[LOG_TIME], log->order, at_s, err) ||
               error_set(err, "%.60s: %s", heading, error_describe(err).text);
    if (unit_s == 0 && entry->names[LOG_INPUT])
        unit_s = entry->names[LOG_INPUT]->unit_s;
    *at_s = unit_s > 0 && count < 1e11 ? count * unit_s : moment_from_epoch(count);
    return *at_s >= 0 || error_set(err,
                                   "%.60s: '%.40s' could be in seconds or in milliseconds; say "
                                   "which with --map '%.60s=arrival_s' or "
                                   "'%.60s=arrival_ms', or in trace_map",
                                   heading, entry->texts[LOG_TIME], heading, heading);
}

static bool is_blank(const char *text)
{
    return !text[0] ||
           (text[0] > '9' &&
            text_choice((const char *const[]){"null", "nan", "n/a", "none", NULL}, text) >= 0) ||
           text_equal(text, "-");
}

/* NAN for a blank. */
static bool read_count(const struct log *log, const struct entry *entry, enum log_field field,
                       double most, double *out, struct error *err)
{
    const char *text = entry->texts[field];
    *out = !entry->names[field] ? field == LOG_COUNT : number_in(log, text, true);
    return (*out >= 0 && *out <= most) || is_blank(text) ||
           error_set(err, "%.60s: '%.40s' is not a count from 0 to %s", entry->headings[field],
                     text, number_grouped(most, 0).text);
}

static bool has_failed(const struct entry *entry, const double tokens[2])
{
    const char *status = entry->names[LOG_STATUS] ? entry->texts[LOG_STATUS] : "";
    return isnan(tokens[0] + tokens[1]) ||
           (entry->names[LOG_OUTPUT] && entry->names[LOG_OUTPUT]->fails_with_zero &&
            tokens[1] == 0) ||
           (status[0] && (text_starts_with(status, "fail") || text_starts_with(status, "error") ||
                          strtol(status, NULL, 10) >= 400));
}

/* A request that failed was still asked for, so it counts toward the rate, but not the lengths. */
static bool take_entry(struct log *log, const struct entry *entry, long row, struct error *err)
{
    struct arrival arrival;
    double tokens[2];
    bool ok = read_time(log, entry, &arrival.at_s, err) &&
              read_count(log, entry, LOG_COUNT, 1e12, &arrival.requests, err);
    arrival.requests = ok && !isnan(arrival.requests) ? arrival.requests : 0;
    ok =
        ok &&
        read_count(log, entry, LOG_INPUT, 1e7 * double_max(1, arrival.requests), &tokens[0], err) &&
        read_count(log, entry, LOG_OUTPUT, 1e6 * double_max(1, arrival.requests), &tokens[1],
                   err) &&
        (arrivals_add(&log->arrivals, arrival) ||
         error_set(err, "its requests span years; a trace takes up to 400 days"));
    if (!ok) {
        error_locate(err, log->request->path, row, NULL);
        return false;
    }
    log->arrivals.are_counts |= entry->names[LOG_COUNT] != NULL;
    if (has_failed(entry, tokens)) {
        log->first_failed = log->failed > 0 ? log->first_failed : row;
        log->failed += arrival.requests;
        return true;
    }
    log->answered += arrival.requests;
    log->tokens[0] += tokens[0];
    log->tokens[1] += tokens[1];
    return true;
}

/* Tables */

struct table_reader {
    struct row_sink sink;
    struct log *log;
    struct entry header;
    size_t positions[LOG_FIELD_COUNT];
    size_t width; /* 0 until the header is found */
    struct arena arena;
    bool has_remarks;
};

static bool bind_header(struct table_reader *r, const struct grid_row *row)
{
    struct entry header = {{NULL}};
    size_t positions[LOG_FIELD_COUNT + 1] = {0};
    for (size_t c = 0; c < row->count; c++)
        positions[offer_heading(r->log, &header, row->cells[c])] = c;
    if (!header.names[LOG_TIME] || !(header.names[LOG_INPUT] || header.names[LOG_COUNT]))
        return false;
    arena_reset(&r->arena);
    for (int field = 0; field < LOG_FIELD_COUNT; field++)
        header.headings[field] =
            header.names[field] ? arena_printf(&r->arena, "%s", header.headings[field]) : "";
    r->header = header;
    memcpy(r->positions, positions, sizeof r->positions);
    r->width = row->count;
    return true;
}

/* A header that repeats, a total, a footnote or a row of units. */
static bool is_no_request(struct table_reader *r, const struct grid_row *row)
{
    const char *time = grid_cell(row, r->positions[LOG_TIME]);
    bool has_figure = false;
    if (time[0] >= '0' && time[0] <= '9' && row->count > 1)
        return false;
    for (size_t c = 0; c < row->count; c++)
        has_figure |= !isnan(number_in(r->log, row->cells[c], true));
    if (bind_header(r, row))
        return true;
    if (has_figure && !text_starts_with(row->cells[0], "total") && !text_starts_with(time, "total"))
        return false;
    if (!r->has_remarks)
        lines_add(r->log->notes, "%s:%ld: passed over as a remark: '%.60s'", r->log->request->path,
                  row->number, row->cells[0]);
    return r->has_remarks = true;
}

static bool take_row(struct row_sink *sink, const struct grid_row *row, struct error *err)
{
    struct table_reader *r = (struct table_reader *)sink;
    if (!r->width) {
        bind_header(r, row);
        return true;
    }
    if (is_no_request(r, row))
        return true;
    if (grid_cell(row, r->width)[0])
        return error_at(
            err, r->log->request->path, row->number,
            "has %zu cells where the header has %zu; put a cell that holds the separator in quotes",
            row->count, r->width);
    for (int field = 0; field < LOG_FIELD_COUNT; field++)
        r->header.texts[field] = grid_cell(row, r->positions[field]);
    return take_entry(r->log, &r->header, row->number, err);
}

/* The delimiter that gives the first piece a header, or 0. Its dates may settle their order. */
static char survey(struct table_reader *r, const struct buffer *piece)
{
    for (const char *delimiter = GRID_DELIMITERS; *delimiter; delimiter++) {
        struct grid grid = {0};
        struct error ignored;
        bool has_header = false;
        grid_parse(&grid, piece->bytes, piece->length, *delimiter, &ignored);
        for (size_t i = 0; i < grid.count && !r->log->order; i++) {
            if (has_header)
                r->log->order = date_order_shown(grid_cell(&grid.items[i], r->positions[LOG_TIME]));
            else
                has_header = bind_header(r, &grid.items[i]);
        }
        grid_free(&grid);
        r->width = 0;
        if (has_header)
            return *delimiter;
    }
    return 0;
}

static bool lacks_columns(const struct log *log, struct error *err)
{
    return error_at(err, log->request->path, 0,
                    "a request log needs the columns arrival_s, input_tokens and output_tokens; "
                    "name others with --map "
                    "'HEADING=arrival_s', or in trace_map");
}

static bool read_table(struct log *log, struct input *input, struct error *err)
{
    struct table_reader r = {{take_row}, log};
    struct file_tables tables = {0};
    bool ok = true;
    if (input_is_zip(input)) {
        ok = tables_read(&tables, input, NULL, err);
        for (size_t t = 0; ok && t < tables.count && !r.width; t++)
            for (size_t i = 0; ok && i < tables.items[t].grid.count; i++)
                ok = take_row(&r.sink, &tables.items[t].grid.items[i], err);
    } else if (input->why_not_text) {
        ok = error_at(err, input->name, 0, "%s", input->why_not_text);
    } else {
        char delimiter = survey(&r, &input->piece);
        log->has_decimal_commas = delimiter == ';';
        ok = !delimiter || grid_stream(input, delimiter, &r.sink, err);
    }
    tables_free(&tables);
    arena_free(&r.arena);
    return ok && (r.width || lacks_columns(log, err));
}

/* JSON */

struct document_reader {
    struct json_reader reader;
    struct log *log;
    bool has_lengths;
};

/* A value nearer the top is preferred to one within it. */
static void gather(const struct log *log, const struct node *object, struct entry *entry)
{
    struct entry own = {{NULL}};
    FOR_EACH_NODE (node, object) {
        enum log_field field =
            node->kind <= NODE_NUMBER ? offer_heading(log, &own, node->key) : LOG_FIELD_COUNT;
        if (field < LOG_FIELD_COUNT)
            own.texts[field] = node->text;
    }
    for (int field = 0; field < LOG_FIELD_COUNT; field++) {
        if (own.names[field] && !entry->names[field]) {
            entry->names[field] = own.names[field];
            entry->headings[field] = own.headings[field];
            entry->texts[field] = own.texts[field];
        }
    }
    FOR_EACH_NODE (node, object)
        if (node->kind == NODE_OBJECT)
            gather(log, node, entry);
}

/* An object with a list of results stands for those, and lends them its time. */
static bool take_object(struct document_reader *r, const struct node *object,
                        const struct entry *outer, struct error *err)
{
    static const char *const lists[] = {"data",     "results", "result",  "logs",
                                        "requests", "items",   "records", NULL};
    struct entry entry = {{NULL}};
    gather(r->log, object, &entry);
    if (outer && !entry.names[LOG_TIME]) {
        entry.names[LOG_TIME] = outer->names[LOG_TIME];
        entry.headings[LOG_TIME] = outer->headings[LOG_TIME];
        entry.texts[LOG_TIME] = outer->texts[LOG_TIME];
    }
    FOR_EACH_NODE (list, object) {
        if (entry.names[LOG_INPUT] || list->kind != NODE_ARRAY || text_choice(lists, list->key) < 0)
            continue;
        FOR_EACH_NODE (item, list)
            if (!take_object(r, item, &entry, err))
                return false;
        return true;
    }
    if (!entry.names[LOG_TIME])
        return error_at(
            err, r->log->request->path, object->line,
            "the request has no time; name its key with --map 'KEY=arrival_s', or in trace_map");
    r->has_lengths |= entry.names[LOG_INPUT] || entry.names[LOG_COUNT];
    if (!entry.names[LOG_INPUT] && !entry.names[LOG_COUNT]) {
        entry.names[LOG_INPUT] = name_of("", "input_tokens");
        entry.texts[LOG_INPUT] = "";
    }
    return take_entry(r->log, &entry, object->line, err);
}

static bool take_document(struct json_reader *reader, const struct node *node, struct error *err)
{
    return take_object((struct document_reader *)reader, node, NULL, err);
}

static bool read_json(struct log *log, struct input *input, struct error *err)
{
    bool is_list = input->piece.bytes[strspn(input->piece.bytes, " \t\r\n")] == '[';
    const struct json_route route = {{is_list ? "*" : NULL}, take_document};
    struct document_reader r = {{&route, 1}, log};
    return json_stream(input, &r.reader, err) && (r.has_lengths || lacks_columns(log, err));
}

static bool summarise(struct log *log, struct trace_summary *out, struct error *err)
{
    const char *path = log->request->path;
    if (!arrivals_summarise(&log->arrivals, out, err)) {
        error_locate(err, path, 0, NULL);
        return false;
    }
    if (log->failed > 0)
        lines_add(
            log->notes,
            "%s:%ld: %s failed or had a blank count, and so %s toward the rate but not the lengths",
            path, log->first_failed, number_of(log->failed, "request").text,
            log->failed > 1 ? "count" : "counts");
    out->input_tokens = log->tokens[0] > 0
                            ? double_max(1, round(log->tokens[0] / double_max(1, log->answered)))
                            : 0;
    out->output_tokens = log->tokens[1] > 0
                             ? double_max(1, round(log->tokens[1] / double_max(1, log->answered)))
                             : 0;
    return true;
}

bool request_log_read(const struct log_request *request, struct trace_summary *out,
                      struct error *err)
{
    struct log log = {request, .notes = &out->notes};
    struct input input;
    bool ok = input_open(&input, request->path, err);
    input.progress = request->progress;
    ok = ok && (input.piece.length || error_at(err, request->path, 0, "is empty")) &&
         (json_starts(input.piece.bytes) ? read_json : read_table)(&log, &input, err) &&
         summarise(&log, out, err);
    if (!ok)
        lines_free(&out->notes);
    input_close(&input);
    free(log.arrivals.items);
    return ok;
}
