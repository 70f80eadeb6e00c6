/* The store's format: the tables of the first release, and the migrations that follow them.
 *
 * A new store is made as the first release made it and then migrated like any other, so old and new
 * stores cannot drift apart. Nothing released is edited: a change is a new row of `migrations`.
 *
 * Catalog tables have the columns of their record types. NULL is a blank. Money is in
 * micro-dollars, dates are days since 1970-01-01, and choices are their names. */
#include "db/schema.h"

#include <unistd.h>

#include "db/backup.h"
#include "db/connection.h"

enum { APPLICATION_ID = 0x47505550 }; /* "GPUP" */
enum { FIRST_FORMAT = 4 };            /* no release wrote a lower one */

/* Ends each catalog table. A row with no import is built in. `identity` is a hash of what the row
 * says, which keeps a second import of it from adding anything. */
#define OWNERSHIP " import_id INTEGER REFERENCES imports (id), identity INTEGER UNIQUE) STRICT;"

static const char *const first_format[] = {
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT;",

    "CREATE TABLE imports (id INTEGER PRIMARY KEY AUTOINCREMENT, file TEXT NOT NULL,"
    " imported_on INTEGER NOT NULL, action TEXT NOT NULL DEFAULT 'import') STRICT;",

    "CREATE TABLE chips (chip TEXT NOT NULL, name TEXT, vendor TEXT NOT NULL,"
    " family TEXT, year INTEGER, memory_gb REAL NOT NULL, usable_memory_gib REAL,"
    " memory_tb_s REAL NOT NULL, tflops_fp32 REAL, tflops_tf32 REAL, tflops_bf16 REAL,"
    " tflops_fp8 REAL, tops_int8 REAL, tflops_fp4 REAL, scale_up TEXT,"
    " scale_up_gb_s_per_direction REAL, scale_up_domain INTEGER, topology TEXT,"
    " tdp_w REAL, mig_slices INTEGER, measured_training TEXT, measured_serving TEXT,"
    " trains INTEGER, as_of INTEGER, source TEXT," OWNERSHIP,

    "CREATE TABLE models (model TEXT NOT NULL, layers INTEGER NOT NULL,"
    " hidden INTEGER NOT NULL, heads INTEGER NOT NULL, kv_heads INTEGER,"
    " head_dim INTEGER, ffn INTEGER, gated INTEGER NOT NULL, vocab INTEGER NOT NULL,"
    " tied INTEGER, experts INTEGER, active_experts INTEGER, expert_ffn INTEGER,"
    " shared_experts INTEGER, dense_layers INTEGER, kv_lora_rank INTEGER,"
    " q_lora_rank INTEGER, qk_rope_dim INTEGER, v_head_dim INTEGER,"
    " sliding_window INTEGER, window_layers INTEGER, total_params REAL, source TEXT," OWNERSHIP,

    "CREATE TABLE instances (provider TEXT NOT NULL, instance TEXT NOT NULL,"
    " chip TEXT NOT NULL, chips INTEGER NOT NULL, vcpus INTEGER, ram_gib REAL,"
    " local_nvme_gb REAL, scale_up_domain INTEGER, network_gbps_total REAL, fabric TEXT,"
    " price_usd_low REAL, price_usd_high REAL, cooling TEXT, source TEXT," OWNERSHIP,

    /* A discount names no machine, so only a discount may leave the chip blank. */
    "CREATE TABLE offers (provider TEXT NOT NULL, instance TEXT, chip TEXT,"
    " chips_per_instance INTEGER CHECK (chips_per_instance > 0), region TEXT,"
    " purchase TEXT, term_months INTEGER, upfront_usd INTEGER, usd_per_hour INTEGER,"
    " as_of INTEGER NOT NULL, source TEXT NOT NULL, name TEXT, variant TEXT,"
    " capacity_guaranteed INTEGER, min_instances INTEGER, step_instances INTEGER,"
    " max_instances INTEGER, max_days INTEGER, prepay_share REAL, credits_usd INTEGER,"
    " support_share REAL, available_from INTEGER, valid_until INTEGER,"
    " scale_up_domain INTEGER, network_gbps_per_gpu REAL, install_usd INTEGER,"
    " power_kw REAL, lead_time_weeks REAL, origin TEXT NOT NULL, id INTEGER,"
    " prepay_due TEXT, prepay_credited TEXT, payment_days INTEGER, ramp TEXT,"
    " price_ramp TEXT, credits_expire TEXT, monthly_fee_usd INTEGER,"
    " setup_fee_usd INTEGER, storage_usd_per_gb_month INTEGER, egress_usd_per_gb INTEGER,"
    " spare_instances INTEGER, spares_billed INTEGER, discount_share REAL,"
    " discount_on TEXT, secondhand INTEGER, sla TEXT, late_delivery TEXT,"
    " exit_rights TEXT, upgrade_rights TEXT, notes TEXT, original_price TEXT,"
    " original_currency TEXT, usd_rate REAL, retired_by INTEGER REFERENCES imports (id),"
    " former_identity INTEGER,"
    " is_old INTEGER NOT NULL DEFAULT 0 CHECK ((chip IS NOT NULL AND chips_per_instance"
    " IS NOT NULL AND purchase IS NOT NULL) OR (coalesce(discount_share,"
    " 0) > 0 AND usd_per_hour IS NULL AND upfront_usd IS NULL))," OWNERSHIP,
    "CREATE INDEX offers_by_import ON offers (import_id);",
    "CREATE INDEX offers_retired ON offers (retired_by) WHERE retired_by IS NOT NULL;",

    "CREATE TABLE rates (provider TEXT NOT NULL, kind TEXT NOT NULL, item TEXT,"
    " region TEXT, unit TEXT NOT NULL, tier_from_gb REAL, usd INTEGER NOT NULL,"
    " as_of INTEGER, source TEXT," OWNERSHIP,

    "CREATE TABLE rules (provider TEXT NOT NULL, instance_prefix TEXT, chip TEXT,"
    " purchase TEXT, step_chips INTEGER, max_instances INTEGER, max_days INTEGER,"
    " capacity_guaranteed INTEGER, marketplace INTEGER, not_sold TEXT, source TEXT," OWNERSHIP,

    "CREATE TABLE runs (kind TEXT NOT NULL, model TEXT NOT NULL, model_config TEXT,"
    " chip TEXT NOT NULL, gpus INTEGER NOT NULL, scale_up_domain INTEGER,"
    " network_gbps_per_gpu REAL, tp INTEGER, pp INTEGER, ep INTEGER, framework TEXT,"
    " precision TEXT, method TEXT, seq_len INTEGER, global_batch INTEGER,"
    " micro_batch INTEGER, cp INTEGER, vp INTEGER, zero INTEGER, recompute TEXT,"
    " offload TEXT, flash_attention INTEGER, engine TEXT, attention_dp INTEGER,"
    " weights TEXT, kv_cache TEXT, input_tokens REAL, output_tokens REAL,"
    " concurrency REAL, fixed_lengths INTEGER, speculative TEXT, prefill_gpus INTEGER,"
    " prefix_hit_share REAL, tokens_per_s_per_gpu REAL, peak_memory_gib REAL,"
    " output_tokens_per_s_per_gpu REAL, ttft_ms REAL, tpot_ms REAL," OWNERSHIP,

    "CREATE TABLE spot_bands (provider TEXT NOT NULL, instance TEXT NOT NULL,"
    " region TEXT NOT NULL, band TEXT NOT NULL, low_share REAL NOT NULL, high_share REAL,"
    " as_of INTEGER, source TEXT," OWNERSHIP,

    /* Each save is a new row, so a revision is never used twice. */
    "CREATE TABLE plans (revision INTEGER PRIMARY KEY AUTOINCREMENT,"
    " name TEXT NOT NULL UNIQUE, scenario TEXT NOT NULL,"
    " saved_on INTEGER NOT NULL) STRICT;",

    /* These refer to no other row, so no import or undo can reach them. */
    "CREATE TABLE approvals (revision INTEGER PRIMARY KEY AUTOINCREMENT,"
    " name TEXT NOT NULL UNIQUE, approved_on INTEGER NOT NULL, title TEXT NOT NULL,"
    " option TEXT NOT NULL, total_cents INTEGER NOT NULL, document TEXT NOT NULL) STRICT;",
    "CREATE TRIGGER approvals_stay BEFORE UPDATE ON approvals BEGIN SELECT RAISE(ABORT,"
    " 'an approved plan is never changed'); END;",
};

