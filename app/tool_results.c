#include "app/tool_results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/json.h"
#include "base/sheet/grid.h"
#include "base/text/number.h"

enum figure {
    FIGURE_INPUT,
    FIGURE_OUTPUT,
    FIGURE_CONCURRENCY,
    FIGURE_RATE,
    FIGURE_SPEED,
    FIGURE_TTFT,
    FIGURE_TPOT,
    FIGURE_TP,
    FIGURE_PP,
    FIGURE_EP,
    FIGURE_COUNT
};

/* Where each tool has a figure. A path has dots between its keys. */
static const struct {
    const char *column;
    const char *paths[3];
    const char *aiperf_metric; /* in its table, with the unit that we take */
} figures[FIGURE_COUNT] = {
    [FIGURE_INPUT] = {"input_tokens",
                      {"input_sequence_length.avg"},
                      "Input Sequence Length (tokens)"},
    [FIGURE_OUTPUT] = {"output_tokens",
                       {"output_sequence_length.avg"},
                       "Output Sequence Length (tokens)"},
    [FIGURE_CONCURRENCY] = {"concurrency", {"max_concurrency", "input_config.loadgen.concurrency"}},
    [FIGURE_RATE] = {"request_rate", {"request_rate", "input_config.loadgen.request_rate"}},
    [FIGURE_SPEED] = {TOTAL_SPEED_COLUMN,
                      {"output_throughput", "output_token_throughput.avg"},
                      "Output Token Throughput (tokens/sec)"},
    [FIGURE_TTFT] = {"ttft_ms",
                     {"mean_ttft_ms", "time_to_first_token.avg"},
                     "Time to First Token (ms)"},
    [FIGURE_TPOT] = {"tpot_ms",
                     {"mean_tpot_ms", "mean_itl_ms", "inter_token_latency.avg"},
                     "Inter Token Latency (ms)"},
    [FIGURE_TP] = {"tp", {"server_info.tp_size"}},
    [FIGURE_PP] = {"pp", {"server_info.pp_size"}},
    [FIGURE_EP] = {"ep", {"server_info.ep_size"}},
};

struct result {
    const char *model;
    const char *engine;
    double figures[FIGURE_COUNT]; /* NAN where the file has none */
};

static void add_result(const struct result *result, struct buffer *csv)
{
    if (!csv->length) {
        buffer_printf(csv, "model,engine");
        for (int i = 0; i < FIGURE_COUNT; i++)
            buffer_printf(csv, ",%s", figures[i].column);
    }
    buffer_printf(csv, "\n\"");
    for (const char *c = result->model; *c; c++)
        buffer_printf(csv, *c == '"' ? "%c\"" : "%c", *c);
    buffer_printf(csv, "\",%s", result->engine);
    for (int i = 0; i < FIGURE_COUNT; i++)
        buffer_printf(csv, ",%s",
                      result->figures[i] > 0 && isfinite(result->figures[i])
                          ? label_printf("%.8g", result->figures[i]).text
                          : "");
}

static const cJSON *at_path(const cJSON *object, const char *path)
{
    for (size_t length; object && (length = strcspn(path, ".")) > 0;
         path += length + (path[length] == '.'))
        object = json_member(object, label_printf("%.*s", (int)length, path).text);
    return object;
}

static double number_at(const cJSON *object, const char *path)
{
    return cJSON_GetNumberValue(at_path(object, path));
}

static const char *model_of(const cJSON *object)
{
    const cJSON *const places[] = {
        at_path(object, "model_id"), at_path(object, "server_info.model_path"),
        cJSON_GetArrayItem(at_path(object, "input_config.endpoint.model_names"), 0)};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (cJSON_IsString(places[i]))
            return places[i]->valuestring;
    return "";
}

static void add_json(const cJSON *object, struct buffer *csv)
{
    struct result result = {
        model_of(object),
        text_starts_with(json_text_or(object, "backend", ""), "sglang") ? "sglang" : ""};
    double *values = result.figures;
    double completed = number_at(object, "completed");
    for (int i = 0; i < FIGURE_COUNT; i++) {
        values[i] = NAN;
        for (size_t p = 0;
             isnan(values[i]) && p < COUNT_OF(figures[i].paths) && figures[i].paths[p]; p++)
            values[i] = number_at(object, figures[i].paths[p]);
    }
    if (completed > 0) {
        values[FIGURE_INPUT] = number_at(object, "total_input_tokens") / completed;
        values[FIGURE_OUTPUT] = number_at(object, "total_output_tokens") / completed;
        /* With no limit and no rate, every request was sent at once. */
        if (!(values[FIGURE_CONCURRENCY] <= completed) && !(values[FIGURE_RATE] > 0))
            values[FIGURE_CONCURRENCY] = completed;
    }
    add_result(&result, csv);
}

static bool read_document(const char *file, const char *text, struct buffer *csv, struct error *err)
{
    struct arena arena = {0};
    struct json_document document;
    bool ok = json_open(&document, file, json_without_python_numbers(text, &arena), err);
    if (ok && !at_path(document.root, "output_throughput") &&
        !at_path(document.root, "output_token_throughput"))
        ok = error_at(err, file, 0, "has a result with no output_throughput");
    if (ok)
        add_json(document.root, csv);
    json_close(&document);
    arena_free(&arena);
    return ok;
}

/* A tool that appends to its file puts a result on each line. */
static bool read_json(const char *file, const char *text, struct buffer *csv, struct error *err)
{
    const char *second = strstr(text, "\n{");
    if (!second)
        return read_document(file, text, csv, err);
    bool ok = true;
    for (long line = 1; ok && *text; line++, text += *text == '\n') {
        struct buffer one = {0};
        buffer_add(&one, text, strcspn(text, "\n"));
        text += one.length;
        ok = !text_trim(one.bytes)[0] || read_document(file, one.bytes, csv, err);
        err->row = ok ? err->row : line;
        buffer_free(&one);
    }
    return ok;
}

/* aiperf's tables have a metric in each row, and its mean or value in the next cell. */
static bool read_aiperf(const char *file, const char *text, struct buffer *csv, struct error *err)
{
    struct grid grid = {0};
    struct result result = {"", ""};
    bool ok = grid_parse(&grid, text, strlen(text), text[strcspn(text, ",;\t")], err);
    if (!ok)
        error_locate(err, file, err->row, NULL);
    for (int i = 0; i < FIGURE_COUNT; i++) {
        result.figures[i] = NAN;
        for (size_t r = 0; ok && figures[i].aiperf_metric && r < grid.count; r++) {
            struct decimal value;
            if (!text_same_name(grid_cell(&grid.items[r], 0), figures[i].aiperf_metric))
                continue;
            ok = decimal_parse(grid_cell(&grid.items[r], 1), DECIMAL_LIKELY_POINT, &value, err);
            if (ok)
                result.figures[i] = decimal_value(value);
            else
                error_locate(err, file, grid.items[r].number, figures[i].aiperf_metric);
        }
    }
    if (ok)
        add_result(&result, csv);
    grid_free(&grid);
    return ok;
}

bool tool_results_read(const char *file, const char *text, struct buffer *csv, struct error *err)
{
    text += strspn(text, " \r\n\t");
    if (text[0] == '{' &&
        (strstr(text, "\"output_throughput\"") || strstr(text, "\"output_token_throughput\"")))
        return read_json(file, text, csv, err);
    return !text_starts_with(text + (text[0] == '"'), "Metric") ||
           read_aiperf(file, text, csv, err);
}
