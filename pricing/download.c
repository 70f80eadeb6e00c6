#include "pricing/download.h"

#include <curl/curl.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/io/bounds.h"
#include "base/io/file.h"
#include "base/text/number.h"
#include "base/version.h"

enum { MAX_WAIT_S = 300, MAX_REDIRECTS = 5, LOOKS_PER_S = 10 };

struct transfer {
    const struct download_options *options;
    const char *name;
    int descriptor;
    int64_t bytes;
    char first_byte;
    char last_byte; /* that is not white space */
    struct error *err;
};

static size_t on_data(const char *bytes, size_t size, size_t count, void *context)
{
    struct transfer *t = context;
    size_t length = size * count;
    size_t end = length;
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
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MAX_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)t->options->timeout_s);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)t->options->timeout_s);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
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

static enum outcome attempt(CURL *curl, struct transfer *t)
{
    long status = 0;
    t->bytes = 0;
    t->first_byte = t->last_byte = '\0';
    if (ftruncate(t->descriptor, 0) != 0 || lseek(t->descriptor, 0, SEEK_SET) != 0) {
        error_fill(t->err, "", 0, "cannot empty a scratch file");
        return FAILED;
    }
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    /* A reply with no stated length just stops, so its last byte has to tell. */
    bool is_open = (t->first_byte == '{' || t->first_byte == '[') && !strchr("}]", t->last_byte);
    if (code == CURLE_OK && status == 200 && (!t->bytes || is_open))
        code = CURLE_PARTIAL_FILE;
    if (code == CURLE_OK && status == 200)
        return FETCHED;
    if (code == CURLE_OK || code == CURLE_HTTP_RETURNED_ERROR)
        error_fill(t->err, "", 0, "the server answered with HTTP status %ld", status);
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

/* Waits 1, 2, 4... seconds between tries, or as long as the server asks. */
static bool fetch(CURL *curl, struct transfer *t)
{
    for (int tries = 1;; tries++) {
        curl_off_t asked_s = 0;
        enum outcome outcome = attempt(curl, t);
        if (outcome != WORTH_RETRYING)
            return outcome == FETCHED;
        curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &asked_s);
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
    struct transfer t = {.options = &downloader->options, .name = name, .err = err};
    *out = (struct input){0};
    if (!downloader->curl && !(downloader->curl = curl_easy_init()))
        return error_at(err, name, 0, "cannot start libcurl");
    if (!file_open_scratch(&t.descriptor, err))
        return false;
    set_up(downloader->curl, url, &t);
    if (fetch(downloader->curl, &t))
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
