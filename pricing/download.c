#include "pricing/download.h"

#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/io/bounds.h"
#include "base/io/file.h"
#include "base/io/json.h"
#include "base/text/number.h"
#include "base/version.h"

enum { MAX_WAIT_S = 300, MAX_REDIRECTS = 5, LOOKS_PER_S = 10, THROTTLED_WAIT_S = 60 };
enum { MAX_COMPLAINT_BYTES = 4096 };

/* What the head of a reply says. */
struct head {
    long status;
    int64_t length; /* of the whole file; 0 if unknown */
    int64_t offset; /* at which a partial reply starts */
    bool is_encoded;
    int wait_s;
    struct label version; /* its ETag, or else its date */
};

struct transfer {
    const struct download_options *options;
    const char *name;
    int descriptor;
    int64_t bytes;
    char first_byte;
    char last_byte; /* that is not white space */
    struct error *err;
    const char *secret;
    struct head head;
    struct head whole; /* of the reply with which the file began */
    bool has_data;
    struct buffer complaint; /* the body of an error */
};

static const char *value_of(const char *line, const char *name)
{
    const char *colon = line + strlen(name);
    return text_starts_with(line, name) && *colon == ':' ? colon + 1 + strspn(colon + 1, " ")
                                                         : NULL;
}

/* Azure has a header of its own for the time to wait. */
static size_t on_header(const char *bytes, size_t size, size_t count, void *context)
{
    struct head *head = &((struct transfer *)context)->head;
    struct label line = label_printf("%.*s", (int)(size * count), bytes);
    const char *text = text_trim(line.text);
    const char *wait = value_of(text, "x-ms-ratelimit-retailprices-retry-after");
    const char *range = value_of(text, "content-range");
    const char *version = value_of(text, head->version.text[0] ? "etag" : "last-modified");
    version = version ? version : value_of(text, "etag");
    if (text_starts_with(text, "HTTP/") && strchr(text, ' '))
        *head = (struct head){strtol(strchr(text, ' '), NULL, 10)};
    if (wait)
        head->wait_s = (int)double_max(1, double_min(strtod(wait, NULL), 1e6));
    if (range && strchr(range, '/')) {
        head->offset = strtoll(range + strcspn(range, "0123456789"), NULL, 10);
        head->length = strtoll(strchr(range, '/') + 1, NULL, 10);
    } else if (head->status == 200 && value_of(text, "content-length")) {
        head->length = strtoll(value_of(text, "content-length"), NULL, 10);
    }
    head->is_encoded |= value_of(text, "content-encoding") != NULL;
    head->version = version ? label_printf("%s", version) : head->version;
    return size * count;
}

static bool start_afresh(struct transfer *t)
{
    t->bytes = 0;
    t->first_byte = t->last_byte = '\0';
    t->whole = (struct head){0};
    return (ftruncate(t->descriptor, 0) == 0 && lseek(t->descriptor, 0, SEEK_SET) == 0) ||
           error_set(t->err, "cannot empty a scratch file");
}

/* Whether a partial reply carries on the same file from where it was cut. */
static bool carries_on(const struct transfer *t)
{
    return t->head.status == 206 && t->head.offset == t->bytes &&
           t->head.length == t->whole.length && !t->head.is_encoded &&
           (!t->head.version.text[0] || text_equal(t->head.version.text, t->whole.version.text));
}

static size_t on_data(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *t = context;
    size_t length = size * count;
    size_t end = length;
    if (t->head.status >= 300) {
        buffer_add(&t->complaint, bytes, length);
        return t->complaint.length < MAX_COMPLAINT_BYTES ? length : 0;
    }
    if (!t->has_data && !carries_on(t)) {
        if (!start_afresh(t) || t->head.status != 200)
            return 0;
        t->whole = t->head;
    }
    t->has_data = true;
    while (end && strchr(" \t\r\n", bytes[end - 1]))
        end--;
    if (end && !t->first_byte)
        t->first_byte = bytes[0];
    if (end)
        t->last_byte = bytes[end - 1];
    bool ok = ((t->bytes += (int64_t)length) <= MAX_STREAMED_BYTES ||
               error_set(t->err, "%s", bound_on_size("the reply", MAX_STREAMED_BYTES).text)) &&
              file_write_all(t->descriptor, bytes, length, t->err);
    return ok ? length : 0;
}

static int on_progress(void *context, curl_off_t total, curl_off_t done, curl_off_t to_send,
                       curl_off_t sent)
{
    const struct transfer *t = context;
    struct progress *progress = t->options->progress;
    (void)to_send, (void)sent;
    return progress && !progress->report(progress, t->name, done, total);
}

static void set_up(CURL *curl, const char *url, struct transfer *t)
{
    curl_easy_setopt(curl, CURLOPT_URL, url);
#if LIBCURL_VERSION_NUM >= 0x075500
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                     text_starts_with(url, "https") ? "https" : "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
    curl_easy_setopt(
        curl, CURLOPT_REDIR_PROTOCOLS,
        (long)(CURLPROTO_HTTPS | (text_starts_with(url, "https") ? 0 : CURLPROTO_HTTP)));
#endif
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, t);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)t->options->timeout_s);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)t->options->timeout_s);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "gpuplan/" GPUPLAN_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_data);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, t);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, t);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
}

static bool may_pass(CURLcode code, long status)
{
    static const CURLcode passing[] = {
        CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT, CURLE_PARTIAL_FILE,
        CURLE_GOT_NOTHING,     CURLE_RECV_ERROR,         CURLE_SEND_ERROR,
        CURLE_HTTP2,           CURLE_HTTP2_STREAM,       CURLE_SSL_CONNECT_ERROR};
    for (size_t i = 0; i < COUNT_OF(passing); i++)
        if (code == passing[i])
            return true;
    return code == CURLE_HTTP_RETURNED_ERROR && (status == 408 || status == 429 || status >= 500);
}

