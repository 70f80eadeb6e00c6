/* Tells a file's format from how it starts, and hands it to that format's reader. */
#include <string.h>

#include "base/io/file.h"
#include "base/sheet/tables.h"
#include "pricing/batch/names.h"
#include "pricing/feeds/aws.h"
#include "pricing/feeds/gcp.h"
#include "pricing/import.h"
#include "pricing/quotes/sheets.h"

static const struct feed_format {
    bool is_json;
    const char *signs[2]; /* all are in the first piece of the file */
    const char *name;
    feed_reader *read; /* if NULL, `name` says why it holds no prices */
} formats[] = {
    {true, {"\"PriceList\""}, "AWS get-products", aws_read_products},
    {true,
     {"\"versionUrl\""},
     "is an index of AWS's price files; import the file that a versionUrl names"},
    {true,
     {"\"currentVersionUrl\""},
     "is an index of AWS's price files; import a file that it names"},
    {true, {"\"products\"", "SavingsPlans\""}, "AWS Savings Plans", aws_read_savings_json},
    {true, {"\"savingsPlan\"", "\"discountedRate\""}, "AWS Savings Plans", aws_read_savings_json},
    {true, {"\"offerCode\"", "\"products\""}, "AWS offer file", aws_read_offer_json},
    {true, {"\"products\"", "\"productFamily\""}, "AWS offer file", aws_read_offer_json},
    {true, {"\"product", "offerTermCode"}, "AWS get-products", aws_read_products},
    {true, {"\"SpotPriceHistory\""}, "AWS spot history", aws_read_spot_history},
    {true, {"\"SpotPrice\"", "\"Timestamp\""}, "AWS spot history", aws_read_spot_history},
    {true, {"\"CapacityBlockOffering"}, "AWS Capacity Block offerings", aws_read_block_offerings},
    {true,
     {"\"CapacityBlockDurationHours\""},
     "AWS Capacity Block offerings",
     aws_read_block_offerings},
    {true,
     {"\"instance_types\"", "\"hourly_rate_usd\""},
     "AWS Capacity Block rates",
     aws_read_web_file},
    {true, {"\"instance_types\"", "\"ram_gb\""}, "AWS Spot Advisor", aws_read_spot_advisor},
    {true, {"\"spot_advisor\""}, "AWS Spot Advisor", aws_read_spot_advisor},
    {true, {"\"valueColumns\""}, "AWS spot price file", aws_read_web_file},
    {true, {"\"regions\"", "\"Instance Type\""}, "AWS on-demand price file", aws_read_web_file},
    {true, {"\"retailPrice\""}, "Azure Retail Prices", azure_read},
    {true, {"\"BillingCurrency\"", "\"Items\""}, "Azure Retail Prices", azure_read},
    {true, {"\"skus\""}, "GCP Billing Catalog", gcp_read},
    {true, {"\"pricingExpression\""}, "GCP Billing Catalog", gcp_read},
    {true, {"\"partNumber\"", "\"currencyCodeLocalizations\""}, "OCI price list", oci_read},
    {true, {"\"usd_hr\"", "\"gpu\""}, "gpurentalprices.com (CC BY 4.0)", gpurentalprices_read},
    {true, {"\"workloads\"", "\"kind\""}, "is a scenario, not prices; `gpuplan rank` takes it"},
    {false, {"DiscountedRate", "DiscountedUsageType"}, "AWS Savings Plans", aws_read_savings_csv},
    {false, {"OfferTermCode", "PricePerUnit"}, "AWS offer file", aws_read_offer_csv},
    {false, {"AcceleratorName", "InstanceType"}, "SkyPilot catalog", skypilot_read},
    {false, {"instance_name", "gpu_count"}, "gpuhunt catalog", gpuhunt_read},
    {false, {"GPU Model", "Inference Single GPU"}, "CoreWeave price table", coreweave_read},
    {false,
     {"On-Demand Price (Per Hour)", "System RAM (GB)"},
     "CoreWeave price table",
     coreweave_read},
    {false, {"BilledCost", "ChargePeriodStart"}, "is a FOCUS bill, not a price list"},
    {false,
     {"<html", "</head>"},
     "is a web page; copy its table into a spreadsheet, and import that"},
};

