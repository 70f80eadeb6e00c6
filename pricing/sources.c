#include "pricing/sources.h"

#include <string.h>

#include "pricing/feeds/feed.h"

enum { MAX_PAGES = 2000 };

struct fetcher {
    const struct update_request *request;
    struct batch *batch;
    const char *origin;
    struct downloader downloader;
};

/* Every address is on the source's own host, whatever a reply names. What is shown has no query. */
static bool open_path(struct fetcher *f, const char *path, struct input *input, struct error *err)
{
    struct buffer url = {0};
    buffer_printf(&url, "%s", f->origin);
    download_escape(&url, path, "/?&=$%-._~:+,()'");
    const char *name = arena_text(&f->batch->arena, url.bytes, strcspn(url.bytes, "?"));
    bool ok = download(&f->downloader, url.bytes, name, input, err);
    buffer_free(&url);
    return ok;
}

static bool read_path(struct fetcher *f, const char *path, struct error *err)
{
    struct input input;
    bool ok = open_path(f, path, &input, err) && batch_read_feed(f->batch, &input, err);
    input_close(&input);
    return ok;
}

static bool fetch_aws_offers(struct fetcher *f, const char *region, struct error *err)
{
    return read_path(
        f,
        arena_printf(&f->batch->arena, "/offers/v1.0/aws/AmazonEC2/current/%s/index.json", region),
        err);
}

struct index_reader {
    struct json_reader reader;
    struct batch *batch;
    const char *region;
    const char *path;
};

static bool take_version(struct json_reader *reader, const struct node *node, struct error *err)
{
    struct index_reader *r = (struct index_reader *)reader;
    (void)err;
    if (text_equal(node_text(node, "regionCode"), r->region))
        r->path = batch_text(r->batch, node_text(node, "versionUrl"));
    return true;
}

static bool fetch_aws_savings(struct fetcher *f, const char *region, struct error *err)
{
    static const struct json_route route = {{"regions", "*"}, take_version};
    struct index_reader r = {{&route, 1}, f->batch, region, ""};
    struct input input;
    bool ok = open_path(f, "/savingsPlan/v1.0/aws/AWSComputeSavingsPlan/current/region_index.json",
                        &input, err) &&
              json_stream(&input, &r.reader, err) &&
              (r.path[0] == '/' || error_at(err, input.name, 0, "it lists no file for %s", region));
    input_close(&input);
    return ok && read_path(f, r.path, err);
}

static bool fetch_aws_spot(struct fetcher *f, const char *region, struct error *err)
{
    (void)region;
    return read_path(f, "/spot.json", err);
}

static bool fetch_aws_advisor(struct fetcher *f, const char *region, struct error *err)
{
    (void)region;
    return read_path(f, "/spot-advisor-data.json", err);
}

static bool fetch_oci(struct fetcher *f, const char *region, struct error *err)
{
    (void)region;
    return read_path(f, "/pls/apex/cetools/api/v1/products/?currencyCode=USD", err);
}

static bool fetch_neoclouds(struct fetcher *f, const char *region, struct error *err)
{
    (void)region;
    return read_path(f, "/adriannutiu/gpu-rental-prices/main/data/latest.json", err);
}

/* A page names the next by a link, or by a token to add to the first page's path. */
static const char *next_path(struct fetcher *f, const char *first, const char *next)
{
    const char *host = strstr(next, "://");
    struct buffer path = {0};
    if (host)
        return strchr(host + 3, '/') ? strchr(host + 3, '/') : "/";
    buffer_printf(&path, "%s&pageToken=", first);
    download_escape(&path, next, "-._~");
    return buffer_finish(&path, &f->batch->arena);
}

static bool read_pages(struct fetcher *f, const char *first, struct error *err)
{
    struct batch *batch = f->batch;
    const char *path = first;
    for (int page = 0; page < MAX_PAGES && batch_is_first(batch, "fetched", path); page++) {
        size_t before = batch->pages.count;
        if (!read_path(f, path, err))
            return false;
        const char *next =
            batch->pages.count > before ? batch->pages.items[batch->pages.count - 1].next : "";
        if (!next[0])
            return true;
        path = next_path(f, first, next);
    }
    return error_at(err, batch_file(batch)->name, 0, "its pages never end");
}

