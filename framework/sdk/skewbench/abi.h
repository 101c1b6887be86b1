/* The boundary between Skewbench and a method's library, in plain C.
 *
 * A library exports one function, skewbench_plugin. Nothing is freed across the boundary and no exception crosses it.
 * A pointer is valid for the call that it is passed to, unless its comment says longer. Text is UTF-8. The host makes
 * one call at a time: the program from one thread, the Python package from its caller's. A function that returns int
 * gives 0 when it succeeds; otherwise it first gives the cause to sb_host.error.
 *
 * These structs never change. A new ability is a new extension, and a host ignores those that it does not know. */
#ifndef SKEWBENCH_ABI_H
#define SKEWBENCH_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SB_ABI_VERSION 1

/* ---- Data ---- */

/* Finite doubles, row-major without gaps. From the host, the first is on a 64-byte boundary. */
typedef struct sb_matrix {
  const double* values;
  size_t rows;
  size_t columns;
} sb_matrix;

typedef struct sb_data {
  sb_matrix x;
  const uint8_t* labels; /* one a row: 1 for positive, 0 for negative; but see SB_CLASSES */
} sb_data;

/* ---- Parameters ---- */

enum {
  SB_REAL = 1,
  SB_INTEGER = 2,
  SB_FLAG = 3, /* its number is 0 or 1 */
  SB_TEXT = 4,
  SB_RATE = 5, /* "300%" has the number 3; "1:2" has the number 0.5, and a colon in its text */
  SB_JSON = 6  /* an undeclared parameter, whose text is JSON; see SB_UNDECLARED */
};

typedef struct sb_parameter {
  const char* name;
  const char* help;
  uint32_t type;
  const char* fallback; /* the default, as a user would write it; NULL if the parameter may be absent */
  double lowest;        /* a number's range; infinite where it has no end */
  double highest;
  uint32_t lowest_excluded;
  const char* choices;  /* the values that a text may take, separated by spaces; NULL for any */
  const char* replaces; /* a parameter that a user may not give together with this one, or NULL */
} sb_parameter;

typedef struct sb_value {
  const char* name;
  uint32_t type;
  double number;
  const char* text;
} sb_value;

/* Every parameter that is given or has a default, already checked against its declaration. */
typedef struct sb_settings {
  const sb_value* values;
  size_t count;
  uint64_t seed;      /* the only source of randomness that a method may use */
  const char* folder; /* where a relative path in a value starts */
} sb_settings;

/* ---- The host's side. Each function copies what it is given. ---- */

/* The whole message to give sb_host.error when memory runs out, so that the host can tell that from other failures. */
#define SB_OUT_OF_MEMORY "out of memory"

typedef struct sb_host {
  void* context;
  void (*error)(void* context, const char* message);
  void (*notice)(void* context, const char* message);
  /* A number about this call, for the tables. A sampler's "rows_asked" is how many rows it was asked to add.
   * In score, "own_threshold" is the score above which the method itself calls these rows positive, if that is not 0.
   * A study uses it unless it sets or tunes the threshold. */
  void (*fact)(void* context, const char* name, double value);
  /* The result of resample: the indices of the training rows to keep, and the rows to add. */
  void (*sample)(void* context, const size_t* kept, size_t kept_count, const sb_data* added);
  /* The result of save and of prepare; several calls append. */
  void (*write)(void* context, const void* bytes, size_t size);
} sb_host;

/* ---- The method's side ---- */

enum { SB_SAMPLER = 1, SB_CLASSIFIER = 2 };

typedef struct sb_method {
  uint32_t kind;
  const char* name;
  const char* summary;
  const char* citation; /* or NULL */
  const sb_parameter* parameters;
  size_t parameter_count;

  /* A session is a run of calls on one training set, which stays valid until close. The method may keep in it whatever
   * saves work, but a call must give the same bits as it would in a fresh session. Between calls the first-declared
   * parameter changes least often. Both functions may be NULL, and the session is then NULL. */
  int (*open)(const sb_data* train, const sb_host* host, void** session);
  void (*close)(void* session);

  /* A sampler's function. It calls sb_host.sample once. */
  int (*resample)(void* session, const sb_data* train, const sb_settings* settings, const sb_host* host);

  /* A classifier's functions. There is one weight a row; all are 1 without SB_WEIGHTS. A model is released before its
   * session closes. A score is a signed margin, above 0 for a positive row. */
  int (*fit)(void* session, const sb_data* train, const double* weights, const sb_settings* settings,
             const sb_host* host, void** model);
  int (*score)(const void* model, const sb_matrix* rows, const sb_host* host, double* scores);
  void (*release)(void* model);

  /* The extension of this name, or NULL. The function itself may be NULL. */
  const void* (*extension)(const char* name);
} sb_method;