static const struct feed_format *find_format(const struct input *input)
{
    bool is_json = json_starts(input->piece.bytes);
    for (const struct feed_format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (format->is_json == is_json && strstr(input->piece.bytes, format->signs[0]) &&
            (!format->signs[1] || strstr(input->piece.bytes, format->signs[1])))
            return format;
    return NULL;
}

struct batch_guard {
    struct input_guard guard;
    const struct batch *batch;
};

static bool has_room(const struct input_guard *guard, struct error *err)
{
    return batch_check_size(((const struct batch_guard *)guard)->batch, err);
}

static bool read_feed(struct batch *batch, const struct feed_format *format, struct input *input,
                      struct error *err)
{
    struct batch_file *file = batch_begin_file(batch, input->name, input->changed_on);
    const char *origin = strstr(input->name, "://") ? input->name : file_base_name(input->name);
    file->format = format->name;
    file->source =
        arena_printf(&batch->arena, "%s, from %s", format->name,
                     text_equal(origin, "-") ? "standard input" : batch_text(batch, origin));
    if (!format->read)
        return error_at(err, input->name, 0, "%s", format->name);
    struct batch_guard guard = {{has_room}, batch};
    input->guard = &guard.guard;
    bool ok = format->read(batch, input, err) && batch_check_size(batch, err);
    input->guard = NULL;
    return ok;
}

static bool read_unpacked(struct batch *batch, struct input *input, struct error *err)
{
    const struct feed_format *format = find_format(input);
    const char *provider = batch->options->provider;
    if (format && format->read == coreweave_read && provider &&
        !text_equal(names_provider(&batch->names, provider), "coreweave"))
        format = NULL; /* another vendor's sheet, under the same headings */
    input->progress = batch->options->progress;
    return format ? read_feed(batch, format, input, err) : sheets_read(batch, input, err);
}

/* Such as gpuhunt's catalog.zip, whose member is named for the provider. */
static bool read_members(struct batch *batch, const struct archive *archive, struct error *err)
{
    bool ok = true;
    size_t read = 0;
    const char *member;
    for (size_t i = 0; ok && (member = archive_member(archive, i)); i++) {
        if (text_starts_with(member, "__MACOSX") ||
            !(text_ends_with(member, ".csv") || text_ends_with(member, ".tsv") ||
              text_ends_with(member, ".json")))
            continue;
        struct input input;
        ok = archive_unpack(archive, member,
                            arena_printf(&batch->arena, "%s/%s", archive->name, member), &input,
                            err) &&
             read_unpacked(batch, &input, err);
        input_close(&input);
        read++;
    }
    return ok && (read || error_at(err, archive->name, 0,
                                   "is not an .xlsx workbook, and holds no CSV or "
                                   "JSON file; save it as one of those"));
}

static bool read_any(struct batch *batch, struct input *input, struct error *err)
{
    if (!input_is_zip(input))
        return read_unpacked(batch, input, err);
    struct archive archive;
    bool ok = archive_open(&archive, input, err) &&
              (tables_is_workbook(&archive)
                   ? sheets_read_workbook(batch, &archive, input->changed_on, err)
                   : read_members(batch, &archive, err));
    archive_close(&archive);
    return ok;
}

bool batch_read_path(struct batch *batch, const char *path, struct error *err)
{
    struct input input;
    bool ok = input_open(&input, path, err) && read_any(batch, &input, err);
    input_close(&input);
    return ok;
}

bool batch_read_feed(struct batch *batch, struct input *input, struct error *err)
{
    const struct feed_format *format = find_format(input);
    input->progress = batch->options->progress;
    return format
               ? read_feed(batch, format, input, err)
               : error_at(err, input->name, 0, "the reply is not a price list that gpuplan knows");
}
