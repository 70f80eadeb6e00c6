#include "tools/bench/made_up.h"

#include <stdio.h>

#include "planner/plan/scenario.h"

static void write_workload(FILE *file, int number, int months)
{
    static const char *const models[] = {"llama-3.1-70b", "qwen3-32b", "llama-3.1-8b"};
    const char *model = models[number % 3];
    if (number % 2 == 0)
        fprintf(file,
                "{\"name\": \"t%d\", \"kind\": \"training\", \"model\": \"%s\", \"tokens\": "
                "\"%dB\", \"deadline_days\": 28, \"start_month\": %d, \"runs\": %d, "
                "\"every_months\": 3}",
                number, model, 20 + 10 * number, 1 + number % 3, months / 3);
    else
        fprintf(file,
                "{\"name\": \"s%d\", \"kind\": \"serving\", \"model\": \"%s\", \"weights\": "
                "\"fp8\", \"peak_requests_per_s\": %d, \"traffic\": \"%s\", "
                "\"growth_per_month\": 0.02}",
                number, model, 20 + 7 * number, number % 4 == 1 ? "code" : "chat");
}

bool made_up_plan(const char *path, int workloads, int months)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fprintf(file, "{\"horizon_months\": %d, \"workloads\": [", months);
    for (int i = 0; i < workloads; i++) {
        fputs(i ? ",\n" : "\n", file);
        write_workload(file, i, months);
    }
    fputs("]}\n", file);
    return fclose(file) == 0;
}

bool made_up_week(const char *path, double growth_per_month)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fprintf(file,
            "{\"horizon_months\": 24, \"workloads\": [{\"kind\": \"serving\", \"model\": "
            "\"llama-3.1-70b\", \"weights\": \"fp8\", \"peak_requests_per_s\": 50, "
            "\"input_tokens\": 2048, \"output_tokens\": 512, \"ttft_ms\": 1000, \"tpot_ms\": 33, "
            "\"growth_per_month\": %g, \"hourly_traffic\": [",
            growth_per_month);
    for (int hour = 0; hour < HOURS_PER_WEEK; hour++)
        fprintf(file, "%s%d", hour ? ", " : "", 100 + hour * 379 % 900);
    fputs("]}]}\n", file);
    return fclose(file) == 0;
}

/* From 800 to 1,199, in no order. */
static int scattered_per_mille(int number)
{
    return 800 + number % 400 * 319 % 400;
}

bool made_up_quotes(const char *path, int count)
{
    static const struct {
        const char *name;
        double usd_per_gpu_hour;
    } chips[] = {{"a100-80", 1.6}, {"h100", 2.9}, {"h200", 3.4}, {"b200", 5.2}, {"b300", 6.0}};
    static const struct {
        int months;
        double price_share;
    } terms[] = {{6, 1.15}, {12, 1}, {24, 0.92}, {36, 0.82}};
    static const char *const max_instances[] = {"", "16", "64"};
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("provider,chip,chips_per_instance,network_gbps_per_gpu,term_months,usd_per_hour,"
          "min_instances,max_instances,prepay_share\n",
          file);
    for (int i = 0; i < count; i++) {
        int chip = i % (int)COUNT_OF(chips);
        int term = i % (int)COUNT_OF(terms);
        double usd_per_hour = 8 * chips[chip].usd_per_gpu_hour * terms[term].price_share *
                              scattered_per_mille(i) / 1000;
        fprintf(file, "vendor-%d,%s,8,400,%d,%.2f,%d,%s,0.%d\n", 1 + i / 10, chips[chip].name,
                terms[term].months, usd_per_hour, 1 + i % 7, max_instances[i % 3], i / 3 % 4);
    }
    return fclose(file) == 0;
}

bool made_up_list_prices(const char *path, const struct catalog *catalog, int count)
{
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("origin,provider,instance,region,purchase,term_months,usd_per_hour\n", file);
    int written = 0;
    for (size_t i = 0; written < count; i++) {
        const struct offer *offer = &catalog->offers.items[i % catalog->offers.count];
        if (offer->purchase == PURCHASE_OWNED || offer->origin == ORIGIN_ESTIMATE)
            continue;
        int64_t micros = money_scale(offer->hourly_micros, scattered_per_mille(written++), 1000);
        fprintf(file, "feed,%s,%s,%s_%zu,%s,%d,%s\n", offer->provider, offer->instance,
                offer->region, i / catalog->offers.count, purchase_names[offer->purchase],
                int_max(0, offer->term_months), money_micros_plain(micros).text);
    }
    return fclose(file) == 0;
}

bool made_up_log(const char *path, int requests)
{
    const int64_t week_ms = 1000LL * HOURS_PER_WEEK * (int64_t)SECONDS_PER_HOUR;
    FILE *file = fopen(path, "w");
    if (!file)
        return false;
    fputs("timestamp,prompt_tokens,completion_tokens\n", file);
    for (int64_t i = 0; i < requests; i++)
        fprintf(file, "%lld,%d,%d\n", 1796601600000LL + (long long)(i * week_ms / requests),
                100 + (int)(i % 1900), 10 + (int)(i % 490));
    return fclose(file) == 0;
}