/* Its accelerators are all in the N series. A walk of the whole list is throttled, and loses rows.
 */
static bool fetch_azure(struct fetcher *f, const char *region, struct error *err)
{
    return read_pages(
        f,
        arena_printf(&f->batch->arena,
                     "/api/retail/prices?api-version=2023-01-01-preview&$filter="
                     "serviceName eq 'Virtual Machines' and armRegionName eq '%s' and "
                     "contains(armSkuName,'Standard_N')",
                     region),
        err);
}

static bool fetch_gcp(struct fetcher *f, const char *region, struct error *err)
{
    struct buffer path = {0};
    (void)region;
    buffer_printf(&path, "/v1/services/6F81-5844-456A/skus?currencyCode=USD");
    if (!f->request->mirror) { /* the key is for Google alone */
        buffer_printf(&path, "&key=");
        download_escape(&path, f->request->gcp_key, "-._~");
    }
    return read_pages(f, buffer_finish(&path, &f->batch->arena), err);
}

#define AWS_PRICING "https://pricing.us-east-1.amazonaws.com"
#define AWS_REGIONS "us-east-1,us-east-2,us-west-2"

const struct price_source price_sources[] = {
    {"aws-offers", "aws", AWS_PRICING, AWS_REGIONS, fetch_aws_offers},
    {"aws-savings-plans", "aws", AWS_PRICING, AWS_REGIONS, fetch_aws_savings},
    {"aws-spot", "aws", "https://website.spot.ec2.aws.a2z.com", NULL, fetch_aws_spot},
    {"aws-spot-advisor", "aws", "https://spot-bid-advisor.s3.amazonaws.com", NULL,
     fetch_aws_advisor},
    {"azure", "azure", "https://prices.azure.com",
     "eastus,eastus2,westus2,westus3,westeurope,swedencentral", fetch_azure},
    {"gcp", "gcp", "https://cloudbilling.googleapis.com", NULL, fetch_gcp},
    {"oci", "oci", "https://apexapps.oracle.com", NULL, fetch_oci},
    {"gpurentalprices", "neoclouds", "https://raw.githubusercontent.com", NULL, fetch_neoclouds},
    {0},
};

/* Azure's regions have no hyphen, Google's one, and AWS's more. */
static void list_regions(const struct price_source *source, const struct update_request *request,
                         struct lines *out)
{
    const char *names = request->regions ? request->regions : source->usual_regions;
    for (size_t length; *(names += strspn(names, ", ")); names += length) {
        length = strcspn(names, ", ");
        struct label region = label_printf("%.*s", (int)length, names);
        const char *hyphen = strchr(region.text, '-');
        bool is_own =
            text_equal(source->provider, "aws") ? hyphen != strrchr(region.text, '-') : !hyphen;
        if (is_own && strspn(names, "abcdefghijklmnopqrstuvwxyz0123456789-") >= length)
            lines_add_once(out, "%s", region.text);
    }
}

const char *source_skipped_because(const struct price_source *source,
                                   const struct update_request *request)
{
    struct lines regions = {0};
    if (source->fetch == fetch_gcp && !request->gcp_key)
        return "set " GCP_KEY_VARIABLE " to a key for the Cloud Billing API";
    if (!source->usual_regions)
        return NULL;
    list_regions(source, request, &regions);
    size_t count = regions.count;
    lines_free(&regions);
    return count ? NULL : "--region names none of its regions";
}

bool source_fetch(const struct price_source *source, const struct update_request *request,
                  struct batch *batch, struct error *err)
{
    const char *origin = request->mirror ? request->mirror : source->origin;
    struct fetcher f = {
        request,
        batch,
        arena_text(&batch->arena, origin, strlen(origin) - text_ends_with(origin, "/")),
        {.options = request->download, .secret = request->gcp_key}};
    struct lines regions = {0};
    bool ok = true;
    if (source->usual_regions)
        list_regions(source, request, &regions);
    else
        lines_add(&regions, "all");
    for (size_t i = 0; ok && i < regions.count; i++)
        ok = source->fetch(&f, regions.items[i], err);
    downloader_close(&f.downloader);
    lines_free(&regions);
    return ok;
}
