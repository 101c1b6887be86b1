/* A classifier that goes wrong on request, as unfinished code does. Otherwise a row's score is its first feature plus
 * `shift`. It behaves while the environment has UNRULY_BEHAVE. */
#define _DEFAULT_SOURCE
#include <math.h>
#include <signal.h>
#include <skewbench/abi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  char fault[16];
  double shift;
} Model;

static const sb_parameter parameters[] = {
    {"fault", "What goes wrong", SB_TEXT, "none", 0, 0, 0, "none error crash exit hang spawn hog leak print nan short",
     NULL},
    {"shift", "Added to each score", SB_REAL, "0", -INFINITY, INFINITY, 0, NULL, NULL},
    {"pause", "Milliseconds that a fit takes", SB_INTEGER, "0", 0, INFINITY, 0, NULL, NULL},
};

static int has(const Model* model, const char* fault) { return strcmp(model->fault, fault) == 0; }

static void hang(void) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  printf("hanging in process %d\n", (int)getpid());
  fflush(stdout);
  for (;;) sleep(1);
}

static void waste(int megabytes) {
  while (megabytes-- > 0) {
    volatile char* block = malloc(1 << 20);
    for (int byte = 0; byte < 1 << 20; byte += 4096) block[byte] = 1;
    usleep(500);
  }
}

static int fit(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
               const sb_host* host, void** result) {
  (void)session;
  Model* model = *result = calloc(1, sizeof(Model));
  if (getenv("UNRULY_BEHAVE") == NULL) strncpy(model->fault, settings->values[0].text, sizeof model->fault - 1);
  model->shift = settings->values[1].number;
  static atomic_int fits_under_way;
  if (fits_under_way++ > 0) abort(); /* the host makes one call at a time */
  if (settings->values[2].number > 0) usleep((useconds_t)settings->values[2].number * 1000);
  --fits_under_way;

  double sum = 0;
  double weight = 0;
  for (size_t row = 0; row < train->x.rows; ++row) {
    sum += train->x.values[row * train->x.columns];
    weight += train->labels[row] ? weights[row] : 0;
  }
  host->fact(host->context, "rows", (double)train->x.rows);
  host->fact(host->context, "sum", sum);
  host->fact(host->context, "positive_weight", weight);

  if (has(model, "crash")) raise(SIGSEGV);
  if (has(model, "exit")) exit(3);
  if (has(model, "spawn") && fork() < 0) abort();
  if (has(model, "hang") || has(model, "spawn")) hang();
  if (has(model, "hog")) waste(2048); /* and no more, in case the host does not stop it */
  if (has(model, "leak")) waste(60);
  if (has(model, "print")) puts("chatter from a plugin");
  if (!has(model, "error")) return 0;
  host->error(host->context, "the matrix is singular");
  free(model);
  return 1;
}

static int score(const void* fitted, const sb_matrix* rows, const sb_host* host, double* scores) {
  (void)host;
  const Model* model = fitted;
  for (size_t row = has(model, "short") ? 1 : 0; row < rows->rows; ++row)
    scores[row] = has(model, "nan") ? NAN : rows->values[row * rows->columns] + model->shift;
  return 0;
}

static const void* extension(const char* name) { return strcmp(name, SB_WEIGHTS) == 0 ? parameters : NULL; }

const sb_plugin* skewbench_plugin(void) {
  static const sb_method method = {.kind = SB_CLASSIFIER,
                                   .name = "unruly",
                                   .summary = "Goes wrong on request",
                                   .parameters = parameters,
                                   .parameter_count = 3,
                                   .fit = fit,
                                   .score = score,
                                   .release = free,
                                   .extension = extension};
  static const sb_plugin plugin = {SB_ABI_VERSION, 1, &method};
  return &plugin;
}
