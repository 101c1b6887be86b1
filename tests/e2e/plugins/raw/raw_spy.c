/* A classifier of raw rows that writes what it is told to seen.csv. A row's score is the sum of its values, in which a
 * gap counts as 1000. */
#include <math.h>
#include <skewbench/abi.h>
#include <stdio.h>
#include <string.h>

static int open_session(const sb_data* train, const sb_host* host, void** session) {
  (void)host;
  static sb_data kept;
  kept = *train;
  *session = &kept;
  return 0;
}

static int wanted(const sb_settings* settings, const sb_host* host, int* answer) {
  (void)settings, (void)host;
  *answer = 1;
  return 0;
}

static int describe(void* session, const sb_raw_table* table, const sb_host* host) {
  (void)host;
  const sb_data* train = session;
  FILE* file = fopen("seen.csv", "w");
  for (size_t j = 0; j < train->x.columns; ++j)
    fprintf(file, "%s/%zu,", table->columns[j].name, table->columns[j].levels);
  fputs("label,group,added,time\n", file);
  for (size_t row = 0; row < train->x.rows; ++row) {
    for (size_t j = 0; j < train->x.columns; ++j) fprintf(file, "%.17g,", train->x.values[row * train->x.columns + j]);
    fprintf(file, "%d,%u,%d,%g\n", train->labels[row], table->groups[row], table->added[row],
            table->times != NULL ? table->times[row] : -1);
  }
  return fclose(file);
}

static int load(const void* bytes, size_t size, const sb_host* host, void** model) {
  (void)bytes, (void)size, (void)host;
  static int nothing;
  *model = &nothing;
  return 0;
}

static int save(const void* model, const sb_host* host) {
  host->write(host->context, model, sizeof(int));
  return 0;
}

static int fit(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
               const sb_host* host, void** model) {
  (void)session, (void)train, (void)weights, (void)settings;
  return load(NULL, 0, host, model);
}

static int score(const void* model, const sb_matrix* rows, const sb_host* host, double* scores) {
  (void)model, (void)host;
  memset(scores, 0, rows->rows * sizeof(double));
  for (size_t i = 0; i < rows->rows * rows->columns; ++i)
    scores[i / rows->columns] += isnan(rows->values[i]) ? 1000 : rows->values[i];
  return 0;
}

static const void* extension(const char* name) {
  static const sb_raw_columns raw = {wanted, describe};
  static const sb_save saving = {save, load};
  if (strcmp(name, SB_RAW_COLUMNS) == 0) return &raw;
  return strcmp(name, SB_SAVE) == 0 ? &saving : NULL;
}

const sb_plugin* skewbench_plugin(void) {
  static const sb_method method = {.kind = SB_CLASSIFIER,
                                   .name = "raw-spy",
                                   .summary = "Shows the raw rows that it gets",
                                   .open = open_session,
                                   .fit = fit,
                                   .score = score,
                                   .extension = extension};
  static const sb_plugin plugin = {SB_ABI_VERSION, 1, &method};
  return &plugin;
}