/* The SQL that makes format 5 of format 4, then 6 of 5, and so on. */
static const char *const migrations[] = {
    /* What each plan keeps of the files that it names. NULL until they have been looked for. */
    "ALTER TABLE plans ADD COLUMN files TEXT;"
    "INSERT INTO settings SELECT 'plans_lack_files', 1 FROM plans LIMIT 1;"
    /* Per-token quotes, which name a model and no chip. SQLite cannot alter a CHECK, so the
     * column that carries it is replaced. */
    "ALTER TABLE offers ADD COLUMN model TEXT;"
    "ALTER TABLE offers ADD COLUMN usd_per_million_input_tokens INTEGER;"
    "ALTER TABLE offers ADD COLUMN usd_per_million_output_tokens INTEGER;"
    "ALTER TABLE offers RENAME COLUMN is_old TO was_old;"
    "ALTER TABLE offers ADD COLUMN is_old INTEGER NOT NULL DEFAULT 0 CHECK ("
    "(chip IS NOT NULL AND chips_per_instance IS NOT NULL AND purchase IS NOT NULL)"
    " OR (coalesce(discount_share, 0) > 0 AND usd_per_hour IS NULL AND upfront_usd IS NULL)"
    " OR (model IS NOT NULL AND purchase IS 'api'));"
    "UPDATE offers SET is_old = was_old WHERE was_old;"
    "ALTER TABLE offers DROP COLUMN was_old;"
    "ALTER TABLE offers ADD COLUMN usd_per_million_cached_input_tokens INTEGER;"
    /* Support that is bought with a system. */
    "ALTER TABLE offers ADD COLUMN support_usd INTEGER;"
    "ALTER TABLE offers ADD COLUMN support_months INTEGER;"
    /* Hybrid models, and how checkpoints are stored. */
    "ALTER TABLE models ADD COLUMN moe_layers INTEGER;"
    "ALTER TABLE models ADD COLUMN attention_layers INTEGER;"
    "ALTER TABLE models ADD COLUMN state_layers INTEGER;"
    "ALTER TABLE models ADD COLUMN sparse_tokens INTEGER;"
    "ALTER TABLE models ADD COLUMN scale_block INTEGER;"
    "ALTER TABLE models ADD COLUMN benchmark INTEGER;"
    "ALTER TABLE models ADD COLUMN mixer_params REAL;"
    "ALTER TABLE models ADD COLUMN kv_params REAL;"
    "ALTER TABLE models ADD COLUMN dense_params REAL;"
    "ALTER TABLE models ADD COLUMN expert_params REAL;"
    "ALTER TABLE models ADD COLUMN lookup_params REAL;"
    "ALTER TABLE models ADD COLUMN full_cache_values REAL;"
    "ALTER TABLE models ADD COLUMN window_cache_values REAL;"
    "ALTER TABLE models ADD COLUMN state_bytes REAL;"
    "ALTER TABLE models ADD COLUMN indexer_bytes REAL;"
    "ALTER TABLE models ADD COLUMN indexer_flops REAL;"
    "ALTER TABLE models ADD COLUMN mixer_bits REAL;"
    "ALTER TABLE models ADD COLUMN dense_bits REAL;"
    "ALTER TABLE models ADD COLUMN expert_bits REAL;"
    "ALTER TABLE models ADD COLUMN checkpoint TEXT;"
    "ALTER TABLE models ADD COLUMN aliases TEXT;"
    "ALTER TABLE runs ADD COLUMN request_rate REAL;"
    "ALTER TABLE runs ADD COLUMN prefill_tp INTEGER;"
    "ALTER TABLE runs ADD COLUMN rollouts_per_step INTEGER;"
    "ALTER TABLE runs ADD COLUMN mean_seq_len REAL;"
    "ALTER TABLE runs ADD COLUMN max_seq_len REAL;"
    "ALTER TABLE runs ADD COLUMN generation_tp INTEGER;"
    "ALTER TABLE runs ADD COLUMN policy TEXT;"
    "ALTER TABLE models ADD COLUMN encoder INTEGER;"
    /* More of the sellers' terms, and two machines whose V100s were filed as 16 GB. */
    "ALTER TABLE rules ADD COLUMN block_instances INTEGER;"
    "ALTER TABLE rules ADD COLUMN weeks_after_days INTEGER;"
    "ALTER TABLE rules ADD COLUMN days_ahead INTEGER;"
    "ALTER TABLE rules ADD COLUMN unreserved_chips INTEGER;"
    "ALTER TABLE rules ADD COLUMN caveat TEXT;"
    "UPDATE offers SET chip = 'v100-32' WHERE chip = 'v100' AND origin = 'feed'"
    " AND instance IN ('p3dn.24xlarge', 'Standard_ND40rs_v2');",
    NULL,
};

