/* A sampler and a classifier that are sound but for the one flaw that the parameter `flaw` names. */
#include <math.h>
#include <signal.h>
#include <skewbench/abi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_FEATURES = 64, MOST_ROWS = 2048 };

typedef struct Model {
  char flaw[32];
  double slopes[MOST_FEATURES];
  double offset;
  int loaded;
} Model;

static size_t threads = 1;
static double last_slope = 0;

static const sb_value* find(const sb_settings* settings, const char* name) {
  const sb_value* value = settings->values;
  while (strcmp(value->name, name) != 0) ++value;
  return value;
}

static int is(const char* flaw, const char* name) { return strcmp(flaw, name) == 0; }

static int fail(const sb_host* host) {
  host->error(host->context, "gave up");
  return 1;
}

static int positives_are_equal(const sb_data* train, size_t columns) {
  const double* first = NULL;
  for (size_t i = 0; i < train->x.rows; ++i) {
    const double* row = train->x.values + i * train->x.columns;
    if (train->labels[i] && first == NULL) first = row;
    if (train->labels[i] && memcmp(first, row, columns * sizeof *row) != 0) return 0;
  }
  return 1;
}

/* A number that enters the result, and through which the flaws that both kinds can have show. */
static double offset(double* session, const sb_data* train, const sb_settings* settings) {
  static int calls = 0;
  static double first_value = 0;
  const char* flaw = find(settings, "flaw")->text;
  const double shift = find(settings, "shift")->number;
  size_t positives = 0;
  for (size_t i = 0; i < train->x.rows; ++i) positives += train->labels[i];
  if (*session == 0) *session = shift;
  if (first_value == 0) first_value = train->x.values[0];

  if (is(flaw, "crash")) raise(SIGSEGV);
  if (is(flaw, "nan")) return NAN;
  if (is(flaw, "limits") && shift > 0.015) return NAN;
  if (is(flaw, "counter")) return 1e-3 * ++calls;
  if (is(flaw, "process")) return 1e-9 * getpid();
  if (is(flaw, "static-cache")) return 1e-3 * first_value;
  if (is(flaw, "stale")) return *session;
  if (is(flaw, "write")) ((double*)train->x.values)[0] = 0.25;
  if (is(flaw, "constant") && positives_are_equal(train, 1) && !positives_are_equal(train, 4)) return NAN;
  if (is(flaw, "duplicates") && positives_are_equal(train, train->x.columns)) return NAN;
  if (is(flaw, "few") && positives < 6) raise(SIGABRT);
  if (is(flaw, "wide") && train->x.columns > train->x.rows) return NAN;
  if (is(flaw, "threads")) return shift + 1e-9 * (double)threads;
  if (is(flaw, "minus-one")) return shift + 1e-3 * session[1];
  if (is(flaw, "ids") && session[1] > (double)train->x.columns) return NAN;
  if (is(flaw, "majority") && 2 * positives > train->x.rows) return NAN;
  return shift;
}

static int open_session(const sb_data* train, const sb_host* host, void** session) {
  if (train->x.columns > MOST_FEATURES || train->x.rows > MOST_ROWS) return fail(host);
  *session = calloc(2, sizeof(double));
  return 0;
}

static int describe(void* session, const int32_t* category, size_t count, const sb_host* host) {
  (void)host;
  for (size_t j = 0; j < count; ++j) ((double*)session)[1] += category[j];
  return 0;
}

static void allow(size_t count) { threads = count; }

static int resample(void* session, const sb_data* train, const sb_settings* settings, const sb_host* host) {
  const char* flaw = find(settings, "flaw")->text;
  size_t kept[MOST_ROWS];
  double row[MOST_FEATURES];
  size_t source = 0;
  for (size_t i = 0; i < train->x.rows; ++i) kept[i] = i;
  while (train->labels[source] == is(flaw, "backwards")) ++source;
  memcpy(row, train->x.values + source * train->x.columns, train->x.columns * sizeof *row);
  row[0] += offset(session, train, settings);
  const uint8_t positive = 1;
  const sb_data added = {{row, 1, train->x.columns - is(flaw, "shape")}, &positive};
  host->sample(host->context, kept, train->x.rows, &added);
  return 0;
}

static int fit(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
               const sb_host* host, void** fitted) {
  (void)host;
  Model* model = calloc(1, sizeof *model);
  strncpy(model->flaw, find(settings, "flaw")->text, sizeof model->flaw - 1);
  double totals[2] = {0, 0};
  for (size_t i = 0; i < train->x.rows; ++i) {
    totals[train->labels[i]] += is(model->flaw, "unweighted") ? 1
                                : is(model->flaw, "inverse")  ? 1 / weights[i]
                                                              : weights[i];
    for (size_t j = 0; j < train->x.columns; ++j)
      model->slopes[j] += (train->labels[i] ? 1 : -1) * train->x.values[i * train->x.columns + j] / train->x.rows;
  }
  model->offset = log(totals[1] / totals[0]) + offset(session, train, settings);
  if (is(model->flaw, "write-weights")) ((double*)weights)[0] = 2;
  *fitted = model;
  return 0;
}