typedef struct sb_plugin {
  uint32_t abi_version;
  size_t method_count;
  const sb_method* methods;
} sb_plugin;

/* All that this reaches stays valid for the life of the process: a library is never unloaded. */
__attribute__((visibility("default"))) const sb_plugin* skewbench_plugin(void);

/* ---- Extensions ---- */

/* fit honours its weights. Any pointer but NULL says so. */
#define SB_WEIGHTS "weights/1"

/* Parameters that the method does not declare are passed to it as SB_JSON. Any pointer but NULL says so. */
#define SB_UNDECLARED "undeclared/1"

/* Start-up for one setting, which is not timed. The host calls it before any work, where a failure refuses the study,
 * and again in each process that uses the setting. It writes a line of text that names all that results depend on
 * beyond the library's own bytes, such as the version of a wrapped library. `weighted` says if weights will be used.
 * A line that starts with # is shown to the user, but does not make stored results stale. */
#define SB_PREPARE "prepare/1"
typedef struct sb_prepare {
  int (*prepare)(const sb_settings* settings, int weighted, const sb_host* host);
} sb_prepare;

/* A model as bytes, which hold no code. A loaded model has no session, and scores exactly as the saved one did. */
#define SB_SAVE "save/1"
typedef struct sb_save {
  int (*save)(const void* model, const sb_host* host);
  int (*load)(const void* bytes, size_t size, const sb_host* host, void** model);
} sb_save;

/* Online learning from a further batch, which may hold one class only. */
#define SB_UPDATE "update/1"
typedef struct sb_update {
  int (*update)(void* model, const sb_data* batch, const sb_host* host);
} sb_update;

/* The score that each of the `rows` which a model has learnt from would get if it alone had been left out, with all the
 * positives first. After an update, the host learns the model's threshold and calibrator again from these. */
#define SB_LEAVE_ONE_OUT "leave-one-out/1"
typedef struct sb_leave_one_out {
  int (*score)(const void* model, size_t rows, const sb_host* host, double* scores);
} sb_leave_one_out;

/* Named numbers for each row beside its score. `values` is row-major, with `count` columns. */
#define SB_OUTPUTS "outputs/1"
typedef struct sb_outputs {
  const char* const* names;
  size_t count;
  int (*compute)(const void* model, const sb_matrix* rows, const sb_host* host, double* values);
} sb_outputs;

/* The score is the log-odds of the positive class. Any pointer but NULL says so. */
#define SB_LOG_ODDS "log-odds/1"

/* The classifier balances the classes inside. Any pointer but NULL says so. */
#define SB_RESAMPLES "resamples/1"

/* Which columns are one category's indicators. category[j] is -1 for a number, and otherwise an id that the columns of
 * one category share; a category of two levels may have one column. It is called once, after open and before any other
 * call. Until then every column is a number. */
#define SB_COLUMNS "columns/1"
typedef struct sb_columns {
  int (*describe)(void* session, const int32_t* category, size_t count, const sb_host* host);
} sb_columns;

/* A classifier that takes gaps and categories as they are. Where `wanted` answers 1 for a setting, the host fits it in
 * a session of raw rows, and gives its model raw rows ever after, also once it is saved and loaded. A raw row has one
 * value for each column of the source: a number in its own units, or the code of a category's level. A gap is NaN.
 * A host may also give any setting raw rows, or ignore this extension, so the method must work on both kinds. */
#define SB_RAW_COLUMNS "raw-columns/1"
#define SB_UNSEEN_LEVEL (-1) /* the code of a level that no training row has */

typedef struct sb_raw_column {
  const char* name;
  size_t levels; /* 0 for a number. A category's codes run from 0 to levels - 1, in an order that means nothing */
} sb_raw_column;

/* Beside the columns, what a method must know to hold training rows out, or to count labels, without a leak. */
typedef struct sb_raw_table {
  const sb_raw_column* columns;
  /* One a row, each less than the rows of the source. Rows with one number belong on one side of any split: a row with
   * its copies and the synthetic rows made from it, and all the rows of one of the study's groups.
   * This and `added` are NULL where the host does not know how the rows came about. */
  const uint32_t* groups;
  const uint8_t* added; /* one a row: 1 for a synthetic row, and for each copy of a row after the first */
  const double* times;  /* one a row, where the study tests on later rows than it trains on; otherwise NULL */
} sb_raw_table;

