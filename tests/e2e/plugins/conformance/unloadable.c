/* Libraries that the host must leave out, one for each macro. */
#include <signal.h>
#include <skewbench/abi.h>

#ifdef NO_ENTRY
int unrelated(void) { return 0; }
#else

#ifdef CRASH_ON_LOAD
__attribute__((constructor)) static void crash(void) { raise(SIGSEGV); }
#endif

static int resample(void* session, const sb_data* train, const sb_settings* settings, const sb_host* host) {
  (void)session;
  (void)train;
  (void)settings;
  host->error(host->context, "the library that should have been left out was called");
  return 1;
}

const sb_plugin* skewbench_plugin(void) {
  static sb_method method = {.kind = SB_SAMPLER, .name = "unloadable", .summary = "", .resample = resample};
  static sb_plugin plugin = {SB_ABI_VERSION, 1, &method};
#ifdef REPEATED_NAME
  method.name = "smote";
#endif
#ifdef NEWER_ABI
  plugin.abi_version = SB_ABI_VERSION + 1;
#endif
  return &plugin;
}

#endif
