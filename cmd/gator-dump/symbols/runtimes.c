#include "gator-dump/symbols/runtimes.h"

#include "util/text.h"

#include <fnmatch.h>

/* Where a process has several, the first is taken: a script may only be driving another runtime. */
static const struct runtime {
	const char *images[4]; /* patterns for a file's name */
	const char *remedy;
} known[] = {
	{ .images = { "libjvm.so", "java" },
	  .remedy = "run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit" },
	{ .images = { "node", "nodejs", "libnode.so*" },
	  .remedy = "run node with --perf-basic-prof" },
	{ .images = { "chrome", "chrom*-headless-shell", "chromium*", "electron" },
	  .remedy = "run the browser with --no-sandbox --js-flags=--perf-basic-prof" },
	{ .images = { "libcoreclr.so", "libclrjit.so", "dotnet" },
	  .remedy = "run .NET with DOTNET_PerfMapEnabled=1 in its environment" },
	{ .images = { "mono", "mono-sgen", "libmono*" }, .remedy = "run mono with --jitmap" },
	{ .images = { "beam.smp" }, .remedy = "run erl with +JPperf true" },
	{ .images = { "luajit*", "libluajit*" },
	  .remedy = "build LuaJIT with -DLUAJIT_USE_PERFTOOLS" },
	{ .images = { "ruby", "ruby[0-9]*", "libruby*" },
	  .remedy = "run Ruby 3.3 or later with --yjit-perf" },
	{ .images = { "php", "php[0-9-]*", "opcache.so" },
	  .remedy = "run php with -d opcache.jit_debug=0x10" },
	{ .images = { "python", "python3*", "libpython3*" },
	  .remedy = "run Python 3.12 or later with -X perf" },
};

struct search {
	struct runtimes *runtimes;
	VEC(const struct runtime *) by_image;
};

static const struct runtime *runtime_of(const char *path)
{
	array_foreach(runtime, known)
		array_foreach(pattern, runtime->images)
			if (*pattern && fnmatch(*pattern, path_base(path), 0) == 0)
				return runtime;
	return NULL;
}

static void note_image(struct search *search, int32_t pid, uint32_t image)
{
	const struct runtime *runtime =
		image < search->by_image.count ? search->by_image.items[image] : NULL;

	if (!runtime)
		return;
	struct idmap_slot *slot = idmap_put(&search->runtimes->by_pid, (uint32_t)pid);

	if (!slot->pointer || runtime < (const struct runtime *)slot->pointer)
		slot->pointer = (void *)runtime;
}

/* A runtime that is a library does enough work of its own to be at the leaf of some sample. */
static void take_event(void *context, const struct event *event)
{
	if (event->kind != EVENT_SAMPLE)
		return;
	note_image(context, event->sample.pid, event->sample.executable);
	note_image(context, event->sample.pid, event->sample.stack[0].image);
}

static void read_runtimes(struct runtimes *runtimes, const struct event_source *source)
{
	struct event_query query = query_for(EVENT_BIT(EVENT_SAMPLE));
	struct search search = { .runtimes = runtimes };
	struct doubts unheeded = { 0 };

	for (uint32_t image = 0; image < intern_count(source->images); image++) {
		const struct runtime *runtime = runtime_of(intern_get(source->images, image));

		if (runtime)
			*vec_at(&search.by_image, image) = runtime;
	}
	if (search.by_image.count)
		event_source_read(source, &query,
				  (struct event_sink){ .take = take_event, .context = &search },
				  &unheeded);
	runtimes->is_read = true;
	doubts_free(&unheeded);
	vec_free(&search.by_image);
}

const char *runtimes_remedy(struct runtimes *runtimes, const struct event_source *source,
			    const char *jit_map)
{
	if (!runtimes->is_read)
		read_runtimes(runtimes, source);

	const struct runtime *runtime =
		idmap_get(&runtimes->by_pid, strtoul(jit_map + strlen(JIT_MAP_PREFIX), NULL, 10));

	return runtime ? runtime->remedy : NULL;
}

void runtimes_free(struct runtimes *runtimes)
{
	idmap_free(&runtimes->by_pid);
}