enum outcome { FETCHED, WORTH_RETRYING, FAILED };

/* The message of an error in JSON, or the start of one in plain text. */
static struct label complaint_of(const struct transfer *t)
{
    const char *body = buffer_text(&t->complaint);
    cJSON *json = cJSON_Parse(body);
    const cJSON *inner = cJSON_GetObjectItem(json, "error");
    const char *message =
        cJSON_GetStringValue(cJSON_GetObjectItem(cJSON_IsObject(inner) ? inner : json, "message"));
    message = message ? message : cJSON_GetStringValue(inner);
    message = message ? message : json || strchr("<{", body[0]) ? "" : body;
    bool is_shown =
        message[0] && text_is_utf8(message) && !(t->secret && strstr(message, t->secret));
    struct label said = is_shown ? label_printf(": %s", message) : (struct label){""};
    text_make_printable(said.text);
    cJSON_Delete(json);
    return said;
}

/* A file that was cut is asked for from there on, if it came as plain bytes of a known length. */
static enum outcome attempt(CURL *curl, struct transfer *t)
{
    bool resumes = t->bytes > 0 && t->bytes < t->whole.length && !t->whole.is_encoded;
    curl_easy_setopt(curl, CURLOPT_RANGE,
                     resumes ? label_printf("%lld-", (long long)t->bytes).text : NULL);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, resumes ? NULL : "");
    t->head = (struct head){0};
    t->has_data = false;
    t->complaint.length = 0;
    CURLcode code = curl_easy_perform(curl);
    long status = t->head.status == 206 ? 200 : t->head.status;
    /* A reply with no stated length just stops, so its last byte has to tell. */
    bool is_open = (t->first_byte == '{' || t->first_byte == '[') && !strchr("}]", t->last_byte);
    bool is_stale = resumes && !t->has_data && (t->head.status == 206 || status == 416);
    if (is_stale || (code == CURLE_OK && status == 200 && (!t->has_data || is_open)))
        code = CURLE_PARTIAL_FILE;
    else if (status >= 400 || (code == CURLE_OK && status != 200))
        code = CURLE_HTTP_RETURNED_ERROR;
    if (code == CURLE_OK)
        return FETCHED;
    t->whole.length = is_stale ? 0 : t->whole.length;
    if (code == CURLE_HTTP_RETURNED_ERROR)
        error_fill(t->err, "", 0, "the server answered with HTTP status %ld%s", status,
                   t->complaint.length ? complaint_of(t).text : "");
    else if (code != CURLE_WRITE_ERROR)
        error_fill(t->err, "", 0, "%s",
                   code == CURLE_PARTIAL_FILE ? "the reply was cut off" : curl_easy_strerror(code));
    return may_pass(code, status) ? WORTH_RETRYING : FAILED;
}

/* False if the work is cancelled meanwhile. */
static bool pause_for(struct transfer *t, int seconds)
{
    for (int i = 0; i < seconds * LOOKS_PER_S; i++) {
        if (on_progress(t, 0, 0, 0, 0))
            return error_set(t->err, "cancelled");
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / LOOKS_PER_S}, NULL);
    }
    return true;
}

/* Waits 1, 2, 4... seconds between tries, or as long as the server asks. One that throttles and
 * does not say gets a minute. */
static bool fetch(CURL *curl, struct transfer *t)
{
    for (int tries = 1;; tries++) {
        curl_off_t asked_s = 0;
        enum outcome outcome = attempt(curl, t);
        if (outcome != WORTH_RETRYING)
            return outcome == FETCHED;
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &asked_s);
        asked_s = asked_s > t->head.wait_s ? asked_s : t->head.wait_s;
        asked_s = !asked_s && t->head.status == 429 ? THROTTLED_WAIT_S : asked_s;
        if (asked_s > MAX_WAIT_S)
            return error_set(t->err, "%s, and asks for a wait of %s; try again then", t->err->cause,
                             number_of((double)asked_s / 60, "minute").text);
        if (tries > t->options->retries)
            return error_set(t->err, "%s (tried %s)", t->err->cause, number_of(tries, "time").text);
        if (!pause_for(t, int_max(asked_s > 0 ? (int)asked_s : 0, 1 << int_min(tries - 1, 6))))
            return false;
    }
}

bool download(struct downloader *downloader, const char *url, const char *name, struct input *out,
              struct error *err)
{
    struct transfer t = {
        .options = &downloader->options, .name = name, .err = err, .secret = downloader->secret};
    *out = (struct input){0};
    if (!downloader->curl && !(downloader->curl = curl_easy_init()))
        return error_at(err, name, 0, "cannot start libcurl");
    if (!file_open_scratch(&t.descriptor, err))
        return false;
    set_up(downloader->curl, url, &t);
    bool ok = fetch(downloader->curl, &t);
    buffer_free(&t.complaint);
    if (ok)
        return input_adopt(out, name, t.descriptor, err);
    close(t.descriptor);
    error_locate(err, name, 0, NULL);
    return false;
}

void downloader_close(struct downloader *downloader)
{
    if (downloader->curl)
        curl_easy_cleanup(downloader->curl);
    downloader->curl = NULL;
}

void download_escape(struct buffer *url, const char *text, const char *kept)
{
    for (; *text; text++) {
        bool is_plain =
            (*text >= '0' && *text <= '9') || ((*text | 0x20) >= 'a' && (*text | 0x20) <= 'z');
        if (is_plain || strchr(kept, *text))
            buffer_add(url, text, 1);
        else
            buffer_printf(url, "%%%02X", (unsigned char)*text);
    }
}