static int score(const void* fitted, const sb_matrix* rows, const sb_host* host, double* scores) {
  (void)host;
  const Model* model = fitted;
  for (size_t i = 0; i < rows->rows; ++i) {
    double sum = model->offset;
    if (is(model->flaw, "one-model") && model->loaded) sum += last_slope - model->slopes[0];
    for (size_t j = 0; j < rows->columns; ++j) sum += model->slopes[j] * rows->values[i * rows->columns + j];
    if (is(model->flaw, "backwards")) sum = -sum;
    if (is(model->flaw, "probability")) sum = 1 / (1 + exp(-sum));
    if (is(model->flaw, "overflow")) sum = log(exp(sum));
    if (is(model->flaw, "batch")) sum /= rows->rows;
    scores[i] = sum;
  }
  if (is(model->flaw, "write-rows")) ((double*)rows->values)[0] = 0.25;
  return 0;
}

static int save(const void* fitted, const sb_host* host) {
  Model model = *(const Model*)fitted;
  if (is(model.flaw, "lossy")) model.offset = (float)model.offset;
  host->write(host->context, &model, sizeof model);
  return 0;
}

static int load(const void* bytes, size_t size, const sb_host* host, void** model) {
  if (size != sizeof(Model)) return fail(host);
  *model = memcpy(malloc(size), bytes, size);
  ((Model*)*model)->loaded = 1;
  last_slope = ((Model*)*model)->slopes[0];
  return 0;
}

static int update(void* fitted, const sb_data* batch, const sb_host* host) {
  Model* model = fitted;
  if (is(model->flaw, "both-classes") && memchr(batch->labels, 1, batch->x.rows) == NULL) return fail(host);
  if (!is(model->flaw, "deaf")) model->offset += 1e-3 * batch->x.values[0];
  return 0;
}

static int outputs(const void* fitted, const sb_matrix* rows, const sb_host* host, double* values) {
  score(fitted, rows, host, values);
  if (is(((const Model*)fitted)->flaw, "nan-output")) values[0] = NAN;
  return 0;
}

static int prepare(const sb_settings* settings, int weighted, const sb_host* host) {
  (void)weighted;
  return is(find(settings, "flaw")->text, "start") ? fail(host) : 0;
}

static const void* sampler_extension(const char* name) {
  static const sb_prepare preparing = {prepare};
  static const sb_columns describing = {describe};
  static const sb_threads allowing = {allow};
  if (is(name, SB_COLUMNS)) return &describing;
  if (is(name, SB_THREADS)) return &allowing;
  return is(name, SB_PREPARE) ? &preparing : NULL;
}

static const void* classifier_extension(const char* name) {
  static const char* const names[] = {"margin"};
  static const sb_save saving = {save, load};
  static const sb_update updating = {update};
  static const sb_outputs more = {names, 1, outputs};
  if (is(name, SB_SAVE)) return &saving;
  if (is(name, SB_UPDATE)) return &updating;
  if (is(name, SB_OUTPUTS)) return &more;
  return is(name, SB_WEIGHTS) ? SB_WEIGHTS : sampler_extension(name);
}

static int describe_parts(const void* fitted, const sb_parts* parts, const sb_host* host) {
  (void)host;
  const Model* model = fitted;
  parts->linear(parts->context, 0, model->slopes, is(model->flaw, "no-intercept") ? 0 : model->offset);
  return 0;
}

static const void* describing_extension(const char* name) {
  static const sb_export exporting = {describe_parts};
  return is(name, SB_EXPORT) ? &exporting : classifier_extension(name);
}

const sb_plugin* skewbench_plugin(void) {
  static const sb_parameter parameters[] = {
      {"flaw", "What to get wrong", SB_TEXT, "nothing", 0, 0, 0, NULL, NULL},
      {"shift", "Is added to the result", SB_REAL, "0.01", 0, 1, 1, NULL, NULL},
  };
  static const sb_method methods[] = {
      {SB_SAMPLER, "flawed-sampler", "", NULL, parameters, 2, open_session, free, resample, NULL, NULL, NULL,
       sampler_extension},
      {SB_CLASSIFIER, "flawed-classifier", "", NULL, parameters, 2, open_session, free, NULL, fit, score, free,
       classifier_extension},
      {SB_CLASSIFIER, "flawed-description", "", NULL, parameters, 2, open_session, free, NULL, fit, score, free,
       describing_extension},
  };
  static const sb_plugin plugin = {SB_ABI_VERSION, 3, methods};
  return &plugin;
}
