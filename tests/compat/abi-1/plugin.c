/* A sampler and a classifier in plain C, built against the frozen version 1 header beside this file.
 * Neither file may change: they stand for the plugins that users have already built. */
#include <math.h>
#include <skewbench/abi.h>
#include <stdlib.h>
#include <string.h>

static int fail(const sb_host* host, const char* cause) {
  host->error(host->context, cause);
  return 1;
}

static double number(const sb_settings* settings, const char* name) {
  for (size_t i = 0; i < settings->count; ++i)
    if (strcmp(settings->values[i].name, name) == 0) return settings->values[i].number;
  return NAN;
}

/* Keeps the positives and every step-th negative, and adds a copy of the first positive. */
static int resample(void* session, const sb_data* train, const sb_settings* settings, const sb_host* host) {
  (void)session;
  const size_t step = (size_t)number(settings, "step");
  size_t* kept = malloc(train->x.rows * sizeof *kept);
  if (kept == NULL) return fail(host, "out of memory");
  size_t count = 0;
  size_t negatives = 0;
  size_t first = 0;
  for (size_t i = 0; i < train->x.rows; ++i)
    if (train->labels[i] || negatives++ % step == 0) kept[count++] = i;
  while (!train->labels[first]) ++first;
  const sb_data added = {{train->x.values + first * train->x.columns, 1, train->x.columns}, train->labels + first};
  host->sample(host->context, kept, count, &added);
  host->fact(host->context, "rows_asked", 1);
  host->notice(host->context, "negatives were thinned.");
  free(kept);
  return 0;
}

/* The score is x.(positive mean - negative mean) about the midpoint, plus the log of the classes' weight ratio. */
typedef struct Means {
  size_t features;
  double totals[2];
  double sums[]; /* of the negatives and the positives, for each feature in turn */
} Means;

static size_t size_of(size_t features) { return sizeof(Means) + 2 * features * sizeof(double); }

static void add(Means* means, const sb_data* rows, const double* weights) {
  for (size_t i = 0; i < rows->x.rows; ++i) {
    const double weight = weights != NULL ? weights[i] : 1;
    means->totals[rows->labels[i]] += weight;
    for (size_t j = 0; j < means->features; ++j)
      means->sums[2 * j + rows->labels[i]] += weight * rows->x.values[i * means->features + j];
  }
}

static int fit(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
               const sb_host* host, void** model) {
  (void)session;
  (void)settings;
  Means* means = calloc(1, size_of(train->x.columns));
  if (means == NULL) return fail(host, "out of memory");
  means->features = train->x.columns;
  add(means, train, weights);
  *model = means;
  return 0;
}

static int score(const void* model, const sb_matrix* rows, const sb_host* host, double* scores) {
  (void)host;
  const Means* means = model;
  for (size_t i = 0; i < rows->rows; ++i) {
    scores[i] = log(means->totals[1] / means->totals[0]);
    for (size_t j = 0; j < means->features; ++j) {
      const double negative = means->sums[2 * j] / means->totals[0];
      const double positive = means->sums[2 * j + 1] / means->totals[1];
      scores[i] += (positive - negative) * (rows->values[i * rows->columns + j] - (positive + negative) / 2);
    }
  }
  return 0;
}

static int save(const void* model, const sb_host* host) {
  host->write(host->context, model, size_of(((const Means*)model)->features));
  return 0;
}

static int load(const void* bytes, size_t size, const sb_host* host, void** model) {
  size_t features = 0;
  if (size >= sizeof features) memcpy(&features, bytes, sizeof features);
  if (features > size || size != size_of(features)) return fail(host, "the saved model is damaged");
  *model = malloc(size);
  if (*model == NULL) return fail(host, "out of memory");
  memcpy(*model, bytes, size);
  return 0;
}

static int update(void* model, const sb_data* batch, const sb_host* host) {
  (void)host;
  add(model, batch, NULL);
  return 0;
}

static int probability(const void* model, const sb_matrix* rows, const sb_host* host, double* values) {
  const int status = score(model, rows, host, values);
  for (size_t i = 0; i < rows->rows; ++i) values[i] = 1 / (1 + exp(-values[i]));
  return status;
}

static int prepare(const sb_settings* settings, int weighted, const sb_host* host) {
  (void)settings;
  (void)weighted;
  host->write(host->context, "plain C", strlen("plain C"));
  return 0;
}

static const void* extension(const char* name) {
  static const char* const names[] = {"probability"};
  static const sb_prepare preparing = {prepare};
  static const sb_save saving = {save, load};
  static const sb_update updating = {update};
  static const sb_outputs outputs = {names, 1, probability};
  if (strcmp(name, SB_PREPARE) == 0) return &preparing;
  if (strcmp(name, SB_SAVE) == 0) return &saving;
  if (strcmp(name, SB_UPDATE) == 0) return &updating;
  if (strcmp(name, SB_OUTPUTS) == 0) return &outputs;
  return strcmp(name, SB_WEIGHTS) == 0 ? SB_WEIGHTS : NULL;
}

const sb_plugin* skewbench_plugin(void) {
  static const sb_parameter step = {"step", "Keep one negative in this many", SB_INTEGER, "2", 1, INFINITY, 0, NULL,
                                    NULL};
  static const sb_method methods[] = {
      {SB_SAMPLER, "v1-thin", "Thins the negatives", NULL, &step, 1, NULL, NULL, resample, NULL, NULL, NULL, NULL},
      {SB_CLASSIFIER, "v1-means", "Compares the class means", NULL, NULL, 0, NULL, NULL, NULL, fit, score, free,
       extension},
  };
  static const sb_plugin plugin = {SB_ABI_VERSION, 2, methods};
  return &plugin;
}
