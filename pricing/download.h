/* The only code that touches the network, and the only user of libcurl. It sends a GET for the
 * address that it is given and nothing else. Proxies come from the usual variables. */
#ifndef PRICING_DOWNLOAD_H
#define PRICING_DOWNLOAD_H

#include "base/io/input.h"

struct download_options {
    int timeout_s; /* to connect, and for a transfer that has stalled */
    int retries;
    struct progress *progress; /* may be NULL */
};

/* Start from {.options = ...}, and end with downloader_close. It keeps connections open. */
struct downloader {
    struct download_options options;
    const char *secret; /* may be NULL; a server's message that holds it is not shown */
    void *curl;
};

/* Fetches JSON into a scratch file and opens that as `name`, which is also what errors show: `url`
 * may hold a key. Call input_close whatever this returns. */
bool download(struct downloader *downloader, const char *url, const char *name, struct input *out,
              struct error *err);
void downloader_close(struct downloader *downloader);
/* Adds `text` to an address, with each byte but letters, digits and `kept` as %XX. */
void download_escape(struct buffer *url, const char *text, const char *kept);

#endif