typedef struct sb_raw_columns {
  int (*wanted)(const sb_settings* settings, const sb_host* host, int* answer);
  /* Called once in a session of raw rows, after open and in place of sb_columns.describe. All that `table` reaches
   * stays valid until close. */
  int (*describe)(void* session, const sb_raw_table* table, const sb_host* host);
} sb_raw_columns;

/* A method that takes more than two classes at once. For any other, the host makes two-class problems of them.
 * Where `wanted` answers 1 for a setting, the labels that open, resample and fit are given may run from 0 to K - 1, and
 * each of those classes has a row. A sampler may add rows of any of them. Two classes never go through this extension,
 * and "own_threshold", SB_UPDATE and SB_LEAVE_ONE_OUT are for two classes only. */
#define SB_CLASSES "classes/1"
typedef struct sb_classes {
  int (*wanted)(const sb_settings* settings, const sb_host* host, int* answer);
  /* In place of sb_method.score for a model of K > 2 classes, fitted or loaded; NULL for a sampler. `scores` is
   * row-major with `classes` columns, and a row's largest is its class. With SB_LOG_ODDS their softmax is the
   * probability. It fails if the model has another number of classes. */
  int (*score)(const void* model, const sb_matrix* rows, size_t classes, const sb_host* host, double* scores);
} sb_classes;

/* A model as plain parts, from which the host writes ONNX, exact effects and coefficients. Each part adds to a sum, and
 * a row's sums are its scores: one with two classes, and otherwise one a class. */
#define SB_EXPORT "export/1"

/* A tree's root is its first node, and children come after their parent. */
typedef struct sb_node {
  double threshold;    /* a greater value goes right */
  double weight;       /* how much of the training rows came here, in any unit; 0 if that is not known */
  uint32_t column;     /* of the row, or one that sb_parts.lookup gave */
  uint32_t left;       /* the right child follows the left one; 0 in a leaf */
  uint32_t also_right; /* so does the whole number n, from 0 to 31, if bit n is set */
  uint32_t gap_right;  /* and NaN, if this is 1 */
} sb_node;

/* A number that a table gives for the levels of one or more raw categories. */
typedef struct sb_lookup {
  const uint32_t* columns;
  const int64_t* strides; /* a row's key is the sum of each column's code times its stride */
  size_t column_count;
  const int64_t* keys; /* ascending */
  const double* values;
  size_t key_count;
  double otherwise; /* the value of any other key */
} sb_lookup;

/* The host's side. Each function copies what it is given. */
typedef struct sb_parts {
  void* context;
  size_t columns; /* of a row */
  /* intercept + slopes . x, with one slope a column */
  void (*linear)(void* context, size_t sum, const double* slopes, double intercept);
  /* bias + the sum over i of weights[i] exp(-the sum over j of gamma[i][j] (x[j] - centres[i][j])^2).
   * `gammas` has the shape of `centres`, or is one number for all. */
  void (*gaussians)(void* context, size_t sum, const sb_matrix* centres, const sb_matrix* gammas, const double* weights,
                    double bias);
  /* `answers` has a row for each node. That of the leaf which x reaches is added to the sums from `sum` on. */
  void (*tree)(void* context, size_t sum, const sb_node* nodes, const sb_matrix* answers);
  /* Adds a column for later trees to cut, and returns its index. */
  uint32_t (*lookup)(void* context, const sb_lookup* lookup);
  /* Says that each sum s is a class's share of `total`, and not yet its score. With two classes the score is
   * log((s + margin) / (total - s + margin)), and with K it is log((s + margin) / (total + K margin)). */
  void (*shares)(void* context, double total, double margin);
} sb_parts;

typedef struct sb_export {
  int (*describe)(const void* model, const sb_parts* parts, const sb_host* host);
} sb_export;

/* How many threads later calls may use: 1 until this is called. No result's bits depend on it, and no thread outlives
 * its call. The methods of one library may share the count. */
#define SB_THREADS "threads/1"
typedef struct sb_threads {
  void (*allow)(size_t count);
} sb_threads;

#ifdef __cplusplus
}
#endif

#endif