const char *const *schema_migrations = migrations;

static int latest_format(void)
{
    int count = 0;
    while (schema_migrations[count])
        count++;
    return FIRST_FORMAT + count;
}

bool schema_read_format(struct store *store, struct error *err)
{
    const char *path = buffer_text(&store->path);
    int64_t id;
    int64_t tables;
    if (!db_read_whole(store, "PRAGMA application_id", &id, err) ||
        !db_read_whole(store, "PRAGMA user_version", &store->format, err))
        return false;
    /* Before the tables are read, as this SQLite may not understand a newer program's. */
    if (id == APPLICATION_ID && store->format > latest_format())
        return error_at(err, path, 0,
                        "was written by a newer gpuplan (format %d; this one reads up to %d); "
                        "upgrade to open it",
                        (int)store->format, latest_format());
    if (!db_read_whole(store, "SELECT count(*) FROM sqlite_schema", &tables, err))
        return false;
    if (id == APPLICATION_ID && store->format < 1)
        return db_explain(path, SQLITE_CORRUPT, "", err);
    if (id == APPLICATION_ID)
        return store->format >= FIRST_FORMAT ||
               error_at(err, path, 0,
                        "was written before gpuplan's first release (format %d; this one reads "
                        "from %d); move it aside, and import your files again",
                        (int)store->format, FIRST_FORMAT);
    return (!id && !tables && !store->format) ||
           error_at(err, path, 0, "is another program's database; choose another file with --db");
}

bool schema_is_current(const struct store *store)
{
    return store->format == latest_format();
}

static bool back_up(struct store *store, struct buffer *backup, struct error *err)
{
    if (!store->format || !sqlite3_db_filename(store->db, "main")[0])
        return true;
    const char *path = buffer_text(&store->path);
    backup_choose_path(path, label_printf("format-%d", (int)store->format).text, backup);
    if (backup_write(path, backup->bytes, err))
        return true;
    buffer_free(backup);
    error_locate(err, path, 0, "not upgraded, as it could not be backed up first");
    return false;
}

static bool migrate(struct store *store, struct error *err)
{
    for (size_t i = 0; !store->format && i < COUNT_OF(first_format); i++)
        if (!db_run(store, first_format[i], err))
            return false;
    for (int from = int_max((int)store->format, FIRST_FORMAT); from < latest_format(); from++)
        if (!db_run(store, schema_migrations[from - FIRST_FORMAT], err))
            return false;
    return db_runf(store, err, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                   APPLICATION_ID, latest_format());
}

bool schema_upgrade(struct store *store, struct error *err)
{
    if (schema_is_current(store))
        return true;
    struct buffer backup = {0};
    bool ok = store_begin(store, err);
    bool is_due = !schema_is_current(store); /* another process may have got there first */
    ok = ok && (!is_due || (back_up(store, &backup, err) && migrate(store, err)));
    ok = store_end(store, ok, is_due, err);
    if (!ok && backup.length)
        unlink(backup.bytes); /* the store is as it was, and each try would add a copy */
    buffer_free(&backup);
    return ok;
}
